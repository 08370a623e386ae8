package soa

import "reflect"

// Resource is a Go value that systems share and that is no part of the world's state: a cache, a connection, a
// queue of sounds. Declaring it orders the systems that use it, as for a component. Nothing hashes, saves or
// restores it, so what a fixed system reads from it must follow from the state.
//
// The handle from [NewResource] is direct, like a [Component]. A system uses one from [ReadResource] or
// [WriteResource].
type Resource[T any] struct {
	c      *component // stands for it in the masks of accesses
	access *Access    // that it was declared with; nil if it is used directly
	value  *T
}

// NewResource registers a value as a new resource. The name is for messages. It counts as one of the world's
// 1,024 components. Frame systems may write it only if it has the option [Presentation].
func NewResource[T any](w *World, name string, value *T, options ...Option) Resource[T] {
	c := newComponent[struct{}, struct{}](name, InResource, options)
	w.add(c, reflect.TypeFor[struct{}]())
	return Resource[T]{c: c, value: value}
}

// ReadResource declares that a reads r's value, and does not change it.
func ReadResource[T any](a *Access, r Resource[T]) Resource[T] { return r.declare(a, false) }

// WriteResource declares that a reads and changes r's value.
func WriteResource[T any](a *Access, r Resource[T]) Resource[T] { return r.declare(a, true) }

func (r Resource[T]) declare(a *Access, write bool) Resource[T] {
	a.declare(Schema{c: r.c}.info(), write)
	r.access = a
	return r
}

// Get returns the value. The jobs of a parallel query all get the same, and must not race on it.
func (r Resource[T]) Get() *T {
	r.c.check(r.access)
	return r.value
}
