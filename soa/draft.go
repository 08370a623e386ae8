package soa

// This file is for tools that handle a component's values outside the world, and know it only by its Schema.

import "reflect"

// Draft is one value of a component that belongs to no entity, for code that knows the
// component only by its [Schema] and must build a [Value].
type Draft struct {
	c    *component
	data address // a value of the component's type
}

// NewDraft returns a draft with the zero value.
func (s Schema) NewDraft() Draft {
	c := s.info()
	return Draft{c: c, data: newValue(c.root.typ)}
}

// Root returns the draft's fields, which ignore the entity that they are given. Using them
// needs no access.
func (d Draft) Root() Field { return Field{f: d.c.root, detached: d.data} }

// Take returns the value, and leaves the draft at zero.
func (d Draft) Take() Value {
	root := d.c.root
	taken := newValue(root.typ)
	value := root.valueWithin(d.data)
	root.valueWithin(taken).Set(value)
	value.SetZero()
	return Value{key: d.c.key, data: taken}
}

// Copy returns a copy of e's value, to spawn or add, or of a singleton's, for
// [World.SetSingleton]. It uses the component directly, and panics if e lacks it.
func (s Schema) Copy(e Entity) Value {
	c := s.c
	c.checkRead(nil, e)
	var first *column
	var row int
	if c.singleton != nil {
		first = c.firstColumnOf(c.singleton)
	} else {
		first, row = c.mustLocate(e)
	}
	copied := newValue(c.root.typ)
	columns := c.columns(first)
	for i := range columns {
		part := c.root
		if c.storage == InSplit {
			part = c.root.children[i]
		}
		part.valueWithin(copied).Set(part.valueIn(&columns[i], row))
	}
	if c.pool != nil {
		c.cloneList(copied)
	}
	return Value{key: c.key, data: copied}
}

// cloneList gives the slice at an address, which may be a view, elements of its own on the heap.
func (c *component) cloneList(slice address) {
	list := c.root.valueWithin(slice)
	list.Set(reflect.AppendSlice(reflect.Zero(list.Type()), list))
}

// SetSingleton sets a singleton to a value from its [Schema.Copy].
func (w *World) SetSingleton(v Value) {
	c := w.components[uint32(v.key)]
	c.checkWrite(nil, true, Entity{})
	if c.key != v.key || c.singleton == nil {
		c.fail("is no singleton of this world; use Add")
	}
	if c.pool != nil {
		c.writeRow(c.firstColumnOf(c.singleton), 0, v.data)
	} else if len(c.layouts) > 0 {
		c.root.valueIn(c.firstColumnOf(c.singleton), 0).Set(c.root.valueWithin(v.data))
	}
}

// SetDefault sets what an editor gives an entity that gets the component, and returns c.
func (c Component[T, V]) SetDefault(value T) Component[T, V] {
	c.c.initial = addressOf(&value)
	if c.c.pool != nil {
		c.c.cloneList(c.c.initial)
	}
	return c
}

// Default returns the component with the value from [Component.SetDefault], or else zero.
func (s Schema) Default() Value {
	c := s.info()
	if c.initial == nil {
		return s.Zero()
	}
	return Value{key: c.key, data: c.initial}
}

// Detached returns the fields of a variable, which ignore the entity that they are given.
// T must be fit to be a component; the name is for messages.
func Detached[T any](name string, variable *T) Field {
	unregistered := &component{name: name}
	return Field{f: unregistered.describe(reflect.TypeFor[T]()), detached: addressOf(variable)}
}
