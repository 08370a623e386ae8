package soa

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

const maxComponentSize = 64 << 10

// Storage is where a component's values live.
type Storage uint8

// The storages, named after the functions that register them.
const (
	InSplit Storage = iota + 1
	InWhole
	InSparse
	InTag
	InSingleton
)

// Option changes how a component is registered.
type Option uint8

const (
	// Presentation marks a component that only shows the simulation, such as an
	// interpolated pose. Its values are neither hashed nor written to files.
	Presentation Option = iota + 1

	// Hidden marks a component that editors should not show.
	Hidden
)

type component struct {
	world   *World
	homes   []*column // by table id: the first of its columns there, or nil
	wholes  []*column // the same if the storage is InWhole, and otherwise empty
	storage Storage
	id      int
	key     valueKey
	layouts []*layout
	toggles []*route   // by table id
	set     *sparseSet // if sparse
	single  *rows      // if a singleton

	name                 string
	root                 *field
	view                 reflect.Type
	presentation, hidden bool
	links                []uintptr // offsets of its Entity fields
	pointers             []bool    // as in layout, for the whole value
	watchers             []*Query
	zero, initial        unsafe.Pointer
	noColumn             column // stands in as the first column if there is no data
}

// Split registers a component whose fields each get a column, which suits vector
// code and loops that touch only some fields. V is T's mirror: a struct with a slice
// for each field of T, under the same names and in the same order.
//
// Registering a name again, in the same way, returns the same component. See
// [Field] for the types and tags that fields may have.
func Split[T, V any](w *World, name string, options ...Option) Component[T, V] {
	return Component[T, V]{register[T, V](w, name, InSplit, options)}
}

// Whole registers a component that is stored as one column of T, which suits values
// that are used whole or looked up by entity. In other ways it is like [Split].
func Whole[T any](w *World, name string, options ...Option) Component[T, []T] {
	return Component[T, []T]{register[T, []T](w, name, InWhole, options)}
}

// Sparse registers a component that is stored outside the archetypes, so adding and
// removing it moves no row. It has no slices: reach it by [Row] or by [Lookup].
// In other ways it is like [Split].
func Sparse[T any](w *World, name string, options ...Option) Component[T, struct{}] {
	return Component[T, struct{}]{register[T, struct{}](w, name, InSparse, options)}
}

// Tag registers a component with no data. Give it to an entity with [Schema.Zero].
func Tag(w *World, name string, options ...Option) Component[struct{}, struct{}] {
	return Component[struct{}, struct{}]{register[struct{}, struct{}](w, name, InTag, options)}
}

func register[T, V any](w *World, name string, storage Storage, options []Option) Schema {
	return Schema{w.register(&component{
		name: name, storage: storage, view: reflect.TypeFor[V](), zero: unsafe.Pointer(new(T)),
		presentation: slices.Contains(options, Presentation), hidden: slices.Contains(options, Hidden),
	}, reflect.TypeFor[T]())}
}

func (w *World) register(c *component, t reflect.Type) *component {
	if old, ok := w.byName[c.name]; ok {
		if old.root.typ != t || old.view != c.view || old.storage != c.storage || old.presentation != c.presentation {
			c.fail("is already registered in another way; choose another name")
		}
		return old
	}
	w.mustBeStill("registering " + c.name)
	switch {
	case c.name == "" || len(c.name) > maxNameSize:
		c.fail("needs a name of 1 to %d bytes", maxNameSize)
	case len(w.components) == maxComponents:
		c.fail("is one more than the %d that a world can hold; merge some", maxComponents)
	case t.Size() > maxComponentSize:
		c.fail("takes %d bytes, over the limit of %d; split it up", t.Size(), maxComponentSize)
	}
	c.world, c.id, c.noColumn.data = w, len(w.components), c.zero
	c.key = valueKey(w.serial)<<32 | valueKey(c.id)
	c.root, c.pointers = c.describe(t), pointerWords(t)
	if c.storage == InSplit {
		c.checkMirror(t)
		for _, f := range c.root.children {
			c.addLayout(f)
		}
	} else if t.Size() > 0 {
		c.addLayout(c.root)
	}
	if c.storage == InSparse {
		c.set = &sparseSet{rows: newRows(c)}
		w.sets = append(w.sets, c.set)
	}
	w.components, w.byName[c.name] = append(w.components, c), c
	return c
}

func (c *component) checkMirror(t reflect.Type) {
	if t.Kind() != reflect.Struct || t.NumField() == 0 {
		c.fail("has no fields to split; register it with Whole or Tag")
	}
	if c.view.Kind() != reflect.Struct || c.view.NumField() != t.NumField() {
		c.fail("needs a mirror with a slice for each of the %d fields of %v, and %v is not one", t.NumField(), t, c.view)
	}
	for i := range t.NumField() {
		want, got := t.Field(i), c.view.Field(i)
		if want.Type.Size() == 0 {
			c.fail("cannot give the empty field %s a column; remove it", want.Name)
		}
		if got.Name != want.Name || got.Type != reflect.SliceOf(want.Type) {
			c.fail("has a mirror %v whose field %s %v should be %s []%v", c.view, got.Name, got.Type, want.Name, want.Type)
		}
	}
}

func (c *component) addLayout(part *field) {
	l := &layout{
		owner: c, order: c.world.layouts, typ: part.typ,
		offset: part.offset, size: part.typ.Size(), pointers: pointerWords(part.typ),
	}
	c.world.layouts++
	covered := uintptr(0)
	part.walk(func(f *field) {
		f.part = len(c.layouts)
		if f.kind == EntityRef {
			c.links = append(c.links, f.offset)
		}
		if !f.scalar() || f.unsaved || c.presentation {
			return
		}
		l.leaves, l.floats = append(l.leaves, f), l.floats || f.kind == Float
		if f.kind != String && f.kind != AssetRef {
			covered += f.typ.Size()
		}
	})
	l.packed = covered == l.size
	c.layouts = append(c.layouts, l)
}

// fail panics with a message that begins with the component's name.
func (c *component) fail(format string, args ...any) {
	panic(fmt.Sprintf("soa: component %q ", c.name) + fmt.Sprintf(format, args...))
}

// first returns the first column of a sparse set or singleton.
func (c *component) first(r *rows) *column {
	if len(r.columns) == 0 {
		return &c.noColumn
	}
	return &r.columns[0]
}

// home returns the first of c's columns in a table, or nil if it is not there.
func (c *component) home(table uint16) *column {
	if int(table) < len(c.homes) {
		return c.homes[table]
	}
	return nil
}

// own returns the component behind a handle, which must be one of w's.
func (w *World) own(handle AnyComponent) *component {
	c := handle.info()
	if c.world != w {
		c.fail("belongs to another world; register it with this one too")
	}
	if c.storage == InSingleton {
		c.fail("is a singleton, which no entity can have")
	}
	return c
}
