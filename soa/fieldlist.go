package soa

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/skein/skein/internal/schema"
)

// The root of a list component has no children. Its elements share one tree of fields, whose offsets and paths are
// those within an element, and a Field adds the index.

// describeList returns the root of a list component, whose values are slices of type t.
func (c *component) describeList(t reflect.Type) *field {
	if size := t.Elem().Size(); size == 0 || size > maxComponentSize {
		c.fail("has elements of %d bytes; give them 1 to %d", size, maxComponentSize)
	}
	element := c.newField(schema.Of(t.Elem()), tags{})
	element.walk(func(f *field) { f.inElement = true })
	return &field{owner: c, typ: t, kind: Slice, size: t.Size(), element: element}
}

// Len returns the length of e's list. The field's kind must be [Slice].
func (f Field) Len(e Entity) int { return f.get(e, Slice).Len() }

// SetLen cuts e's list short, or adds zero elements to it. The field's kind must be [Slice]. It returns an error if no
// list can have that length.
func (f Field) SetLen(e Entity, n int) error {
	list := f.set(e, Slice)
	if n < 0 || n > maxListLength {
		return fmt.Errorf("%v cannot have %d elements; keep it to %d", f.f, n, maxListLength)
	}
	if f.detached == nil {
		f.f.owner.pool.resize(asList(list), n)
		return nil
	}
	kept := min(n, list.Len())
	list.Grow(n - kept)
	list.SetLen(n)
	list.Slice(kept, n).Clear()
	return nil
}

// MoveElement moves one element of e's list from one index to another, and shifts those in between. With
// [Field.SetLen], that inserts or removes an element. The field's kind must be [Slice].
func (f Field) MoveElement(e Entity, from, to int) {
	list := f.set(e, Slice)
	if min(from, to) < 0 || max(from, to) >= list.Len() {
		f.f.owner.fail("cannot move element %d to %d in a list of %d; check Field.Len", from, to, list.Len())
	}
	moved := reflect.New(list.Type().Elem()).Elem()
	moved.Set(list.Index(from))
	if from < to {
		reflect.Copy(list.Slice(from, to), list.Slice(from+1, to+1))
	} else {
		reflect.Copy(list.Slice(to+1, from+1), list.Slice(to, from))
	}
	list.Index(to).Set(moved)
}

// Element returns element i of a [Slice] field. It describes every element alike, whatever the lengths of the lists.
// Getting or setting it panics unless i is below [Field.Len].
func (f Field) Element(i int) Field {
	if f.f.kind != Slice {
		f.f.owner.fail("has a field %v of type %v, which is no list; check Field.Kind", f.f, f.f.typ)
	}
	f.f = f.f.element
	f.index = i
	return f
}

// within returns f, which is an element or a part of one, in a list.
func (f Field) within(list *listHeader) reflect.Value {
	c := f.f.owner
	if f.index < 0 || f.index >= list.len {
		c.fail("has no element %d in a list of %d; check Field.Len", f.index, list.len)
	}
	return f.f.valueWithin(partOf(list.data, uintptr(f.index)*c.root.element.size))
}

// elementPath returns the path of f, which is an element or a part of one, such as "[3].X".
func (f Field) elementPath() string {
	return schema.Field{Path: f.f.path}.PathFrom("[" + strconv.Itoa(f.index) + "]")
}

// elementAt returns the element of a list that a path begins with.
func (f Field) elementAt(path string) (element Field, ok bool) {
	digits, _, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
	i, err := strconv.Atoi(digits)
	return f.Element(i), err == nil && i >= 0
}
