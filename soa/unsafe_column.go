package soa

// Columns are untyped memory, so that a row can move without a call through
// reflection for each value. That is sound because:
//
//   - a column whose type holds pointers is allocated with that type, so the
//     collector scans it, and its pointer words are only ever written as pointers,
//     so write barriers run;
//   - every other column is allocated as words that the collector never scans;
//   - a row index is always below the capacity that the column was allocated with.

import (
	"reflect"
	"unsafe"

	"github.com/skein/skein/internal/platform/pages"
)

// An address points to a value whose type is known only at run time. Any file may hold one and pass it on, but only
// the files named unsafe_*.go make one, offset it or convert it.
type address = unsafe.Pointer

// These sizes are in bytes.
const (
	wordSize   = unsafe.Sizeof(uintptr(0))
	entitySize = unsafe.Sizeof(Entity{})
	tableSize  = unsafe.Sizeof(table{})
	cacheLine  = 64
)

// at returns the address of a row's value.
func (c *column) at(row int) address { return unsafe.Add(c.data, uintptr(row)*c.stride) }

// bytes returns the memory of the rows [lo, hi).
func (c *column) bytes(lo, hi int) []byte { return bytesAt(c.at(lo), uintptr(hi-lo)*c.stride) }

// float32s returns the memory of the rows [lo, hi) as floats, whatever it holds.
func (c *column) float32s(lo, hi int) []float32 {
	return unsafe.Slice((*float32)(c.at(lo)), uintptr(hi-lo)*c.stride/4)
}

// columns returns all of c's columns, given the first. They are adjacent, as newRows made them.
func (c *component) columns(first *column) []column { return unsafe.Slice(first, len(c.layouts)) }

func bytesAt(p address, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

// bytesOf returns the memory of s, whose elements must hold no pointers.
func bytesOf[T any](s []T) []byte {
	return bytesAt(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(s[0]))
}

// capacityBytes returns the size of the array behind s.
func capacityBytes[T any](s []T) int { return cap(s) * int(unsafe.Sizeof(s[0])) }

// allocate returns zeroed memory for the given number of rows.
func (l *layout) allocate(rows int) address {
	if l.pointerWords != nil {
		return reflect.MakeSlice(reflect.SliceOf(l.typ), rows, rows).UnsafePointer()
	}
	size := uintptr(rows) * l.size
	var stagger uintptr
	if size >= 8<<10 {
		// Large blocks start on a page boundary, so the same row of every column would compete for the same few cache
		// sets. As 5 is coprime to the 64 lines of a page, 64 successive columns each start on a different line.
		stagger = uintptr(l.ordinal*5%64) * cacheLine
	}
	words := pages.Make[uint64](0, int(size+stagger+7)/8)
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(words)), stagger)
}

// copySmall copies a value of 4 bytes, or of 8 to 16 as two halves that may overlap. It is inlined.
func (c *column) copySmall(dst, src address) {
	if c.stride == 4 {
		*(*[4]byte)(dst) = *(*[4]byte)(src)
		return
	}
	// Both loads come first. When the last row is copied onto itself, one that overlapped the first store would stall.
	second := *(*uint64)(unsafe.Add(src, c.stride-8))
	*(*[8]byte)(dst) = *(*[8]byte)(src)
	*(*uint64)(unsafe.Add(dst, c.stride-8)) = second
}

// copyWordwise copies a value 4 bytes at a time. That suits one that has just been built field by field, since a load
// that spans several fresh stores defeats store forwarding, and must wait for them all.
func (c *column) copyWordwise(dst, src address) {
	for end := c.stride; end > 0; end -= 4 {
		*(*[4]byte)(unsafe.Add(dst, end-4)) = *(*[4]byte)(unsafe.Add(src, end-4))
	}
}

// copyValues copies n consecutive values of any type. The two ranges must be the same or not overlap.
func (l *layout) copyValues(dst, src address, n int) {
	if l.pointerWords == nil {
		copy(bytesAt(dst, uintptr(n)*l.size), bytesAt(src, uintptr(n)*l.size))
		return
	}
	var at uintptr
	for range n {
		for _, isPointer := range l.pointerWords {
			if isPointer {
				*(*unsafe.Pointer)(unsafe.Add(dst, at)) = *(*unsafe.Pointer)(unsafe.Add(src, at))
			} else {
				*(*uintptr)(unsafe.Add(dst, at)) = *(*uintptr)(unsafe.Add(src, at))
			}
			at += wordSize
		}
	}
}

// gather sets row i of c to row order[i] of src, for i in [lo, hi).
func (c *column) gather(src *column, order []uint32, lo, hi int) {
	order = order[lo:hi]
	switch c.plain {
	case 4:
		gatherAs[[4]byte](c.at(lo), src.data, order)
	case 8:
		gatherAs[[8]byte](c.at(lo), src.data, order)
	case 12:
		gatherAs[[12]byte](c.at(lo), src.data, order)
	case 16:
		gatherAs[[16]byte](c.at(lo), src.data, order)
	case 32:
		gatherAs[[32]byte](c.at(lo), src.data, order)
	case 64:
		gatherAs[[64]byte](c.at(lo), src.data, order)
	default:
		for i, row := range order {
			c.copyOne(c.at(lo+i), src.at(int(row)))
		}
	}
}

// gatherAs is gather for values of T's size, which the compiler then copies with a few moves.
func gatherAs[T any](dst, src address, order []uint32) {
	to := unsafe.Slice((*T)(dst), len(order))
	for i, row := range order {
		to[i] = *element[T](src, int(row))
	}
}
