package vec

import (
	"fmt"

	"github.com/skein/skein/internal/kernel/columns"
)

// AddScaled adds src[i]*s to dst[i].
//
// Like every function over columns, it uses the widest vector instructions that the
// processor has, and gives the bits that a plain unfused loop would. Slices must have
// equal lengths, and must be either the same or not overlap.
func AddScaled(dst, src []float32, s float32) {
	mustMatch("AddScaled", dst, src)
	columns.AddScaled(dst, src, s)
}

// ScaleAll multiplies x[i] by s.
func ScaleAll(x []float32, s float32) { columns.Scale(x, s) }

// ClampAll applies [Clamp] to x[i].
func ClampAll(x []float32, lo, hi float32) { columns.Clamp(x, lo, hi) }

// Select sets dst[i] to below[i] if test[i] < limit, and otherwise to other[i].
func Select(dst, test []float32, limit float32, below, other []float32) {
	mustMatch("Select", dst, test, below, other)
	columns.Select(dst, test, limit, below, other)
}

// Sum returns the sum of x. Element i goes into running sum i%16, and then the upper
// half of those is added to the lower until one is left.
func Sum(x []float32) float32 { return columns.Sum(x) }

// MinMax returns what [Min] and [Max] give over all of x, starting from +Inf and -Inf.
func MinMax(x []float32) (lo, hi float32) { return columns.MinMax(x) }

// AddScaled adds src.At(i).Scale(k) to each row.
func (s Vec3s) AddScaled(src Vec3s, k float32) {
	AddScaled(s.X, src.X, k)
	AddScaled(s.Y, src.Y, k)
	AddScaled(s.Z, src.Z, k)
}

// Scale applies [Vec3.Scale] to each row.
func (s Vec3s) Scale(k float32) {
	ScaleAll(s.X, k)
	ScaleAll(s.Y, k)
	ScaleAll(s.Z, k)
}

// Lengths sets dst[i] to the [Vec3.Length] of row i.
func (s Vec3s) Lengths(dst []float32) {
	mustMatch("Lengths", dst, s.X, s.Y, s.Z)
	columns.Length(dst, s.X, s.Y, s.Z)
}

// Normalize applies [Vec3.Normalize] to each row.
func (s Vec3s) Normalize() {
	mustMatch("Normalize", s.X, s.Y, s.Z)
	columns.Normalize(s.X, s.Y, s.Z)
}

// AddScaled adds src.At(i).Scale(k) to each row.
func (s Vec2s) AddScaled(src Vec2s, k float32) {
	AddScaled(s.X, src.X, k)
	AddScaled(s.Y, src.Y, k)
}

// Scale applies [Vec2.Scale] to each row.
func (s Vec2s) Scale(k float32) {
	ScaleAll(s.X, k)
	ScaleAll(s.Y, k)
}

func mustMatch(function string, first []float32, others ...[]float32) {
	for _, other := range others {
		if len(other) != len(first) {
			mismatch(function, len(first), len(other))
		}
	}
}

//go:noinline
func mismatch(function string, a, b int) {
	panic(fmt.Sprintf("vec: %s got columns of %d and %d elements; give them one length", function, a, b))
}

// FirstOutside returns the index of the first x[i] that is below lo, above hi or NaN, or else
// len(x). It is the quick way to find a few rows among many.
func FirstOutside(x []float32, lo, hi float32) int { return columns.FirstOutside(x, lo, hi) }
