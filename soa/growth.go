package soa

import (
	"math/bits"

	"github.com/skein/skein/internal/platform/pages"
)

// capacityFor rounds n up to a power of two, or above a million to an eighth of
// one: small tables then grow seldom, and large ones waste little.
func capacityFor(n int) int {
	if n <= 1 {
		return n
	}
	step := 1 << bits.Len(uint(n-1))
	if n > 1<<20 {
		step >>= 4
	}
	return (n + step - 1) / step * step
}

// withRoom returns s with a capacity of at least n.
func withRoom[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s
	}
	return append(pages.Make[T](0, capacityFor(n)), s...)
}

// resized returns s with length n. Added elements are zero.
func resized[T any](s []T, n int) []T {
	old := min(len(s), n)
	s = withRoom(s, n)[:n]
	clear(s[old:])
	return s
}
