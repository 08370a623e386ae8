package vec

import (
	"math"
	"math/bits"
)

// Sin returns the sine of x, to within 0.501 ulp however large x is.
// Sin(±0) is ±0, and Sin(±Inf) is NaN.
func Sin(x float32) float32 {
	quarters, r := reduceAngle(x)
	return float32(sinQuadrant(quarters, r))
}

// Cos returns the cosine of x, to within 0.501 ulp however large x is.
// Cos(±Inf) is NaN.
func Cos(x float32) float32 {
	quarters, r := reduceAngle(x)
	return float32(sinQuadrant(quarters+1, r))
}

// SinCos returns [Sin] and [Cos] of x, for less than the cost of both.
func SinCos(x float32) (sin, cos float32) {
	s, c := sinCosQuadrant(reduceAngle(x))
	return float32(s), float32(c)
}

// Acos returns the angle in [0, π] whose cosine is x, to within 0.501 ulp.
// It is NaN if |x| > 1, so [Clamp] a dot product of unit vectors first.
func Acos(x float32) float32 {
	c := float64(x)
	return float32(atan2(math.Sqrt((1-c)*(1+c)), c))
}

// Atan2 returns the angle in [-π, π] from the +X axis to the point (x, y), to
// within 0.501 ulp. Zeros and infinities give what they do in [math.Atan2].
func Atan2(y, x float32) float32 { return float32(atan2(float64(y), float64(x))) }

// sinQuadrant returns sin(quarters·π/2 + r).
func sinQuadrant(quarters int, r float64) float64 {
	var s float64
	if quarters&1 == 0 {
		s = sinSeries(r)
	} else {
		s = cosSeries(r)
	}
	if quarters&2 != 0 {
		return -s
	}
	return s
}

// sinCosQuadrant returns the sine and cosine of quarters·π/2 + r.
func sinCosQuadrant(quarters int, r float64) (sin, cos float64) {
	sin, cos = sinSeries(r), cosSeries(r)
	if quarters&1 != 0 {
		sin, cos = cos, -sin
	}
	if quarters&2 != 0 {
		return -sin, -cos
	}
	return sin, cos
}

// reduceAngle splits x into quarters·π/2 + r with |r| ≤ π/4.
// Only the low two bits of quarters are meaningful.
func reduceAngle(x float32) (quarters int, r float64) {
	// The head of π/2 has 33 bits, so its product with a k below 2^20 is exact.
	const head = 0x1.921fb544p0
	const tail = math.Pi/2 - head

	switch {
	case Abs(x) < 1<<20:
		k := nearest(float64(float64(x) * (2 / math.Pi)))
		return int(k), (float64(x) - float64(k*head)) - float64(k*tail)
	case !finite(x):
		return 0, math.NaN()
	case x < 0:
		quarters, r = reduceHugeAngle(-x)
		return -quarters, -r
	}
	return reduceHugeAngle(x)
}

// reduceHugeAngle is [reduceAngle] for finite x ≥ 2^20, by the method of Payne
// and Hanek: x·2/π modulo 4 depends only on a window of the bits of 2/π.
//
//skein:rare
func reduceHugeAngle(x float32) (quarters int, r float64) {
	// This is floor(2^256 · 2/π), least significant word first, with a word to spare at the top.
	twoOverPi := [5]uint64{0xfe5163abdebbc561, 0xdb6295993c439041, 0xfc2757d1f534ddc0, 0xa2f9836e4e441529, 0}

	b := math.Float32bits(x)
	mantissa, exponent := uint64(b&(1<<23-1)|1<<23), int(b>>23)-150

	// The window is placed so that the product has 2 whole and 126 fraction bits.
	start := uint(130 - exponent)
	word, shift := start/64, start%64
	words := [3]uint64{twoOverPi[word], twoOverPi[word+1], twoOverPi[word+2]}
	hi, lo := bits.Mul64(mantissa, words[0]>>shift|words[1]<<(64-shift))
	hi += mantissa * (words[1]>>shift | words[2]<<(64-shift))

	fraction := int64(hi<<2 | lo>>62) // signed: the offset from the nearest quarter
	return int((hi + 1<<61) >> 62), float64(float64(fraction) * (math.Pi / 2 * 0x1p-64))
}

func atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	var angle float64
	switch ax, ay := math.Abs(x), math.Abs(y); {
	case ay == 0:
	case ay == ax: // two infinities have no quotient
		angle = math.Pi / 4
	case ay < ax:
		angle = atanUnit(ay / ax)
	default:
		angle = math.Pi/2 - atanUnit(ax/ay)
	}
	if math.Signbit(x) {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// atanUnit returns atan t for t in [0, 1], measured from the nearest multiple of π/8.
func atanUnit(t float64) float64 {
	const (
		tan1 = 0.19891236737965800 // tan(π/16)
		tan2 = math.Sqrt2 - 1      // tan(2π/16)
		tan3 = 0.66817863791929892 // tan(3π/16)
	)
	var base float64
	switch {
	case t > tan3:
		base, t = math.Pi/4, (t-1)/(t+1)
	case t > tan1:
		base, t = math.Pi/8, (t-tan2)/mulAdd(t, tan2, 1)
	}
	return mulAdd(t, oddSeries(-float64(t*t)), base)
}
