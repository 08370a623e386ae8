package soa

// Finder reads a [Whole] component by entity, at about half the cost of Get: the checks
// that do not depend on the entity were made once, and the rest is inlined. Take one before
// a loop. It is valid until the next structural change.
type Finder[T any] struct {
	slots   []slot    // the world's, which Get reads as words in unsafe_slot.go
	columns []*column // by table id: the component's column there, or nil
}

// Finder returns a finder for the component, which must be [Whole].
func (c Component[T, V]) Finder() Finder[T] {
	c.c.checkReadAll(nil)
	return newFinder[T](c.c)
}

// Finder is like [Component.Finder].
func (l Lookup[T]) Finder() Finder[T] {
	l.c.checkReadAll(l.access)
	return newFinder[T](l.c)
}

func newFinder[T any](c *component) Finder[T] {
	if c.storage != InWhole {
		c.fail("has no Finder, since it is not Whole; use Get")
	}
	return Finder[T]{slots: c.world.slots, columns: c.firstColumns}
}
