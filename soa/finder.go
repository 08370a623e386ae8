package soa

import "unsafe"

// Finder reads a [Whole] component by entity, at about half the cost of Get: the checks
// that do not depend on the entity were made once, and the rest is inlined. Take one before
// a loop. It is valid until the next structural change.
type Finder[T any] struct {
	slots []slot
	homes []*column
}

// Finder returns a finder for the component, which must be [Whole].
func (c Component[T, V]) Finder() Finder[T] {
	c.c.checkDirect()
	return newFinder[T](c.c)
}

// Finder is like [Component.Finder].
func (l Lookup[T]) Finder() Finder[T] {
	l.access.check(l.c)
	return newFinder[T](l.c)
}

func newFinder[T any](c *component) Finder[T] {
	if c.storage != InWhole {
		c.fail("has no Finder, since it is not Whole; use Get")
	}
	return Finder[T]{c.world.slots, c.homes}
}

// Get returns e's value, or false if e is dead or lacks the component.
func (f *Finder[T]) Get(e Entity) (value T, ok bool) {
	if int(e.index) < len(f.slots) {
		// The slot is read as one word: row, table, generation. If the generations differ,
		// what is left of them puts the table out of range, so one test covers both.
		word := *(*uint64)(unsafe.Pointer(&f.slots[e.index]))
		if table := word>>32 ^ uint64(e.generation)<<16; table < uint64(len(f.homes)) && f.homes[table] != nil {
			return *(*T)(unsafe.Add(f.homes[table].data, uintptr(uint32(word))*unsafe.Sizeof(value))), true
		}
	}
	return value, false
}
