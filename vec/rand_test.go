package vec_test

import (
	"math"
	"testing"

	"github.com/skein/skein/vec"
)

// Each draw is mapped to what should be uniform on [0, 1), and is the first of its
// stream, as it would be in a system.
func TestFirstDrawsOfNeighbouringKeysAreUniform(t *testing.T) {
	turn := func(y, x float32) float64 { return math.Atan2(float64(y), float64(x))/(2*math.Pi) + 0.5 }
	draws := map[string]func(r *vec.Rand) float64{
		"Float32":   func(r *vec.Rand) float64 { return float64(r.Float32()) },
		"Range":     func(r *vec.Rand) float64 { return float64(r.Range(-3, 5)+3) / 8 },
		"IntN":      func(r *vec.Rand) float64 { return (float64(r.IntN(50)) + 0.5) / 50 },
		"Normal":    func(r *vec.Rand) float64 { return math.Erfc(float64(r.Normal())/math.Sqrt2) / 2 },
		"UnitVec2":  func(r *vec.Rand) float64 { v := r.UnitVec2(); return turn(v.Y, v.X) },
		"UnitVec3":  func(r *vec.Rand) float64 { return float64(r.UnitVec3().X+1) / 2 },
		"longitude": func(r *vec.Rand) float64 { v := r.UnitVec3(); return turn(v.Y, v.Z) },
	}
	const n, bins = 50_000, 50
	for name, draw := range draws {
		for part := range 4 {
			var counts [bins]float64
			for i := range uint64(n) {
				var key [4]uint64
				key[part] = i
				r := vec.NewRand(key[0], key[1], key[2], key[3])
				counts[min(bins-1, int(draw(&r)*bins))]++
			}
			chi2 := 0.0
			for _, count := range counts {
				chi2 += (count - n/bins) * (count - n/bins) / (n / bins)
			}
			if chi2 > 100 { // about 1 in 40,000 for 49 degrees of freedom
				t.Errorf("%s over key part %d: χ² = %.0f", name, part, chi2)
			}
		}
	}
}

func TestRangeNeverReachesItsEnd(t *testing.T) {
	r := vec.NewRand(1, 2, 3, 4)
	for range 10_000 {
		if x := r.Range(1<<23, 1<<23+2); x < 1<<23 || x >= 1<<23+2 {
			t.Fatalf("got %v", x)
		}
	}
}
