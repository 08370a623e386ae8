package vec_test

import (
	"slices"
	"testing"

	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/vec"
)

// column returns random values, of which one in rarity is special, at an odd address.
func column(r *vec.Rand, n, rarity int) []float32 {
	x := make([]float32, n+1)[1:]
	for i := range x {
		if x[i] = r.Range(-3, 3); r.IntN(rarity) == 0 {
			x[i] = special[r.IntN(len(special))]
		}
	}
	return x
}

func onColumns(t *testing.T, test func(t *testing.T, v vec.Vec3s)) {
	t.Helper()
	kerneltest.Each(t, func(t *testing.T) {
		r := vec.NewRand(5, 0, 0, 0)
		for _, n := range []int{0, 1, 7, 15, 16, 17, 31, 32, 33, 100, 2048, 70_001} {
			for _, rarity := range []int{1, 40, 1 << 30} {
				test(t, vec.Vec3s{X: column(&r, n, rarity), Y: column(&r, n, rarity), Z: column(&r, n, rarity)})
			}
		}
	})
}

func TestColumnKernelsMatchScalarCode(t *testing.T) {
	cases := map[string]struct {
		all func(v vec.Vec3s)
		one func(v vec.Vec3) vec.Vec3
	}{
		"AddScaled": {func(v vec.Vec3s) { v.AddScaled(v, 0.3) }, func(v vec.Vec3) vec.Vec3 { return v.Add(v.Scale(0.3)) }},
		"AddScaled apart": {
			func(v vec.Vec3s) { vec.AddScaled(v.X, v.Y, 0.3) },
			func(v vec.Vec3) vec.Vec3 { v.X += float32(v.Y * 0.3); return v },
		},
		"Scale":     {func(v vec.Vec3s) { v.Scale(-1.7) }, func(v vec.Vec3) vec.Vec3 { return v.Scale(-1.7) }},
		"Normalize": {vec.Vec3s.Normalize, vec.Vec3.Normalize},
		"Lengths":   {func(v vec.Vec3s) { v.Lengths(v.Y) }, func(v vec.Vec3) vec.Vec3 { v.Y = v.Length(); return v }},
		"WrapAll":   {func(v vec.Vec3s) { vec.WrapAll(v.X, 1) }, func(v vec.Vec3) vec.Vec3 { v.X = vec.Wrap(v.X, 1); return v }},
		"ClampAll": {
			func(v vec.Vec3s) { vec.ClampAll(v.X, 0, 1); vec.ClampAll(v.Y, nan, negZero); vec.ClampAll(v.Z, 2, 1) },
			func(v vec.Vec3) vec.Vec3 {
				return vec.Vec3{X: vec.Clamp(v.X, 0, 1), Y: vec.Clamp(v.Y, nan, negZero), Z: vec.Clamp(v.Z, 2, 1)}
			},
		},
		"Select": {func(v vec.Vec3s) { vec.Select(v.Z, v.X, 1, v.Y, v.Z) }, func(v vec.Vec3) vec.Vec3 {
			if v.X < 1 {
				v.Z = v.Y
			}
			return v
		}},
	}
	onColumns(t, func(t *testing.T, v vec.Vec3s) {
		for name, c := range cases {
			out := vec.Vec3s{X: slices.Clone(v.X), Y: slices.Clone(v.Y), Z: slices.Clone(v.Z)}
			c.all(out)
			for i := range v.Len() {
				if got, want := out.At(i), c.one(v.At(i)); !same(got.X, want.X) || !same(got.Y, want.Y) || !same(got.Z, want.Z) {
					t.Fatalf("%s, row %d of %d: %v became %v; want %v", name, i, v.Len(), v.At(i), got, want)
				}
			}
		}
	})
}

func TestReductionsMatchScalarCode(t *testing.T) {
	onColumns(t, func(t *testing.T, v vec.Vec3s) {
		var lanes [16]float32
		least, most := inf, -inf
		for i, x := range v.X {
			lanes[i%16] += x
			least, most = vec.Min(least, x), vec.Max(most, x)
		}
		for _, half := range []int{8, 4, 2, 1} {
			for i := range half {
				lanes[i] += lanes[half+i]
			}
		}
		if lo, hi := vec.MinMax(v.X); !same(lo, least) || !same(hi, most) || !same(vec.Sum(v.X), lanes[0]) {
			t.Fatalf("%d values: got %v, %v, %v; want %v, %v, %v", v.Len(), lo, hi, vec.Sum(v.X), least, most, lanes[0])
		}
	})
}

func TestColumnsOfUnequalLengthPanic(t *testing.T) {
	defer func() {
		if got := recover(); got != "vec: AddScaled got columns of 32 and 16 elements; give them one length" {
			t.Errorf("panicked with %v", got)
		}
	}()
	vec.AddScaled(make([]float32, 32), make([]float32, 16, 32), 1)
}
