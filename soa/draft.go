package soa

import (
	"reflect"
	"unsafe"
)

// Draft is one value of a component that belongs to no entity, for code that knows the
// component only by its [Schema] and must build a [Value].
type Draft struct {
	c    *component
	data unsafe.Pointer // to a value of the component's type
}

// NewDraft returns a draft with the zero value.
func (s Schema) NewDraft() Draft { return Draft{s.info(), reflect.New(s.c.root.typ).UnsafePointer()} }

// Root returns the draft's fields, which ignore the entity that they are given. Using them
// needs no access.
func (d Draft) Root() Field { return Field{f: d.c.root, draft: d.data} }

func (d Draft) value() reflect.Value { return reflect.NewAt(d.c.root.typ, d.data).Elem() }

// Take returns the value, and leaves the draft at zero.
func (d Draft) Take() Value {
	taken := Schema{d.c}.NewDraft()
	taken.value().Set(d.value())
	d.value().SetZero()
	return Value{d.c.key, taken.data}
}

// Copy returns a copy of e's value, to spawn or add, or of a singleton's, for
// [World.SetSingleton]. It uses the component directly, and panics if e lacks it.
func (s Schema) Copy(e Entity) Value {
	s.c.checkDirect()
	d, row := s.NewDraft(), 0
	var first *column
	if s.c.single != nil {
		first = s.c.first(s.c.single)
	} else {
		first, row = s.c.mustLocate(e)
	}
	for i := range s.c.layouts {
		part := s.c.root
		if s.c.storage == InSplit {
			part = part.children[i]
		}
		reflect.NewAt(part.typ, unsafe.Add(d.data, part.offset)).Elem().Set(part.value(&first.siblings(len(s.c.layouts))[i], row))
	}
	return Value{s.c.key, d.data}
}

// SetSingleton sets a singleton to a value from its [Schema.Copy].
func (w *World) SetSingleton(v Value) {
	c := w.components[uint32(v.key)]
	if c.checkDirect(); c.key != v.key || c.single == nil {
		c.fail("is no singleton of this world; use Add")
	}
	if len(c.layouts) > 0 {
		c.root.value(c.first(c.single), 0).Set(Draft{c, v.data}.value())
	}
}

// SetDefault sets what an editor gives an entity that gets the component, and returns c.
func (c Component[T, V]) SetDefault(value T) Component[T, V] {
	c.c.initial = unsafe.Pointer(&value)
	return c
}

// Default returns the component with the value from [Component.SetDefault], or else zero.
func (s Schema) Default() Value {
	if s.info().initial == nil {
		return s.Zero()
	}
	return Value{s.c.key, s.c.initial}
}

// ReadFields declares that a reads a component of any entity, or a singleton, and returns
// its [Schema.Root] in a form that a's system may use.
func ReadFields(a *Access, s Schema) Field {
	return Field{f: lookUp[struct{}](a, s, false).c.root, access: a}
}

// WriteFields is like [ReadFields], and also lets a's serial code set them.
func WriteFields(a *Access, s Schema) Field {
	return Field{f: lookUp[struct{}](a, s, true).c.root, access: a, write: true}
}

// Detached returns the fields of a variable, which ignore the entity that they are given.
// T must be fit to be a component; the name is for messages.
func Detached[T any](name string, variable *T) Field {
	return Field{f: (&component{name: name}).describe(reflect.TypeFor[T]()), draft: unsafe.Pointer(variable)}
}
