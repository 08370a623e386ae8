// Package columns holds the kernels that work element by element along slices.
//
// In each, assembly takes whole groups of 16 elements and plain Go takes what is
// left, which without assembly is everything. Slices must have equal lengths.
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

// AddScaled adds src[i]*s to dst[i].
func AddScaled(dst, src []float32, s float32) {
	done := spans(len(dst), func(set kernel.Set, lo, hi int) bool {
		addScaled(set, dst[lo:hi], src[lo:hi], s)
		return true
	})
	dst = dst[done:]
	for i, x := range src[done:][:len(dst)] {
		dst[i] += float32(x * s)
	}
}

// Mix sets dst[i] to the point weights[i]*k of the way from from[i] to to[i].
func Mix(dst, from, to, weights []float32, k float32) {
	done := spans(len(dst), func(set kernel.Set, lo, hi int) bool {
		mix(set, dst[lo:hi], from[lo:hi], to[lo:hi], weights[lo:hi], k)
		return true
	})
	for i := done; i < len(dst); i++ {
		dst[i] = from[i] + float32((to[i]-from[i])*float32(weights[i]*k))
	}
}

// Scale multiplies x[i] by s.
func Scale(x []float32, s float32) {
	x = x[spans(len(x), func(set kernel.Set, lo, hi int) bool {
		scale(set, x[lo:hi], s)
		return true
	}):]
	for i := range x {
		x[i] *= s
	}
}

// Clamp raises x[i] to least if it is less, and then lowers it to most if it is greater.
func Clamp(x []float32, least, most float32) {
	x = x[spans(len(x), func(set kernel.Set, lo, hi int) bool {
		clamp(set, x[lo:hi], least, most)
		return true
	}):]
	for i, v := range x {
		if v < least {
			v = least
		}
		if v > most {
			v = most
		}
		x[i] = v
	}
}

func norm(x, y, z float32) float32 {
	return float32(math.Sqrt(float64((float32(x*x) + float32(y*y)) + float32(z*z))))
}

// Length sets dst[i] to the length of (x[i], y[i], z[i]).
func Length(dst, x, y, z []float32) {
	done := spans(len(dst), func(set kernel.Set, lo, hi int) bool {
		length(set, dst[lo:hi], x[lo:hi], y[lo:hi], z[lo:hi])
		return true
	})
	for i := done; i < len(dst); i++ {
		dst[i] = norm(x[i], y[i], z[i])
	}
}

// Normalize divides each (x[i], y[i], z[i]) by its length, or zeroes it if that is zero.
func Normalize(x, y, z []float32) {
	done := spans(len(x), func(set kernel.Set, lo, hi int) bool {
		normalize(set, x[lo:hi], y[lo:hi], z[lo:hi])
		return true
	})
	for i := done; i < len(x); i++ {
		if n := norm(x[i], y[i], z[i]); n == 0 {
			x[i], y[i], z[i] = 0, 0, 0
		} else {
			x[i], y[i], z[i] = x[i]/n, y[i]/n, z[i]/n
		}
	}
}

// Select sets dst[i] to below[i] if test[i] < limit, and otherwise to other[i].
func Select(dst, test []float32, limit float32, below, other []float32) {
	done := spans(len(dst), func(set kernel.Set, lo, hi int) bool {
		choose(set, dst[lo:hi], test[lo:hi], below[lo:hi], other[lo:hi], limit)
		return true
	})
	for i := done; i < len(dst); i++ {
		if test[i] < limit {
			dst[i] = below[i]
		} else {
			dst[i] = other[i]
		}
	}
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
