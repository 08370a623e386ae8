package abi_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/skein/skein/rule/abi"
	"github.com/skein/skein/vec"
)

// Factors with few bits put many products halfway between two floats, where a tiny addend decides.
func TestFusedProductsRoundOnce(t *testing.T) {
	r, doubted := vec.NewRand(1, 0, 0, 0), 0
	exact := func(x float32) *big.Float { return big.NewFloat(float64(x)).SetPrec(1000) }
	number := func(bits, exponent int) float32 {
		return float32(math.Ldexp(float64(r.IntN(2<<bits)-1<<bits|1), exponent))
	}
	for range 100_000 {
		scale := []int{0, -80}[r.IntN(2)]
		a, b, c := number(13, scale), number(13, scale), number(r.IntN(24), max(-149, 2*scale-r.IntN(70)))
		sum := exact(a)
		want, _ := sum.Add(sum.Mul(sum, exact(b)), exact(c)).Float32()
		quick, ok := abi.QuickFMA(a, b, c)
		if got := vec.FMA(a, b, c); got != want || ok && quick != want {
			t.Fatalf("%x*%x + %x gives %x, and quickly %x; want %x", a, b, c, got, quick, want)
		}
		if quick != want {
			doubted++
		}
	}
	if doubted == 0 {
		t.Error("no case was one that two roundings get wrong")
	}
}
