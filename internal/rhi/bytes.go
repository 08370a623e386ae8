package rhi

import (
	"unsafe"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi/baked"
	"github.com/skein/skein/internal/rhi/paint"
)

// Element is what a buffer can hold. Viewing bytes as these is sound because none has a
// pointer, and buffers are aligned to at least four bytes.
type Element interface {
	uint32 | gfx.Vertex | gfx.Instance | gfx.Point | gfx.Influence | baked.Frames | paint.Vertex
}

// SizeOf returns the bytes that an element takes.
func SizeOf[T Element]() int { return int(unsafe.Sizeof(*new(T))) }

// As views the contents of a buffer as elements.
func As[T Element](b []byte) []T {
	if len(b) < SizeOf[T]() {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/SizeOf[T]())
}

// MapAs is [Device.Map] for n elements.
func MapAs[T Element](d Device, b Buffer, n int) []T { return As[T](d.Map(b, n*SizeOf[T]())) }

// Upload replaces the contents of a buffer.
func Upload[T Element](d Device, b Buffer, elements []T) {
	copy(MapAs[T](d, b, len(elements)), elements)
	d.Unmap(b)
}
