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

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/platform/pages"
)

const (
	wordSize  = unsafe.Sizeof(uintptr(0))
	cacheLine = 64
)

// A layout describes one column of a component.
type layout struct {
	owner    *component
	order    int // columns of a table ascend in this
	typ      reflect.Type
	offset   uintptr // of this column's part within the component's value
	size     uintptr
	pointers []bool   // for each word, whether it is a pointer; nil if none is
	leaves   []*field // the saved scalars in this part
	packed   bool     // the leaves are plain numbers that cover every byte
	floats   bool     // some leaf can be NaN
}

type column struct {
	data   unsafe.Pointer
	stride uintptr // layout.size, kept at hand
	plain  uintptr // the same if the type has no pointers, and otherwise 0
	small  bool    // see putSmall
	words  bool    // see putWords
	*layout

	// In a component's first column, for each chunk: a bit for each watching query
	// that has yet to see the latest write.
	unseen []uint64
}

func newColumn(l *layout) column {
	c := column{stride: l.size, layout: l}
	if l.pointers == nil {
		c.plain = l.size
		c.small, c.words = l.size == 4 || l.size >= 8 && l.size <= 16, l.size%4 == 0 && l.size <= 32
	}
	return c
}

func (c *column) at(row int) unsafe.Pointer { return unsafe.Add(c.data, uintptr(row)*c.stride) }

func (c *column) bytes(lo, hi int) []byte { return bytesAt(c.at(lo), uintptr(hi-lo)*c.stride) }

func bytesAt(p unsafe.Pointer, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

func bytesOf[T any](s []T) []byte {
	return bytesAt(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(s[0]))
}

// siblings returns the n columns of the component whose first column is c.
func (c *column) siblings(n int) []column { return unsafe.Slice(c, n) }

// allocate returns zeroed memory for the given number of rows.
func (l *layout) allocate(rows int) unsafe.Pointer {
	if l.pointers != nil {
		return reflect.MakeSlice(reflect.SliceOf(l.typ), rows, rows).UnsafePointer()
	}
	size := uintptr(rows) * l.size
	var skip uintptr
	if size >= 8<<10 {
		// Large blocks start on a page boundary, so the same row of every column
		// would compete for the same few cache sets.
		skip = uintptr(l.order*5%64) * cacheLine
	}
	words := pages.Make[uint64](0, int(size+skip+7)/8)
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(words)), skip)
}

// put copies one value of the column's type. It is too large to inline, so the loops that
// move single rows make the same choice themselves.
func (c *column) put(dst, src unsafe.Pointer) {
	if c.small {
		c.putSmall(dst, src)
	} else {
		c.copyValues(dst, src, 1)
	}
}

// putSmall copies a value of 4 bytes, or of 8 to 16 as two halves that may overlap.
func (c *column) putSmall(dst, src unsafe.Pointer) {
	if c.stride == 4 {
		*(*[4]byte)(dst) = *(*[4]byte)(src)
		return
	}
	*(*[8]byte)(dst) = *(*[8]byte)(src)
	*(*[8]byte)(unsafe.Add(dst, c.stride-8)) = *(*[8]byte)(unsafe.Add(src, c.stride-8))
}

// putWords copies a value 4 bytes at a time. That suits one that has just been built
// field by field, since a load that spans several fresh stores must wait for them all.
func (c *column) putWords(dst, src unsafe.Pointer) {
	for at := c.stride; at > 0; at -= 4 {
		*(*[4]byte)(unsafe.Add(dst, at-4)) = *(*[4]byte)(unsafe.Add(src, at-4))
	}
}

// pull moves the last row's value to another row.
func (c *column) pull(row, last int) {
	c.copyValues(c.at(row), c.at(last), 1)
	c.forget(last, last+1)
}

// copyValues copies n consecutive values, which must not partly overlap.
func (l *layout) copyValues(dst, src unsafe.Pointer, n int) {
	if l.pointers == nil {
		copy(bytesAt(dst, uintptr(n)*l.size), bytesAt(src, uintptr(n)*l.size))
		return
	}
	var at uintptr
	for range n {
		for _, isPointer := range l.pointers {
			if isPointer {
				*(*unsafe.Pointer)(unsafe.Add(dst, at)) = *(*unsafe.Pointer)(unsafe.Add(src, at))
			} else {
				*(*uintptr)(unsafe.Add(dst, at)) = *(*uintptr)(unsafe.Add(src, at))
			}
			at += wordSize
		}
	}
}

// fill stores the value at src in the rows [lo, hi).
func (c *column) fill(lo, hi int, src unsafe.Pointer) {
	if lo == hi {
		return
	}
	c.put(c.at(lo), src)
	// The pattern doubles until it is as large as stays in the nearest cache.
	most := int(max(1, 8<<10/c.stride))
	for done := 1; lo+done < hi; {
		n := min(done, most, hi-lo-done)
		c.copyValues(c.at(lo+done), c.at(lo), n)
		done += n
	}
}

// forget drops what the rows [lo, hi) point to.
func (c *column) forget(lo, hi int) {
	if c.plain == 0 {
		c.fill(lo, hi, c.owner.zero)
	}
}

// gather sets row i of c to row from[i] of src, for i in [lo, hi).
func (c *column) gather(src *column, from []uint32, lo, hi int) {
	switch from := from[lo:hi]; c.plain {
	case 4:
		gatherAs[[4]byte](c.at(lo), src.data, from)
	case 8:
		gatherAs[[8]byte](c.at(lo), src.data, from)
	case 12:
		gatherAs[[12]byte](c.at(lo), src.data, from)
	case 16:
		gatherAs[[16]byte](c.at(lo), src.data, from)
	case 32:
		gatherAs[[32]byte](c.at(lo), src.data, from)
	case 64:
		gatherAs[[64]byte](c.at(lo), src.data, from)
	default:
		for i, row := range from {
			c.put(c.at(lo+i), src.at(int(row)))
		}
	}
}

func gatherAs[T any](dst, src unsafe.Pointer, from []uint32) {
	to := unsafe.Slice((*T)(dst), len(from))
	for i, row := range from {
		to[i] = *element[T](src, int(row))
	}
}

func element[T any](data unsafe.Pointer, row int) *T {
	var zero T
	return (*T)(unsafe.Add(data, uintptr(row)*unsafe.Sizeof(zero)))
}

// load returns a row of the component whose first column is first.
func load[T any](c *component, first *column, row int) T {
	if c.storage != InSplit {
		return *element[T](first.data, row)
	}
	var value T
	c.assemble(unsafe.Pointer(&value), first, row)
	return value
}

// assemble collects a row's columns into the value at dst, which may be on the stack.
func (c *component) assemble(dst unsafe.Pointer, first *column, row int) {
	columns := first.siblings(len(c.layouts))
	for i := range columns {
		if col := &columns[i]; col.small {
			col.putSmall(unsafe.Add(dst, col.offset), col.at(row))
		} else {
			col.copyValues(unsafe.Add(dst, col.offset), col.at(row), 1)
		}
	}
}

// store sets a row of the component whose first column is first.
func store[T any](c *component, first *column, row int, value T) {
	if c.storage != InSplit {
		*element[T](first.data, row) = value
		return
	}
	c.spread(first, row, unsafe.Pointer(&value))
}

// spread copies the value at src into a row's columns.
func (c *component) spread(first *column, row int, src unsafe.Pointer) {
	columns := first.siblings(len(c.layouts))
	for i := range columns {
		if col := &columns[i]; col.words {
			col.putWords(col.at(row), unsafe.Add(src, col.offset))
		} else {
			col.copyValues(col.at(row), unsafe.Add(src, col.offset), 1)
		}
	}
}

// view points v at the rows [lo, hi) of a component's columns. Registration has checked
// that a V is one slice of the right type for each, and nothing else.
func view[V any](v *V, first *column, lo, hi int) {
	type sliceHeader struct {
		data     unsafe.Pointer
		len, cap int
	}
	for i := range unsafe.Sizeof(*v) / unsafe.Sizeof(sliceHeader{}) {
		h := (*sliceHeader)(unsafe.Add(unsafe.Pointer(v), i*unsafe.Sizeof(sliceHeader{})))
		c := (*column)(unsafe.Add(unsafe.Pointer(first), i*unsafe.Sizeof(column{})))
		h.data, h.len, h.cap = c.at(lo), hi-lo, hi-lo
	}
}

// placeFresh pairs new slots with new entities, counting up from index and from
// first's row.
func placeFresh(slots []slot, entities []Entity, index uint32, first slot) {
	slotWords := unsafe.Slice((*[2]uint32)(unsafe.Pointer(unsafe.SliceData(slots))), len(slots))
	place := *(*[2]uint32)(unsafe.Pointer(&first))
	entities = entities[:len(slotWords)]
	for i := range slotWords {
		slotWords[i] = [2]uint32{place[0] + uint32(i), place[1]}
		entities[i] = Entity{index: index + uint32(i)}
	}
}

// pointerWords marks the words of a value of type t that hold pointers.
func pointerWords(t reflect.Type) []bool {
	var words []bool
	var walk func(inner reflect.Type, offset uintptr)
	mark := func(offset uintptr) {
		words = grow.Resize(words, int(t.Size()/wordSize))
		words[offset/wordSize] = true
	}
	walk = func(inner reflect.Type, offset uintptr) {
		switch inner.Kind() {
		case reflect.Struct:
			for f := range inner.Fields() {
				walk(f.Type, offset+f.Offset)
			}
		case reflect.Array:
			for i := range uintptr(inner.Len()) {
				walk(inner.Elem(), offset+i*inner.Elem().Size())
			}
		case reflect.Interface:
			mark(offset + wordSize) // the first word points to a type, which is never freed
		case reflect.String, reflect.Slice, reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
			mark(offset)
		default:
		}
	}
	walk(t, 0)
	return words
}
