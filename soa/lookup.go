package soa

// Lookup reaches one component of any entity, on behalf of an [Access].
type Lookup[T any] struct {
	access *Access // that it was declared with
	c      *component
	write  bool // that access may set it
}

// ReadLookup declares that a reads c of any entity. A query of a that writes c can
// then not run in parallel, since the values read would depend on timing.
func ReadLookup[T, V any](a *Access, c Component[T, V]) Lookup[T] {
	return Lookup[T]{access: a, c: a.declareLookup(c, false)}
}

// WriteLookup declares that a reads and sets c of any entity.
func WriteLookup[T, V any](a *Access, c Component[T, V]) Lookup[T] {
	return Lookup[T]{access: a, c: a.declareLookup(c, true), write: true}
}

// declareLookup records that a reads a component of any entity, and perhaps sets it.
func (a *Access) declareLookup(handle AnyComponent, write bool) *component {
	c := handle.info()
	a.declare(c, write)
	a.lookups.add(c.id)
	return c
}

// Get returns e's value, or false if e is dead or lacks the component.
func (l Lookup[T]) Get(e Entity) (value T, ok bool) {
	if l.access.running.Load() {
		// This is the fast path, as in Component.Get.
		if first, row := l.c.locateWhole(e); first != nil {
			return *element[T](first.data, row), true
		}
	}
	l.c.checkRead(l.access, e)
	return getValue[T](l.c, e)
}

// Has reports whether e is alive and has the component.
func (l Lookup[T]) Has(e Entity) bool { return Schema{c: l.c}.Has(e) }

// Set replaces e's value. It panics if e is dead or lacks the component, and inside
// a parallel query.
func (l Lookup[T]) Set(e Entity, value T) {
	_, first, row := l.locateForSet(e)
	store(l.c, first, row, value)
}

func (l Lookup[T]) locateForSet(e Entity) (c *component, first *column, row int) {
	l.c.checkWrite(l.access, l.write, e)
	first, row = l.c.locateForWrite(e)
	return l.c, first, row
}
