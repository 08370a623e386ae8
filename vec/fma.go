package vec

import "math"

// FMA returns a*b + c, rounded once. In a compiled rule it is one instruction. Elsewhere Go has to emulate it.
func FMA(a, b, c float32) float32 {
	// The product is exact in float64. Rounding the sum twice goes wrong only if the first rounding lands halfway
	// between two float32s, and then what it dropped breaks the tie.
	product, addend := float64(a)*float64(b), float64(c)
	sum := product + addend
	if bits := math.Float64bits(sum); bits&(1<<28-1) == 0 {
		part := sum - product
		if dropped := (product - (sum - part)) + (addend - part); dropped > 0 || dropped < 0 {
			sum = math.Nextafter(sum, math.Copysign(math.MaxFloat64, dropped))
		}
	}
	return float32(sum)
}
