// Package pages allocates large arrays that are contiguous in physical memory too, as far as
// the system allows. That spares loops over them many misses in the address translation cache.
package pages

import "unsafe"

const (
	page   = 4 << 10
	medium = 256 << 10
	large  = 2 << 20
)

// Make returns a zeroed slice, as make does.
func Make[T any](length, capacity int) []T {
	s := make([]T, length, capacity)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(capacity)*unsafe.Sizeof(s[0]))
	switch {
	case len(bytes) >= large:
		advise(bytes) // whole pages of its own, at this size
	case len(bytes) >= medium:
		// Pages are handed out as they are first written, so arrays that fill up side by
		// side would get them in turns.
		for i := 0; i < len(bytes); i += page {
			bytes[i] = 0
		}
	}
	return s
}
