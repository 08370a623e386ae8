package soa

// Structural changes to many entities come in two forms. The methods of Query work a table at a time, with one copy
// for each column. The batch methods of World take any list, and work an entity at a time; a query falls back on them
// if only some rows of a table may match.

import "github.com/skein/skein/internal/grow"

// Despawn despawns every matching entity, a table at a time.
func (q *Query) Despawn() {
	w := q.beginBulk("Query.Despawn")
	if q.filtersRows() {
		w.DespawnBatch(q.listEntities())
		return
	}
	for _, t := range q.tables {
		for _, set := range w.sparseSets {
			for i := 0; i < t.len() && set.len() > 0; i++ {
				set.remove(t.entities[i])
			}
		}
		for row := 0; (t.observed || w.observesDeaths.Load()) && row < t.len(); row++ {
			w.noteDespawn(t.entities[row], t, row)
		}
		// The free list is a stack, so freeing the last row first gives the next batch its slots in the same order.
		w.freeList = grow.Reserve(w.freeList, len(w.freeList)+t.len())
		for i := t.len() - 1; i >= 0; i-- {
			w.freeEntity(t.entities[i])
		}
		t.resize(0)
	}
	w.settle()
}

// Add is [World.Add] for every matching entity, a table at a time.
func (q *Query) Add(values ...Value) {
	w := q.beginBulk("Query.Add")
	if q.filtersRows() {
		w.AddBatch(q.listEntities(), values...)
		return
	}
	w.withStagedLists(values, func() { w.addToTables(q.tables, values) })
}

func (w *World) addToTables(tables []*table, values []Value) {
	for _, from := range tables {
		if from.len() == 0 {
			continue
		}
		w.addSparse(values, from.entities...)
		to := w.tableWith(&from.mask, values)
		firstRow := 0
		if to != from {
			firstRow = w.moveAllRows(from, to)
		}
		for _, v := range values {
			if c := w.componentByKey(v.key); c.sparse == nil {
				c.fillRows(to, firstRow, c.sourceOf(v))
			}
		}
	}
}

// fillRows stores the value at src in t's rows from firstRow on.
func (c *component) fillRows(t *table, firstRow int, src address) {
	columns := c.columns(c.firstColumnIn(t.id))
	for i := range columns {
		columns[i].storeRows(firstRow, t.len(), partOf(src, columns[i].offset))
	}
	c.markChanged(t, firstRow, t.len())
	if c.relation != nil {
		c.relation.noteFetch()
	}
}

// Remove is [World.Remove] for every matching entity, a table at a time.
func (q *Query) Remove(components ...AnyComponent) {
	w := q.beginBulk("Query.Remove")
	if q.filtersRows() {
		w.RemoveBatch(q.listEntities(), components...)
		return
	}
	for _, from := range q.tables {
		archetype := from.mask
		for _, handle := range components {
			c := w.componentOf(handle)
			if c.sparse == nil {
				archetype.remove(c.id)
				continue
			}
			for _, e := range from.entities {
				c.sparse.remove(e)
			}
		}
		if archetype != from.mask && from.len() > 0 {
			w.moveAllRows(from, w.tableFor(&archetype))
		}
	}
}

// beginBulk brings q's tables up to date, checks that their rows may move, and returns the world.
func (q *Query) beginBulk(operation string) *World {
	w := q.refresh()
	w.mustBeUnlocked(operation)
	return w
}

// listEntities returns the matching entities, in the world's scratch list.
func (q *Query) listEntities() []Entity {
	w := q.access.world
	w.scratchEntities = q.AppendEntities(w.scratchEntities[:0])
	return w.scratchEntities
}

// AddBatch is [World.Add] for each of the entities that is alive.
func (w *World) AddBatch(entities []Entity, values ...Value) {
	if w.locked() {
		for _, e := range entities {
			if w.Alive(e) {
				w.Add(e, values...)
			}
		}
		return
	}
	w.withStagedLists(values, func() {
		for _, e := range w.stableList(entities) {
			if w.Alive(e) {
				w.change(e, nil, values)
			}
		}
	})
}

// RemoveBatch is [World.Remove] for each of the entities.
func (w *World) RemoveBatch(entities []Entity, components ...AnyComponent) {
	for _, e := range w.stableList(entities) {
		w.Remove(e, components...)
	}
}

// DespawnBatch is [World.Despawn] for each of the entities.
func (w *World) DespawnBatch(entities []Entity) {
	if w.locked() {
		for _, e := range entities {
			w.Despawn(e)
		}
		return
	}
	for _, e := range w.stableList(entities) {
		w.despawn(e)
	}
	w.settle()
}

// stableList returns the entities in a list that moving rows leaves alone. The caller's own may be a view of a table,
// as the result of SpawnBatch is.
func (w *World) stableList(entities []Entity) []Entity {
	if w.locked() {
		return entities // the changes will be deferred, so no row moves
	}
	w.scratchEntities = append(w.scratchEntities[:0], entities...)
	return w.scratchEntities
}
