package soa

// This file gives untyped columns their Go types back. That is sound because:
//
//   - a T or V always comes from a handle that register made with the same types, so
//     it is the type that the component's layouts were derived from;
//   - a Value is only ever made for its own component, whose key it carries;
//   - every offset, size and type of a field comes from reflection on that T.

import (
	"reflect"
	"unsafe"
)

// With returns the component with the given value, to spawn or add.
func (c Component[T, V]) With(value T) Value {
	// The value stays on the caller's stack only because this is inlined.
	return Value{key: c.c.key, data: unsafe.Pointer(&value)}
}

// addressOf forgets the type of a pointer.
func addressOf[T any](p *T) address { return unsafe.Pointer(p) }

// newValue returns the address of a new zero value of type t.
func newValue(t reflect.Type) address { return reflect.New(t).UnsafePointer() }

// partOf returns the address of the part of a value that starts at offset.
func partOf(value address, offset uintptr) address { return unsafe.Add(value, offset) }

// pointerTo returns p as a pointer to the T that is there.
func pointerTo[T any](p address) *T { return (*T)(p) }

// element returns element i of the array of T at data.
func element[T any](data address, i int) *T {
	var zero T
	return (*T)(unsafe.Add(data, uintptr(i)*unsafe.Sizeof(zero)))
}

// load returns the value in a row of c, given its first column.
func load[T any](c *component, first *column, row int) T {
	if c.storage != InSplit {
		return *element[T](first.data, row)
	}
	var value T
	c.readRow(unsafe.Pointer(&value), first, row)
	return value
}

// store sets the value in a row of c, given its first column.
func store[T any](c *component, first *column, row int, value T) {
	if c.storage != InSplit {
		*element[T](first.data, row) = value
		return
	}
	c.writeRow(first, row, unsafe.Pointer(&value))
}

// readRow collects a row's columns into the value at dst, which may be on the stack.
func (c *component) readRow(dst address, first *column, row int) {
	columns := c.columns(first)
	for i := range columns {
		if col := &columns[i]; col.small {
			col.copySmall(unsafe.Add(dst, col.offset), col.at(row))
		} else {
			col.copyValues(unsafe.Add(dst, col.offset), col.at(row), 1)
		}
	}
}

// writeRow copies the parts of the value at src into a row's columns.
func (c *component) writeRow(first *column, row int, src address) {
	columns := c.columns(first)
	for i := range columns {
		if col := &columns[i]; col.wordwise {
			col.copyWordwise(col.at(row), unsafe.Add(src, col.offset))
		} else {
			col.copyValues(col.at(row), unsafe.Add(src, col.offset), 1)
		}
	}
}

// fillMirror points the slices of a mirror at the rows [lo, hi) of a component's columns. A V is one slice of the right
// type for each column and nothing else: []T for a Whole component, and for a Split one what checkMirror has accepted.
func fillMirror[V any](mirror *V, first *column, lo, hi int) {
	type sliceHeader struct {
		data     unsafe.Pointer
		len, cap int
	}
	// The count is a constant for each V.
	for i := range unsafe.Sizeof(*mirror) / unsafe.Sizeof(sliceHeader{}) {
		slice := (*sliceHeader)(unsafe.Add(unsafe.Pointer(mirror), i*unsafe.Sizeof(sliceHeader{})))
		c := (*column)(unsafe.Add(unsafe.Pointer(first), i*unsafe.Sizeof(column{})))
		slice.data = c.at(lo)
		slice.len, slice.cap = hi-lo, hi-lo
	}
}

// addressIn returns the address of f in a row of the column that holds it.
func (f *field) addressIn(c *column, row int) address {
	return unsafe.Add(c.at(row), f.offset-c.offset)
}

// valueIn returns f in a row of the column that holds it, as a value that can be set.
func (f *field) valueIn(c *column, row int) reflect.Value {
	return reflect.NewAt(f.typ, f.addressIn(c, row)).Elem()
}

// valueWithin returns f within a whole value of its component, as a value that can be set.
func (f *field) valueWithin(whole address) reflect.Value {
	return reflect.NewAt(f.typ, unsafe.Add(whole, f.offset)).Elem()
}

// asEntity returns a pointer to v, which is an addressable Entity.
func asEntity(v reflect.Value) *Entity { return (*Entity)(v.Addr().UnsafePointer()) }
