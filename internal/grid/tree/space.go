package tree

import (
	"math"

	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/vec"
)

// wrap returns a point's image within the periods, and whether the point is finite.
func (t *Tree) wrap(p vec.Vec3) (wrapped [3]float32, finite bool) {
	wrapped = [3]float32{p.X, p.Y, p.Z}
	if t.space.Periodic != 0 {
		for axis, period := range t.period {
			if period > 0 {
				wrapped[axis] = vec.Wrap(wrapped[axis], period)
			}
		}
	}
	return wrapped, p.Sub(p) == vec.Vec3{}
}

// point returns the wrapped position in a slot.
func (t *Tree) point(slot int) [3]float32 {
	return [3]float32{t.Points[0][slot], t.Points[1][slot], t.Points[2][slot]}
}

// between returns the shortest offset from a wrapped point to that of a slot.
func (t *Tree) between(from *[3]float32, slot int) vec.Vec3 {
	x, y, z := t.Points[0][slot], t.Points[1][slot], t.Points[2][slot]
	if t.space.Periodic == 0 {
		return vec.Vec3{X: x - from[0], Y: y - from[1], Z: z - from[2]}
	}
	return vec.Vec3{
		X: shortest(from[0], x, t.period[0]),
		Y: shortest(from[1], y, t.period[1]),
		Z: shortest(from[2], z, t.period[2]),
	}
}

// measureHits gives the first n hits, which have their ids, the offsets of [Tree.between] and their squares.
func (t *Tree) measureHits(hits *grid.Hits, n int, from *[3]float32) {
	xs, ys, zs := hits.Offsets[0][:n], hits.Offsets[1][:n], hits.Offsets[2][:n]
	distance2 := hits.Distance2[:n]
	if t.space.Periodic != 0 {
		for i, id := range hits.IDs[:n] {
			offset := t.between(from, t.Slot(int(id)))
			xs[i], ys[i], zs[i], distance2[i] = offset.X, offset.Y, offset.Z, offset.LengthSquared()
		}
		return
	}
	// With no call in it, this loop keeps its columns in registers.
	for i, id := range hits.IDs[:n] {
		slot := t.Slot(int(id))
		x, y, z := t.Points[0][slot]-from[0], t.Points[1][slot]-from[1], t.Points[2][slot]-from[2]
		xs[i], ys[i], zs[i], distance2[i] = x, y, z, grid.Length2(x, y, z)
	}
}

// shortest subtracts the period from the high side, which is exact.
func shortest(from, to, period float32) float32 {
	direct := to - from
	if vec.Abs(direct) < 0.49*period { // most are, so this branch is easy to predict
		return direct
	}
	across := (to - period) - from
	if direct < 0 {
		across = to - (from - period)
	}
	if across*across < direct*direct {
		return across
	}
	return direct
}

// below returns the greatest float32 that is less than a positive x, or a negative one if x is 0.
// The kernels' limits are inclusive.
func below(x float32) float32 {
	if x == 0 {
		return -1
	}
	return math.Float32frombits(math.Float32bits(x) - 1)
}

// firstLanes returns a bit for each of the first n lanes.
func firstLanes(n int) uint32 { return 1<<n - 1 }
