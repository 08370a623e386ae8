package vec_test

import (
	"math"
	"testing"

	"github.com/skein/skein/vec"
)

var (
	inf     = float32(math.Inf(1))
	nan     = float32(math.NaN())
	negZero = float32(math.Copysign(0, -1))
	special = []float32{0, negZero, 1, -1, inf, -inf, nan, math.MaxFloat32, math.SmallestNonzeroFloat32, 88.72283, 88.72284}
)

// same reports whether a and b have the same bits or are both NaN.
func same(a, b float32) bool {
	return math.Float32bits(a) == math.Float32bits(b) || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

// ulps returns the error of got, in units of the last place of a float32.
func ulps(got float32, want float64) float64 {
	if same(got, float32(want)) {
		return 0
	}
	_, exponent := math.Frexp(want)
	if err := math.Abs(float64(got)-want) / math.Ldexp(1, max(exponent-24, -149)); want != 0 && !math.IsNaN(err) {
		return err
	}
	return math.Inf(1)
}

// sweep calls visit for the special values and for floats of every magnitude and sign.
func sweep(visit func(x float32)) {
	for _, x := range special {
		visit(x)
	}
	for bits := uint64(0); bits < 1<<32; bits += 20011 {
		visit(math.Float32frombits(uint32(bits)))
	}
}

var unary = []struct {
	name  string
	ours  func(float32) float32
	exact func(float64) float64
}{
	{"Sin", vec.Sin, math.Sin},
	{"Cos", vec.Cos, math.Cos},
	{"SinCos sine", func(x float32) float32 { s, _ := vec.SinCos(x); return s }, math.Sin},
	{"SinCos cosine", func(x float32) float32 { _, c := vec.SinCos(x); return c }, math.Cos},
	{"Acos", vec.Acos, math.Acos},
	{"Exp", vec.Exp, math.Exp},
	{"Log", vec.Log, math.Log},
	{"Cbrt", vec.Cbrt, math.Cbrt},
	{"Sqrt", vec.Sqrt, math.Sqrt},
	{"Floor", vec.Floor, math.Floor},
}

func TestElementaryFunctionsAreAsAccurateAsStated(t *testing.T) {
	for _, f := range unary {
		sweep(func(x float32) {
			if got, want := f.ours(x), f.exact(float64(x)); ulps(got, want) > 0.501 {
				t.Fatalf("%s(%g) = %g; want %g", f.name, x, got, want)
			}
		})
	}
	r := vec.NewRand(1, 0, 0, 0)
	sweep(func(y float32) {
		for _, x := range []float32{y * r.Range(-3, 3), special[r.IntN(len(special))]} {
			if got, want := vec.Atan2(y, x), math.Atan2(float64(y), float64(x)); ulps(got, want) > 0.501 {
				t.Fatalf("Atan2(%g, %g) = %g; want %g", y, x, got, want)
			}
		}
	})
}

func TestEdgeCasesAreDefined(t *testing.T) {
	for x, want := range map[float32]int32{2.9: 2, -2.9: -2, 3e9: math.MaxInt32, -inf: math.MinInt32, nan: 0} {
		if got := vec.ToInt32(x); got != want {
			t.Errorf("ToInt32(%g) = %d", x, got)
		}
	}
	for i, c := range [][2]float32{
		{vec.Min(0, negZero), negZero}, {vec.Max(negZero, 0), 0}, {vec.Min(1, nan), nan}, {vec.Max(nan, 1), nan},
		{vec.Clamp(nan, 0, 1), nan}, {vec.Clamp(5, nan, 1), 1}, {vec.Clamp(0, 2, 1), 1},
		{vec.Wrap(-1e-7, 100), 0}, {vec.Wrap(100, 100), 0}, {vec.Wrap(-1, 100), 99}, {vec.Wrap(-750, 100), 50}, {vec.Wrap(inf, 100), nan},
	} {
		if !same(c[0], c[1]) {
			t.Errorf("case %d = %g; want %g", i, c[0], c[1])
		}
	}
	sweep(func(x float32) {
		if got := vec.Wrap(x, 29.24); got < 0 || got >= 29.24 {
			t.Fatalf("Wrap(%g, 29.24) = %g", x, got)
		}
	})
}
