package pages

import (
	"runtime"
	"unsafe"
)

// Lazy returns a zeroed slice that costs time and memory only as it is written, for a large buffer of which most users
// fill little. T must hold no pointers. The memory lies outside Go's heap, and is freed with its owner, so the owner
// must stay reachable while the slice is in use.
func Lazy[T, Owner any](owner *Owner, length int) []T {
	var element T
	memory := reserve(length * int(unsafe.Sizeof(element)))
	if memory == nil {
		return make([]T, length)
	}
	runtime.AddCleanup(owner, release, memory)
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), length)
}
