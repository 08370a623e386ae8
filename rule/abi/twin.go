package abi

import (
	"cmp"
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

// Min is the built-in min, whose name the rule's package may have taken.
func Min[T cmp.Ordered](a, b T) T { return min(a, b) }

// Max is the built-in max.
func Max[T cmp.Ordered](a, b T) T { return max(a, b) }
