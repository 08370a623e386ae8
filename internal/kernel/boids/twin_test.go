package boids

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// No flock would hit these cases in a test's time, so they are made to measure.
func TestFusedRoundsOnce(t *testing.T) {
	exact := func(x float32) *big.Float { return big.NewFloat(float64(x)).SetPrec(600) }
	r, twice := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		// The product is a hair under half a unit in the last place of c.
		hair, scale := float64(1+r.IntN(200))/(1<<23), r.IntN(200)-140
		c := float32(math.Ldexp(1+r.Float64(), scale))
		half := float64(math.Nextafter32(c, math.MaxFloat32)-c) / 2
		a, b := float32((1+hair)*float64(1-2*r.IntN(2))/(1<<30)), float32((1-hair)*half*(1<<30))
		sum := exact(a)
		want, _ := sum.Mul(sum, exact(b)).Add(sum, exact(c)).Float32()
		if got := fused(a, b, c); got != want {
			t.Fatalf("%x × %x + %x = %x; want %x", a, b, c, got, want)
		}
		if float32(float64(a)*float64(b)+float64(c)) != want {
			twice++
		}
	}
	if twice < 1000 {
		t.Errorf("only %d cases tell rounding once from rounding twice", twice)
	}
}
