package soa

// This file decides whether adding or removing a component moves an entity's row, and along which edge.
// The move itself is in move.go.

import "fmt"

// Add gives e the component, or replaces its value. It is [World.Add] for one value.
func (c Component[T, V]) Add(e Entity, value T) {
	w := c.c.world
	set := c.c.sparse
	switch {
	case w.locked():
		c.addThroughWorld(e, value)
	case set != nil && len(set.columns) > 0 && set.canAppend(e) && w.Alive(e):
		// A fast path: what the next case does for a sparse component, without its call.
		row := set.append(e)
		*element[T](set.columns[0].data, row) = value
	case c.c.inPlace:
		first, row := c.c.findOrAdd(e)
		*element[T](first.data, row) = value
	case c.c.pool != nil && !c.Has(e):
		c.addThroughWorld(e, value) // which stages the list before e's row moves
	default:
		first, row := c.c.findOrAdd(e)
		store(c.c, first, row, value)
	}
}

// addThroughWorld takes the address of its own copy of the value, so that Add can keep the value in registers.
//
//go:noinline
func (c Component[T, V]) addThroughWorld(e Entity, value T) { c.c.world.Add(e, c.With(value)) }

// Add gives e the components, replacing the values of any that it has. It panics if
// e is dead. Inside a serial query, it takes effect when the query ends.
func (w *World) Add(e Entity, values ...Value) { w.exchange("Add", e, nil, values) }

// Exchange takes some components from e and gives it others, in one move of its row. One that is in both lists
// keeps its place, and gets the new value. In other ways it is like [World.Add].
func (w *World) Exchange(e Entity, remove []AnyComponent, add ...Value) {
	w.exchange("Exchange", e, remove, add)
}

func (w *World) exchange(operation string, e Entity, remove []AnyComponent, add []Value) {
	if w.locked() {
		w.deferredBuffer(operation).Exchange(e, remove, add...)
		return
	}
	if !w.Alive(e) {
		panic(fmt.Sprintf("soa: %s to %v, which is dead; check with Alive", operation, e))
	}
	w.scratchRemovals = w.scratchRemovals[:0]
	for _, handle := range remove {
		w.scratchRemovals = append(w.scratchRemovals, w.componentOf(handle))
	}
	if w.hasList(add) {
		w.withStagedLists(add, func() { w.change(e, w.scratchRemovals, add) })
		return
	}
	w.change(e, w.scratchRemovals, add)
}

// change is Exchange for a living entity in an unlocked world. The caller stages any list that it could overwrite.
func (w *World) change(e Entity, removals []*component, values []Value) {
	switch {
	case len(removals) == 1 && len(values) == 0:
		Schema{c: removals[0]}.Remove(e)
	case len(removals)+len(values) > 1:
		// One move to the final archetype is cheaper than one for each component, and makes no tables on the way.
		s := w.slotOf(e)
		from := w.tables[s.table]
		archetype := from.mask
		for _, c := range removals {
			archetype.remove(c.id)
		}
		if to := w.tableWith(&archetype, values); to != from {
			w.scratchEdge.connect(from, to)
			w.moveRow(e, int(s.row), &w.scratchEdge)
		}
		removeSparse(e, removals, values)
	}
	for _, v := range values {
		c := w.componentByKey(v.key)
		first, row := c.findOrAdd(e)
		c.writeRow(first, row, c.sourceOf(v))
	}
}

// removeSparse takes from e those of the components that are sparse, and that it is not about to get a value of.
func removeSparse(e Entity, removals []*component, values []Value) {
	for _, c := range removals {
		replaced := false
		for _, v := range values {
			replaced = replaced || v.key == c.key
		}
		if c.sparse != nil && !replaced {
			c.sparse.remove(e)
		}
	}
}

// findOrAdd returns the place for e's value, which the caller must fill. If e lacks the component, it makes that place
// in the sparse set, or by moving e to the archetype that has it.
func (c *component) findOrAdd(e Entity) (first *column, row int) {
	w := c.world
	s := w.slotOf(e)
	if s.table == noTable {
		c.fail("cannot be added to %v, which is dead; check with Alive", e)
	}
	if c.sparse != nil {
		return c.firstColumnOf(&c.sparse.rows), c.sparse.insert(e)
	}
	first = c.firstColumnIn(s.table)
	if first != nil {
		first.markRow(int(s.row), everyWatcher)
		c.noteSet(e)
		return first, int(s.row)
	}
	path := c.cachedEdge(s.table)
	if path == nil {
		path = c.makeEdge(s.table)
	}
	row = w.moveRow(e, int(s.row), path)
	return c.firstColumns[path.to.id], row
}

// Remove takes the component that s describes from e, and reports whether e was alive and had it.
// Inside a serial query, it takes effect when the query ends.
func (s Schema) Remove(e Entity) bool {
	c := s.c
	w := c.world
	if w.locked() {
		w.deferredBuffer("Remove").Remove(e, s)
		return s.Has(e)
	}
	if c.sparse != nil {
		return c.sparse.remove(e)
	}
	at := w.slotOf(e)
	if c.firstColumnIn(at.table) == nil {
		return false
	}
	path := c.cachedEdge(at.table)
	if path == nil {
		path = c.makeEdge(at.table)
	}
	w.moveRow(e, int(at.row), path)
	return true
}

// Remove is [Schema.Remove] for several components.
func (w *World) Remove(e Entity, components ...AnyComponent) {
	for _, handle := range components {
		Schema{c: w.componentOf(handle)}.Remove(e)
	}
}
