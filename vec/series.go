package vec

// The elementary functions reduce their argument and sum a Taylor series in
// float64. Each series is cut where the next term falls below 2^-36 of the sum,
// which leaves the final rounding to float32 as nearly the whole error. Only
// operations that IEEE 754 rounds exactly are used, and none is fused.

// mulAdd returns a*b + c, rounded twice.
func mulAdd(a, b, c float64) float64 { return float64(a*b) + c }

// nearest rounds x to a whole number, for |x| < 2^51. Adding the constant
// pushes the fraction out of the mantissa.
func nearest(x float64) float64 {
	const shift = 0x1.8p52
	return (x + shift) - shift
}

// sinSeries returns sin r for |r| ≤ π/4.
func sinSeries(r float64) float64 {
	z := float64(r * r)
	p := mulAdd(z, -1.0/39916800, 1.0/362880)
	p = mulAdd(z, p, -1.0/5040)
	p = mulAdd(z, p, 1.0/120)
	p = mulAdd(z, p, -1.0/6)
	return float64(r * mulAdd(z, p, 1))
}

// cosSeries returns cos r for |r| ≤ π/4.
func cosSeries(r float64) float64 {
	z := float64(r * r)
	p := mulAdd(z, 1.0/479001600, -1.0/3628800)
	p = mulAdd(z, p, 1.0/40320)
	p = mulAdd(z, p, -1.0/720)
	p = mulAdd(z, p, 1.0/24)
	p = mulAdd(z, p, -1.0/2)
	return mulAdd(z, p, 1)
}

// expSeries returns e^r for |r| ≤ ln(2)/2.
func expSeries(r float64) float64 {
	p := mulAdd(r, 1.0/362880, 1.0/40320)
	p = mulAdd(r, p, 1.0/5040)
	p = mulAdd(r, p, 1.0/720)
	p = mulAdd(r, p, 1.0/120)
	p = mulAdd(r, p, 1.0/24)
	p = mulAdd(r, p, 1.0/6)
	p = mulAdd(r, p, 1.0/2)
	p = mulAdd(r, p, 1)
	return mulAdd(r, p, 1)
}

// oddSeries returns 1 + z/3 + z²/5 + … for |z| ≤ 0.04. That is atanh(t)/t for
// z = t², and atan(t)/t for z = -t².
func oddSeries(z float64) float64 {
	p := mulAdd(z, 1.0/13, 1.0/11)
	p = mulAdd(z, p, 1.0/9)
	p = mulAdd(z, p, 1.0/7)
	p = mulAdd(z, p, 1.0/5)
	p = mulAdd(z, p, 1.0/3)
	return mulAdd(z, p, 1)
}
