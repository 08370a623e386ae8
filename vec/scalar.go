package vec

import "math"

const signBit = 1 << 31

// Sqrt returns the square root of x, correctly rounded. It is NaN if x < 0.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Abs returns x without its sign, so Abs(-0) is +0.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ signBit) }

// Min returns the smaller of a and b. It is NaN if either is, and -0 counts as
// smaller than +0, so the order of the arguments never matters.
func Min(a, b float32) float32 { return min(a, b) }

// Max returns the larger of a and b. It is NaN if either is, and +0 counts as
// larger than -0, so the order of the arguments never matters.
func Max(a, b float32) float32 { return max(a, b) }

// Clamp returns x, raised to lo if it is less and then lowered to hi if it is
// greater. So a NaN x stays NaN, a NaN bound is no bound, a zero within the
// bounds keeps its sign, and hi wins if the bounds cross.
func Clamp(x, lo, hi float32) float32 {
	if x < lo {
		x = lo
	}
	if x > hi {
		x = hi
	}
	return x
}

// Floor returns the greatest whole number that is at most x.
// It leaves ±0, ±Inf and NaN as they are.
func Floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// ToInt32 returns x without its fraction. Values beyond the range of an int32
// give the nearer end of it and NaN gives 0, where the conversion int32(x) gives
// whatever the processor likes.
func ToInt32(x float32) int32 {
	switch {
	case x >= 1<<31:
		return math.MaxInt32
	case x > -1<<31:
		return int32(x)
	case x < 0:
		return math.MinInt32
	}
	return 0
}

func nan() float32 { return math.Float32frombits(0x7fc00000) }

func inf() float32 { return math.Float32frombits(0x7f800000) }

// finite reports whether x is neither infinite nor NaN.
func finite(x float32) bool { return Abs(x) <= math.MaxFloat32 }
