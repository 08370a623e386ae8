package vec

import "math"

// Exp returns e to the power x, to within 0.501 ulp.
// It overflows to +Inf above about 88.72 and reaches 0 below about -103.97.
func Exp(x float32) float32 {
	const largest = 0x1.62e42ep6 // the last x whose result is finite
	switch {
	case x > largest:
		return inf()
	case x < -104:
		return 0
	case !finite(x):
		return nan()
	}
	k := nearest(float64(float64(x) * math.Log2E))
	r := mulAdd(k, -math.Ln2, float64(x))
	return float32(expSeries(r) * math.Float64frombits(uint64(int64(k)+1023)<<52))
}

// Log returns the natural logarithm of x, to within 0.501 ulp.
// Log(±0) is -Inf, Log(+Inf) is +Inf, and it is NaN if x < 0.
func Log(x float32) float32 {
	switch {
	case x == 0:
		return -inf()
	case x < 0:
		return nan()
	case !finite(x):
		return x
	}
	return float32(logPositive(float64(x)))
}

// logPositive returns ln x for a positive, normal x.
func logPositive(x float64) float64 {
	// With x = m·2^k and m between √½ and √2, nothing cancels near x = 1.
	const sqrtHalfBits = 0x3fe6a09e667f3bcd
	b := int64(math.Float64bits(x))
	k := (b - sqrtHalfBits) >> 52
	m := math.Float64frombits(uint64(b - k<<52))
	t := (m - 1) / (m + 1)
	return mulAdd(float64(k), math.Ln2, float64((t+t)*oddSeries(float64(t*t))))
}

// Cbrt returns the cube root of x, to within 0.501 ulp, so exact cubes give
// exact roots. It leaves ±0, ±Inf and NaN as they are.
func Cbrt(x float32) float32 {
	if x == 0 || !finite(x) {
		return x
	}
	// A float's bits are roughly its logarithm, so a third of them, with the bias
	// put back, is a guess within 6%. Each step of Halley's method cubes the error.
	a := float64(Abs(x))
	root := math.Float64frombits(math.Float64bits(a)/3 + 682<<52)
	for range 2 {
		cube := float64(root * root * root)
		root = root * (cube + a + a) / (cube + cube + a)
	}
	return float32(math.Copysign(root, float64(x)))
}
