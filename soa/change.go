package soa

import "fmt"

// Add gives e the components, replacing the values of any that it has. It panics if
// e is dead. Inside a serial query, it takes effect when the query ends.
func (w *World) Add(e Entity, values ...Value) {
	if w.busy() {
		w.later("Add").Add(e, values...)
		return
	}
	s := w.find(e)
	if s.table == nowhere {
		panic(fmt.Sprintf("soa: Add to %v, which is dead; check with Alive", e))
	}
	if from := w.tables[s.table]; len(values) > 1 {
		if to := w.tableWith(&from.mask, values); to != from {
			w.move(e, int(s.row), w.detour.plot(from, to))
		}
	}
	for _, v := range values {
		c := w.resolve(v.key)
		first, row := c.attach(e)
		c.spread(first, row, v.data)
	}
}

// attach returns the place for e's value, making one if e lacks the component.
func (c *component) attach(e Entity) (first *column, row int) {
	w := c.world
	s := w.find(e)
	if s.table == nowhere {
		c.fail("cannot be added to %v, which is dead; check with Alive", e)
	}
	if c.set != nil {
		return c.first(&c.set.rows), c.set.insert(e)
	}
	if first = c.home(s.table); first != nil {
		first.markRow(int(s.row), everyWatcher)
		return first, int(s.row)
	}
	r := c.toggle(s.table)
	if r == nil {
		r = c.plotToggle(s.table)
	}
	return c.homes[r.to.id], w.move(e, int(s.row), r)
}

// Remove takes the component from e, and reports whether e was alive and had it.
// Inside a serial query, it takes effect when the query ends.
func (s Schema) Remove(e Entity) bool {
	c := s.c
	w := c.world
	if w.busy() {
		w.later("Remove").Remove(e, s)
		return s.Has(e)
	}
	if c.set != nil {
		return c.set.remove(e)
	}
	at := w.find(e)
	if c.home(at.table) == nil {
		return false
	}
	r := c.toggle(at.table)
	if r == nil {
		r = c.plotToggle(at.table)
	}
	w.move(e, int(at.row), r)
	return true
}

// Remove is [Schema.Remove] for several components.
func (w *World) Remove(e Entity, components ...AnyComponent) {
	for _, c := range components {
		Schema{w.own(c)}.Remove(e)
	}
}

// AddBatch is [World.Add] for each of the entities that is alive.
func (w *World) AddBatch(entities []Entity, values ...Value) {
	for _, e := range w.stable(entities) {
		if w.Alive(e) {
			w.Add(e, values...)
		}
	}
}

// RemoveBatch is [World.Remove] for each of the entities.
func (w *World) RemoveBatch(entities []Entity, components ...AnyComponent) {
	for _, e := range w.stable(entities) {
		w.Remove(e, components...)
	}
}

// DespawnBatch is [World.Despawn] for each of the entities.
func (w *World) DespawnBatch(entities []Entity) {
	for _, e := range w.stable(entities) {
		w.Despawn(e)
	}
}

// stable copies a list that may be a view of the very rows that are about to move.
func (w *World) stable(entities []Entity) []Entity {
	if w.busy() {
		return entities
	}
	w.listed = append(w.listed[:0], entities...)
	return w.listed
}
