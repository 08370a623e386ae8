package soa

// Pointers reaches a [Whole] component in the rows of a query, for a loop that goes entity by entity.
// Its checks are made once, at set-up, so that [Pointers.At] is inlined.
type Pointers[T any] struct {
	query *Query
	c     *component
}

// NewPointers returns the pointers of a column from [Read] or [Write]. With the first, do not write through them.
// With the second, every chunk that the query visits counts as changed.
func NewPointers[T any](col Column[T, []T]) Pointers[T] {
	q, c := col.query, col.c
	c.world.mustBeUnlocked("NewPointers")
	if !q.required.has(c.id) || len(c.layouts) == 0 {
		c.fail("has no Pointers, since it is optional or empty; use Get and Set")
	}
	if col.write {
		c.mustTakePointers()
		c.pointers = true
	}
	q.pointed = append(q.pointed, pointedColumn{c: c, write: col.write})
	return Pointers[T]{query: q, c: c}
}

// A pointedColumn is a component that a query has Pointers for.
type pointedColumn struct {
	c     *component
	write bool
}

// fetchPointed does for the chunk of t that holds a row what [Column.In] would, for each of q's Pointers.
func (q *Query) fetchPointed(t *table, row int, nested bool) {
	for _, p := range q.pointed {
		if nested {
			p.c.checkNested(q, t, p.write)
		}
		if p.write && len(p.c.watchers) > 0 {
			p.c.firstColumnIn(t.id).markRow(row, ^q.ownBits(p.c))
		}
	}
}

// A foreignRow is the value of a panic, for the same reason as a badRow.
type foreignRow struct{ c *component }

func (f foreignRow) Error() string { return f.c.message(wrongQuery) }

// Pointer returns the address of e's value, to change it in place, or nil if e is dead or lacks the component.
// That must be [Whole] or [Sparse]. The value counts as changed, and the address is valid until the next
// structural change.
func (c Component[T, V]) Pointer(e Entity) *T {
	if c.c.world.activity.Load() < parallelQuery {
		if first, row := c.c.locateWhole(e); first != nil && c.c.unnoticed {
			return element[T](first.data, row)
		}
	}
	return pointerTo[T](c.c.pointer(nil, true, e))
}

// Pointer is like [Component.Pointer], for a lookup from [WriteLookup]. It may be called wherever [Lookup.Set] may, and
// otherwise panics.
func (l Lookup[T]) Pointer(e Entity) *T {
	if l.write && l.access.running.Load() && !l.access.Parallel() {
		if first, row := l.c.locateWhole(e); first != nil && l.c.unnoticed {
			return element[T](first.data, row)
		}
	}
	return pointerTo[T](l.c.pointer(l.access, l.write, e))
}

// pointer is Pointer for every case.
func (c *component) pointer(a *Access, declared bool, e Entity) address {
	c.checkWrite(a, declared, e)
	c.mustTakePointers()
	if first, _ := c.locate(e); first == nil {
		return nil
	}
	first, row := c.locateForWrite(e)
	return first.at(row)
}

func (c *component) mustTakePointers() {
	switch {
	case !c.inPlace:
		c.fail("has no value to point to, since it is Split or a List; use Get and Set")
	case c.relation != nil:
		c.fail("is a link, whose relation would not see a write through a pointer; use Set")
	}
}
