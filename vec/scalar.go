package vec

import "math"

// Sqrt returns the square root of x, correctly rounded. It is NaN if x < 0.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
