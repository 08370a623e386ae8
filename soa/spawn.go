package soa

import "unsafe"

// A spawnPlan remembers where a list of components leads.
type spawnPlan struct {
	keys   []valueKey
	table  *table
	copies []spawnCopy
	sparse bool
}

type spawnCopy struct {
	column *column
	value  int
	offset uintptr
}

// Spawn makes an entity with the given components. Inside a serial query, it comes
// alive when the query ends.
func (w *World) Spawn(values ...Value) Entity {
	if w.deferring("Spawn") {
		e := w.issue()
		w.deferred.At(0).record(opPlace, e, values)
		return e
	}
	plan := w.planFor(values)
	e := w.issue()
	w.build(e, plan, values)
	return e
}

// build brings e, which has been issued, to life.
func (w *World) build(e Entity, plan *spawnPlan, values []Value) {
	row := w.place(e, plan.table)
	for _, c := range plan.copies {
		c.column.put(c.column.at(row), unsafe.Add(values[c.value].data, c.offset))
	}
	if plan.sparse {
		w.addSparse(values, e)
	}
}

// SpawnBatch makes n entities with the same components and values. The result is a
// view into the world: do not modify it, and copy it to keep it past the next
// structural change.
func (w *World) SpawnBatch(n int, values ...Value) []Entity {
	w.mustBeStill("SpawnBatch")
	mustBeCount("SpawnBatch", n)
	plan := w.planFor(values)
	w.grow(max(0, n-len(w.free)))
	t := plan.table
	lo, hi := t.len(), t.len()+n
	t.resize(hi)
	entities := t.entities[lo:hi:hi]
	w.issueRows(entities, t.id, lo)
	for _, c := range plan.copies {
		c.column.fill(lo, hi, unsafe.Add(values[c.value].data, c.offset))
	}
	t.touch(lo, hi)
	if plan.sparse {
		w.addSparse(values, entities...)
	}
	return entities
}

func (w *World) addSparse(values []Value, entities ...Entity) {
	for _, v := range values {
		if c := w.resolve(v.key); c.set != nil {
			for _, e := range entities {
				c.spread(c.first(&c.set.rows), c.set.insert(e), v.data)
			}
		}
	}
}

func (w *World) planFor(values []Value) *spawnPlan {
	var hash uint32
	for _, v := range values {
		hash = hash*7 + v.key.id + 1
	}
	plan := &w.plans[hash%uint32(len(w.plans))]
	if len(plan.keys) != len(values) || plan.table == nil {
		return w.replan(plan, values)
	}
	for i, key := range plan.keys {
		if key != values[i].key {
			return w.replan(plan, values)
		}
	}
	return plan
}

func (w *World) replan(plan *spawnPlan, values []Value) *spawnPlan {
	*plan = spawnPlan{keys: plan.keys[:0], copies: plan.copies[:0]}
	t := w.tableWith(new(mask), values)
	for i, v := range values {
		c := w.resolve(v.key)
		plan.keys = append(plan.keys, v.key)
		if c.set != nil {
			plan.sparse = true
			continue
		}
		columns := c.home(t.id).siblings(len(c.layouts))
		for j := range columns {
			plan.copies = append(plan.copies, spawnCopy{&columns[j], i, columns[j].offset})
		}
	}
	plan.table = t
	return plan
}

// tableWith returns the table of the archetype base with the values' components.
func (w *World) tableWith(base *mask, values []Value) *table {
	m := *base
	for _, v := range values {
		if c := w.resolve(v.key); c.set == nil {
			m.add(c.id)
		}
	}
	return w.tableFor(&m)
}

// Despawn removes e and its components, and reports whether it was alive. Inside a
// serial query, it takes effect when the query ends.
func (w *World) Despawn(e Entity) bool {
	if w.deferring("Despawn") {
		w.deferred.At(0).Despawn(e)
		return w.Alive(e)
	}
	s := w.find(e)
	if s.table == nowhere {
		return false
	}
	for _, set := range w.sets {
		set.remove(e)
	}
	w.vacate(w.tables[s.table], int(s.row))
	w.release(e)
	return true
}
