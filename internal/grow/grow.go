// Package grow enlarges slices that are reused from step to step.
//
// Unlike append, it rounds a capacity to one of a few sizes, so that a length that creeps up
// or wavers soon stops allocating, and it puts large arrays on huge pages.
package grow

import (
	"math/bits"

	"github.com/skein/skein/internal/platform/pages"
)

// Capacity rounds n up to a power of two, or above a million to an eighth of one: small
// slices then grow seldom, and large ones waste little.
func Capacity(n int) int {
	if n <= 1 {
		return n
	}
	step := 1 << bits.Len(uint(n-1))
	if n > 1<<20 {
		step >>= 4
	}
	return (n + step - 1) / step * step
}

// Reserve returns s with a capacity of at least n.
func Reserve[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s
	}
	return append(pages.Make[T](0, Capacity(n)), s...)
}

// Resize returns s with length n. It keeps the elements, and added ones are zero.
func Resize[T any](s []T, n int) []T {
	kept := min(len(s), n)
	s = Reserve(s, n)[:n]
	clear(s[kept:])
	return s
}

// Scratch returns s with length n and any contents, for a caller that writes them all.
// When it allocates it leaves a margin, in case n lies just below a rounded size.
func Scratch[T any](s []T, n int) []T {
	if n > cap(s) {
		s = Reserve(s[:0], n+n/8+256)
	}
	return s[:n]
}
