package soa

import (
	"unsafe"

	"github.com/skein/skein/internal/grow"
)

// Despawn despawns every matching entity, a table at a time.
func (q *Query) Despawn() {
	w := q.beginBulk("Query.Despawn")
	if q.filtersRows() {
		w.DespawnBatch(q.list())
		return
	}
	for _, t := range q.tables {
		for _, set := range w.sets {
			for i := 0; i < t.len() && set.len() > 0; i++ {
				set.remove(t.entities[i])
			}
		}
		// Last first, so that the next batch gets its slots in ascending order.
		w.free = grow.Reserve(w.free, len(w.free)+t.len())
		for i := t.len() - 1; i >= 0; i-- {
			w.release(t.entities[i])
		}
		t.resize(0)
	}
}

// Add is [World.Add] for every matching entity, a table at a time.
func (q *Query) Add(values ...Value) {
	w := q.beginBulk("Query.Add")
	if q.filtersRows() {
		w.AddBatch(q.list(), values...)
		return
	}
	for _, from := range q.tables {
		if from.len() == 0 {
			continue
		}
		w.addSparse(values, from.entities...)
		to, first := w.tableWith(&from.mask, values), 0
		if to != from {
			first = w.moveAll(from, to)
		}
		for _, v := range values {
			if c := w.resolve(v.key); c.set == nil {
				c.fillRows(to, first, v.data)
			}
		}
	}
}

// fillRows stores the value at src in t's rows from first on.
func (c *component) fillRows(t *table, first int, src unsafe.Pointer) {
	columns := c.home(t.id).siblings(len(c.layouts))
	for i := range columns {
		columns[i].fill(first, t.len(), unsafe.Add(src, columns[i].offset))
	}
	c.touch(t, first, t.len())
}

// Remove is [World.Remove] for every matching entity, a table at a time.
func (q *Query) Remove(components ...AnyComponent) {
	w := q.beginBulk("Query.Remove")
	if q.filtersRows() {
		w.RemoveBatch(q.list(), components...)
		return
	}
	for _, from := range q.tables {
		m := from.mask
		for _, each := range components {
			c := w.own(each)
			m.remove(c.id)
			for i := 0; c.set != nil && i < from.len(); i++ {
				c.set.remove(from.entities[i])
			}
		}
		if m != from.mask && from.len() > 0 {
			w.moveAll(from, w.tableFor(&m))
		}
	}
}

func (q *Query) beginBulk(operation string) *World {
	w := q.refresh()
	w.mustBeStill(operation)
	return w
}

// filtersRows reports whether only part of a matching table may match.
func (q *Query) filtersRows() bool { return q.filtersSparse() || len(q.watches) > 0 }

func (q *Query) list() []Entity {
	w := q.access.world
	w.listed = q.AppendEntities(w.listed[:0])
	return w.listed
}
