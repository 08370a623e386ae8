package abi

import (
	"cmp"
	"math"
	"unsafe"
)

// Saturate converts a float to the nearest integer towards zero that the type has. NaN gives 0.
func Saturate[To int32 | uint32 | int64 | uint64, From float32 | float64](x From) To {
	least := To(1) << (8*unsafe.Sizeof(To(0)) - 1)
	limit := -From(least)
	if least > 0 {
		limit = 2 * From(least)
		least = 0
	}
	switch {
	case x >= limit:
		return ^least
	case x > From(least):
		return To(x)
	case x < 0:
		return least
	}
	return 0
}

// QuickFMA returns a*b + c, and whether that is surely what one rounding gives. Unlike vec.FMA, it is inlined.
// The product is exact, so a second rounding harms only a sum that is halfway between two float32s, or subnormal.
func QuickFMA(a, b, c float32) (result float32, ok bool) {
	const leastNormal = (1023 - 126) << 52
	sum := float64(a)*float64(b) + float64(c)
	bits := math.Float64bits(sum)
	return float32(sum), bits&(1<<29-1) != 1<<28 && bits<<1-1 >= leastNormal<<1
}

// Min is the built-in min, whose name the rule's package may have taken.
func Min[T cmp.Ordered](a, b T) T { return min(a, b) }

// Max is the built-in max.
func Max[T cmp.Ordered](a, b T) T { return max(a, b) }
