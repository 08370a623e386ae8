// Package columns holds the kernels that work along slices, which must have equal lengths.
//
// Those that go element by element are rules, in rules.go. Those here reduce a slice, and so cross lanes. In each,
// assembly takes whole groups of 16 elements and plain Go takes what is left, which without assembly is everything.
package columns

import (
	"math"
	"unsafe"

	"github.com/skein/skein/internal/kernel"
)

const lanes = 16

// spans calls wide on successive ranges of whole groups until it has covered all of
// them or returns false, and returns where it got to.
func spans(n int, wide func(set kernel.Set, lo, hi int) bool) (done int) {
	set := kernel.Active()
	for set != kernel.Go && n-done >= lanes {
		end := done + min((n-done)&^(lanes-1), kernel.MaxSpan)
		if !wide(set, done, end) {
			break
		}
		done = end
	}
	return done
}

// Sum adds element i into lane i%16, and then folds the lanes in halves.
func Sum(x []float32) float32 {
	var sums [lanes]float32
	for i, v := range x[spans(len(x), func(set kernel.Set, lo, hi int) bool {
		sum(set, x[lo:hi], &sums)
		return true
	}):] {
		sums[i%lanes] += v
	}
	for half := lanes / 2; half > 0; half /= 2 {
		for i := range half {
			sums[i] += sums[i+half]
		}
	}
	return sums[0]
}

// ordered maps a float's bits to an integer that sorts the same way, with -0 below
// +0 and NaNs beyond the infinities. It is its own inverse.
func ordered(bits int32) int32 { return bits ^ bits>>31&math.MaxInt32 }

// MinMax returns the least and greatest elements: +Inf and -Inf if there are none,
// and two NaNs if there is a NaN.
func MinMax(x []float32) (least, most float32) {
	const inf = 0x7f800000
	low, high := int32(inf), int32(^inf)
	for _, v := range x[spans(len(x), func(set kernel.Set, lo, hi int) bool {
		var lows, highs [lanes]int32
		extremes(set, x[lo:hi], &lows, &highs)
		for i := range lanes {
			low, high = min(low, lows[i]), max(high, highs[i])
		}
		return true
	}):] {
		key := ordered(int32(math.Float32bits(v)))
		low, high = min(low, key), max(high, key)
	}
	if low < ^inf || high > inf {
		return float32(math.NaN()), float32(math.NaN())
	}
	return math.Float32frombits(uint32(ordered(low))), math.Float32frombits(uint32(ordered(high)))
}

// Span returns the least and greatest of some integers below 2³¹ − 2²³. As bits of floats,
// those keep their order.
func Span(x []uint32) (least, most uint32) {
	lo, hi := MinMax(unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(x))), len(x)))
	return math.Float32bits(lo), math.Float32bits(hi)
}

// HasNaN reports whether some element is NaN.
func HasNaN(x []float32) bool {
	return FirstOutside(x, float32(math.Inf(-1)), float32(math.Inf(1))) < len(x)
}

// FirstOutside returns the index of the first element that is NaN or not in
// [least, most], or len(x) if there is none.
func FirstOutside(x []float32, least, most float32) int {
	skipped := 0
	spans(len(x), func(set kernel.Set, lo, hi int) bool {
		skipped += skipInside(set, x[lo:hi], least, most)
		return skipped == hi
	})
	for i, v := range x[skipped:] {
		if inside := v >= least && v <= most; !inside {
			return skipped + i
		}
	}
	return len(x)
}
