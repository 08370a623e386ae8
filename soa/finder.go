package soa

import "github.com/skein/skein/internal/platform/debug"

// Finder reads a [Whole] component by entity, at about half the cost of Get: the checks
// that do not depend on the entity were made once, and the rest is inlined. Take one before
// a loop. It is valid until the next structural change.
type Finder[T any] struct {
	slots   []slot    // the world's, which Get reads as words in unsafe_slot.go
	columns []*column // by table id: the component's column there, or nil
}

// Finder returns a finder for the component, which must be [Whole].
func (c Component[T, V]) Finder() Finder[T] {
	c.c.checkFinder(nil)
	return newFinder[T](c.c)
}

// Finder is like [Component.Finder].
func (l Lookup[T]) Finder() Finder[T] {
	l.c.checkFinder(l.access)
	return newFinder[T](l.c)
}

func newFinder[T any](c *component) Finder[T] {
	return Finder[T]{slots: c.world.slots, columns: c.firstColumns}
}

// checkFinder panics unless a may have a Finder.
func (c *component) checkFinder(a *Access) {
	c.checkReadAll(a)
	c.mustBeFindable()
}

func (c *component) mustBeFindable() {
	if c.storage != InWhole {
		c.fail("has no Finder, since it is not Whole; use Get")
	}
}

// WriteFinder is a [Finder] that changes values in place, at about half the cost of [Component.Pointer]. Take one
// before a loop. That counts as a change to every value of the component. It is valid until the next structural change,
// and is not for the jobs of a parallel query.
type WriteFinder[T any] struct{ finder Finder[T] }

// WriteFinder returns a finder for the component, which must be [Whole]. It panics inside a parallel query.
func (c Component[T, V]) WriteFinder() WriteFinder[T] { return newWriteFinder[T](c.c, nil, true) }

// WriteFinder is like [Component.WriteFinder], for a lookup from [WriteLookup].
func (l Lookup[T]) WriteFinder() WriteFinder[T] { return newWriteFinder[T](l.c, l.access, l.write) }

func newWriteFinder[T any](c *component, a *Access, declared bool) WriteFinder[T] {
	c.lendForWriting(a, declared)
	return WriteFinder[T]{finder: newFinder[T](c)}
}

// lendForWriting panics unless a may have a WriteFinder, and counts every value as changed.
func (c *component) lendForWriting(a *Access, declared bool) {
	c.checkWriteAll(a, declared)
	c.mustBeFindable()
	c.markAllWritten()
}

// checkWriteAll panics unless a may write any entity's value through a pointer.
func (c *component) checkWriteAll(a *Access, declared bool) {
	c.check(a)
	c.mustBeWritable(declared)
	c.mustTakePointers()
	if a != nil && a.Parallel() || c.world.enclosingVisit(a) != nil {
		c.failShared()
	}
}

func (c *component) markAllWritten() {
	if len(c.watchers) > 0 {
		for _, t := range c.world.sortedTables {
			for row := 0; t.mask.has(c.id) && row < t.len(); row += chunkRows {
				c.firstColumnIn(t.id).markRow(row, everyWatcher)
			}
		}
	}
	if debug.Enabled {
		c.world.writes.Add(1)
	}
}
