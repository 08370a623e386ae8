// Package pages asks the system to back large arrays with large pages, which spares
// scattered reads most of their misses in the address translation cache.
package pages

import "unsafe"

const large = 2 << 20

// Make returns a zeroed slice, as make does. The request for large pages is only a hint.
func Make[T any](length, capacity int) []T {
	s := make([]T, length, capacity)
	data := unsafe.Pointer(unsafe.SliceData(s))
	if size := uintptr(capacity) * unsafe.Sizeof(s[0]); size >= large {
		advise(unsafe.Slice((*byte)(data), size)) // whole pages of its own, at this size
	}
	return s
}
