package soa

import (
	"reflect"
	"slices"

	"github.com/skein/skein/internal/platform/debug"
)

const (
	maxComponents    = 1024
	maxComponentSize = 64 << 10 // in bytes
	maxNameSize      = 1024     // in bytes, for a component's name and for a field's path
)

// Storage is where a component's values live.
type Storage uint8

// The storages, named after the functions that register them.
const (
	InSplit Storage = iota + 1
	InWhole
	InSparse
	InTag
	InSingleton
	InList
	InResource // only in what an [Access] reports; a resource has no fields, and is not among [World.Schemas]
)

// Option changes how a component is registered.
type Option uint8

const (
	// Presentation marks a component that only shows the simulation, such as an
	// interpolated pose. Its values are neither hashed nor written to files.
	Presentation Option = iota + 1

	// Hidden marks a component that editors should not show.
	Hidden

	// Derived marks state that a system works out from other state, such as a flow field. Hashes and
	// snapshots cover it, but scenes leave it out.
	Derived
)

// Split registers a component whose fields each get a column, which suits vector
// code and loops that touch only some fields. V is T's mirror: a struct with a slice
// for each field of T, under the same names and in the same order.
//
// Registering a name again, in the same way, returns the same component. See
// [Field] for the types and tags that fields may have.
func Split[T, V any](w *World, name string, options ...Option) Component[T, V] {
	return Component[T, V]{Schema: register[T, V](w, name, InSplit, options)}
}

// Whole registers a component that is stored as one column of T, which suits values
// that are used whole or looked up by entity. In other ways it is like [Split].
func Whole[T any](w *World, name string, options ...Option) Component[T, []T] {
	return Component[T, []T]{Schema: register[T, []T](w, name, InWhole, options)}
}

// Sparse registers a component that is stored outside the archetypes, so adding and
// removing it moves no row. It has no slices: reach it by [Row] or by [Lookup].
// In other ways it is like [Split].
func Sparse[T any](w *World, name string, options ...Option) Component[T, struct{}] {
	return Component[T, struct{}]{Schema: register[T, struct{}](w, name, InSparse, options)}
}

// Tag registers a component with no data. Give it to an entity with [Schema.Zero].
func Tag(w *World, name string, options ...Option) Component[struct{}, struct{}] {
	return Component[struct{}, struct{}]{Schema: register[struct{}, struct{}](w, name, InTag, options)}
}

// register is the generic part of registration, kept small since it is compiled for every T.
func register[T, V any](w *World, name string, storage Storage, options []Option) Schema {
	return Schema{c: w.register(newComponent[T, V](name, storage, options), reflect.TypeFor[T]())}
}

func newComponent[T, V any](name string, storage Storage, options []Option) *component {
	return &component{
		name:         name,
		storage:      storage,
		mirror:       reflect.TypeFor[V](),
		zero:         addressOf(new(T)),
		presentation: slices.Contains(options, Presentation),
		hidden:       slices.Contains(options, Hidden),
		derived:      slices.Contains(options, Derived),
	}
}

// register adds c, whose values have type t, and returns it. If the world has a component of that name already, it
// returns that one instead.
func (w *World) register(c *component, t reflect.Type) *component {
	if old, ok := w.byName[c.name]; ok {
		sameTypes := old.root.typ == t && old.mirror == c.mirror
		if !sameTypes || old.storage != c.storage || old.presentation != c.presentation {
			c.fail("is already registered in another way; choose another name")
		}
		return old
	}
	w.add(c, t)
	w.byName[c.name] = c
	return c
}

// add completes c, whose values have type t, and gives it an id.
func (w *World) add(c *component, t reflect.Type) {
	w.mustBeUnlocked("registering " + c.name)
	switch {
	case c.name == "" || len(c.name) > maxNameSize:
		c.fail("needs a name of 1 to %d bytes", maxNameSize)
	case len(w.components) == maxComponents:
		c.fail("is one more than the %d that a world can hold; merge some", maxComponents)
	case t.Size() > maxComponentSize:
		c.fail("takes %d bytes, over the limit of %d; split it up", t.Size(), maxComponentSize)
	}

	c.world = w
	c.id = len(w.components)
	c.key = valueKey(w.serial)<<32 | valueKey(c.id)
	c.placeholder.data = c.zero
	c.unnoticed = !debug.Enabled
	c.pointerWords = findPointerWords(t)
	c.layOut(t)
	c.inPlace = c.storage != InSplit && c.pool == nil
	if c.storage == InSparse {
		c.sparse = &sparseSet{rows: newRows(c), owner: c}
		w.sparseSets = append(w.sparseSets, c.sparse)
	}
	w.components = append(w.components, c)
}

// layOut gives c its fields and its columns.
func (c *component) layOut(t reflect.Type) {
	if c.storage == InList || c.storage == InSingleton && t.Kind() == reflect.Slice {
		c.root = c.describeList(t)
		lists := c.newLayout(c.root)
		lists.elements = c.newLayout(c.root.element)
		c.layouts = []*layout{lists}
		c.pool = &listPool{elements: lists.elements}
		c.world.hasLists = true
		return
	}
	c.root = c.describe(t)
	if c.storage == InSplit {
		c.checkMirror(t)
		for _, f := range c.root.children {
			c.layouts = append(c.layouts, c.newLayout(f))
		}
	} else if t.Size() > 0 {
		c.layouts = []*layout{c.newLayout(c.root)}
	}
}

// checkMirror panics unless c's mirror is a slice for each field of t and nothing else. The soundness of fillMirror
// rests on this.
func (c *component) checkMirror(t reflect.Type) {
	if t.Kind() != reflect.Struct || t.NumField() == 0 {
		c.fail("has no fields to split; register it with Whole or Tag")
	}
	if c.mirror.Kind() != reflect.Struct || c.mirror.NumField() != t.NumField() {
		c.fail("needs a mirror with a slice for each of the %d fields of %v, and %v is not one",
			t.NumField(), t, c.mirror)
	}
	for i := range t.NumField() {
		want, got := t.Field(i), c.mirror.Field(i)
		if want.Type.Size() == 0 {
			c.fail("cannot give the empty field %s a column; remove it", want.Name)
		}
		if got.Name != want.Name || got.Type != reflect.SliceOf(want.Type) {
			c.fail("has a mirror %v whose field %s %v should be %s []%v",
				c.mirror, got.Name, got.Type, want.Name, want.Type)
		}
	}
}

// newLayout describes c's next column, which holds the given part of its value.
func (c *component) newLayout(part *field) *layout {
	l := &layout{
		owner:        c,
		ordinal:      c.world.layoutCount,
		typ:          part.typ,
		offset:       part.offset,
		size:         part.size,
		zero:         newValue(part.typ),
		pointerWords: findPointerWords(part.typ),
	}
	c.world.layoutCount++

	var plainBytes uintptr // those that are hashed as they lie in memory
	part.walk(func(f *field) {
		f.column = len(c.layouts)
		if f.kind == EntityRef {
			c.entityOffsets = append(c.entityOffsets, f.offset)
		}
		if !f.scalar() || f.unsaved || c.presentation {
			return
		}
		l.saved = append(l.saved, f)
		if f.kind == Float {
			l.hasFloats = true
		}
		if f.kind != String && f.kind != AssetRef {
			plainBytes += f.size
		}
	})
	l.packed = plainBytes == l.size
	return l
}
