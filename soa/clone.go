package soa

import "fmt"

// Clone makes an entity with a copy of each of e's components, and then adds the values to it. It panics if e is
// dead. Inside a serial query, the copy is made when the query ends.
func (w *World) Clone(e Entity, values ...Value) Entity {
	if !w.Alive(e) {
		panic(fmt.Sprintf("soa: Clone of %v, which is dead; check with Alive", e))
	}
	if w.locked() {
		deferred := w.deferredBuffer("Clone")
		clone := w.newEntity()
		deferred.record(command{op: opClone, entity: clone, original: e}, nil, values)
		return clone
	}
	clone := w.newEntity()
	w.placeClone(clone, e)
	w.change(clone, nil, values)
	return clone
}

// placeClone brings an allocated entity to life as a copy of a living one.
func (w *World) placeClone(clone, original Entity) {
	s := w.slotOf(original)
	t := w.tables[s.table]
	t.reserve(t.len() + 1)
	row := t.appendEntity(clone)
	w.setSlot(clone, t.id, row)
	t.copyRow(row, int(s.row))
	t.markChanged(row, row+1)
	if t.observed {
		noteMove(clone, w.tables[noTable], 0, t)
	}
	for _, set := range w.sparseSets {
		if from := set.row(original.index); from >= 0 {
			set.copyRow(set.insert(clone), from)
		}
	}
}

// copyRow stores a copy of one row's values in another.
func (r *rows) copyRow(to, from int) {
	for i := range r.columns {
		c := &r.columns[i]
		c.storeValue(to, c.at(from))
	}
}
