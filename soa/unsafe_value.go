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
	if c.inPlace {
		return *element[T](first.data, row)
	}
	var value T
	c.readRow(unsafe.Pointer(&value), first, row)
	return value
}

// store sets the value in a row of c, given its first column.
func store[T any](c *component, first *column, row int, value T) {
	if c.inPlace {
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
	if c.pool != nil {
		// Appending to the result must not write into the row's own block.
		list := (*listHeader)(dst)
		list.cap = list.len
	}
}

// writeRow copies the parts of the value at src into a row's columns.
func (c *component) writeRow(first *column, row int, src address) {
	columns := c.columns(first)
	for i := range columns {
		if col := &columns[i]; col.wordwise {
			col.copyWordwise(col.at(row), unsafe.Add(src, col.offset))
		} else {
			col.storeValue(row, unsafe.Add(src, col.offset))
		}
	}
}

// fillMirror points the slices of a mirror at the rows [lo, hi) of a component's columns. A V is one slice of the right
// type for each column: []T for a Whole component, and for a Split one what checkMirror has accepted. Only Lists has
// anything else, its pool.
func fillMirror[V any](mirror *V, first *column, lo, hi int, write bool) {
	const sliceSize = unsafe.Sizeof(listHeader{})
	// The count, and the test below, are constants for each V.
	for i := range unsafe.Sizeof(*mirror) / sliceSize {
		slice := (*listHeader)(unsafe.Add(unsafe.Pointer(mirror), i*sliceSize))
		c := (*column)(unsafe.Add(unsafe.Pointer(first), i*unsafe.Sizeof(column{})))
		slice.data = c.at(lo)
		slice.len, slice.cap = hi-lo, hi-lo
	}
	if unsafe.Sizeof(*mirror)%sliceSize != 0 && write {
		*(**listPool)(unsafe.Add(unsafe.Pointer(mirror), sliceSize)) = first.pool
	}
}

// At returns the address of the row's value, which is valid until the next structural change.
func (p Pointers[T]) At(r Row) *T {
	if r.query != p.query {
		panic(foreignRow{c: p.c})
	}
	var value T
	return (*T)(unsafe.Add(p.c.firstColumns[r.table.id].data, uintptr(r.row)*unsafe.Sizeof(value)))
}

// listAt returns the slice in a row of a list's column.
func (c *column) listAt(row int) *listHeader { return (*listHeader)(c.at(row)) }

// spliceList is listPool.splice for a list of a known type.
func spliceList[E any](p *listPool, list *[]E, keep int, values []E) {
	if keep+len(values) <= cap(*list) {
		*list = append((*list)[:keep], values...)
		return
	}
	p.splice((*listHeader)(unsafe.Pointer(list)), keep, unsafe.Pointer(unsafe.SliceData(values)), len(values))
}

// releaseList is listPool.release for a list of a known type.
func releaseList[E any](p *listPool, list *[]E) { p.release((*listHeader)(unsafe.Pointer(list))) }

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

// asList returns a pointer to v, which is an addressable slice.
func asList(v reflect.Value) *listHeader { return (*listHeader)(v.Addr().UnsafePointer()) }
