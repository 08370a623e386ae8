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
	if w.busy() {
		later, e := w.later("Spawn"), w.issue()
		later.record(opPlace, e, values)
		return e
	}
	plan := w.lastPlan
	if !plan.fits(values) {
		plan = w.planFor(values)
	}
	var e Entity
	if n := len(w.slots); len(w.free) == 0 && n < cap(w.slots) && n <= MaxEntities && !w.numbered {
		e.index, w.slots = uint32(n), w.slots[:n+1] // the common case of issue, without the call
	} else {
		e = w.issue()
	}
	w.build(e, plan, values)
	return e
}

// build brings e, which has been issued, to life.
func (w *World) build(e Entity, plan *spawnPlan, values []Value) {
	t := plan.table
	t.reserve(t.len() + 1)
	row := t.pushReserved(e)
	w.slots[e.index] = slot{uint32(row), t.id, uint16(e.generation)}
	for _, each := range plan.copies {
		if c, src := each.column, unsafe.Add(values[each.value].data, each.offset); c.words {
			c.putWords(c.at(row), src)
		} else {
			c.copyValues(c.at(row), src, 1)
		}
	}
	if t.watched {
		t.touch(row, row+1)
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

func (p *spawnPlan) fits(values []Value) bool {
	if len(p.keys) != len(values) {
		return false
	}
	for i, key := range p.keys {
		if key != values[i].key {
			return false
		}
	}
	return p.table != nil
}

func (w *World) planFor(values []Value) *spawnPlan {
	var hash uint32
	for _, v := range values {
		hash = hash*7 + uint32(v.key) + 1
	}
	if w.lastPlan = &w.plans[hash%uint32(len(w.plans))]; w.lastPlan.fits(values) {
		return w.lastPlan
	}
	return w.replan(w.lastPlan, values)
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
	if w.busy() {
		w.later("Despawn").Despawn(e)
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
