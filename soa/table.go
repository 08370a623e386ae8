package soa

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	maxComponents = 1024
	maxArchetypes = math.MaxUint16
)

// mask is a set of components, by id.
type mask [maxComponents / 64]uint64

func (m *mask) has(id int) bool { return m[id/64]>>(id%64)&1 != 0 }
func (m *mask) add(id int)      { m[id/64] |= 1 << (id % 64) }
func (m *mask) remove(id int)   { m[id/64] &^= 1 << (id % 64) }

func (m *mask) contains(other *mask) bool {
	for i := range m {
		if other[i]&^m[i] != 0 {
			return false
		}
	}
	return true
}

func (m *mask) meets(other *mask) bool {
	for i := range m {
		if m[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// A table holds the entities of one archetype. Tables are never deleted.
type table struct {
	rows
	id         uint16
	watched    bool // some query watches one of its components for changes
	promised   int  // rows that Reserve has made room for
	mask       mask
	components []*component // ascending by id
}

// tableFor returns the table of the archetype m, making it if need be.
func (w *World) tableFor(m *mask) *table {
	if t, ok := w.byMask[*m]; ok {
		return t
	}
	if len(w.tables) > maxArchetypes {
		panic(fmt.Sprintf("soa: a world holds at most %d archetypes; make the components that come and go Sparse", maxArchetypes))
	}
	t := &table{id: uint16(len(w.tables)), mask: *m}
	for _, c := range w.components {
		if m.has(c.id) {
			t.components = append(t.components, c)
			t.watched = t.watched || len(c.watchers) > 0
		}
	}
	t.rows = newRows(t.components...)
	next := 0
	for _, c := range t.components {
		c.homes = resized(c.homes, int(t.id)+1)
		c.homes[t.id] = &c.noColumn
		if len(c.layouts) > 0 {
			c.homes[t.id] = &t.columns[next]
			next += len(c.layouts)
		}
	}
	w.tables, w.byMask[*m] = append(w.tables, t), t
	w.ordered = insertTable(w.ordered, t)
	return t
}

// toggled returns the table that differs from t by c alone.
func (w *World) toggled(t *table, c *component) *table {
	if int(t.id) < len(c.toggles) && c.toggles[t.id] != nowhere {
		return w.tables[c.toggles[t.id]]
	}
	m := t.mask
	if m.add(c.id); m == t.mask {
		m.remove(c.id)
	}
	other := w.tableFor(&m)
	c.toggles = resized(c.toggles, max(len(c.toggles), int(t.id)+1))
	c.toggles[t.id] = other.id
	return other
}

// insertTable keeps tables in an order that depends on their components alone.
// The order of their making would differ after a rollback or in a resumed run.
func insertTable(tables []*table, t *table) []*table {
	at, _ := slices.BinarySearchFunc(tables, t, compareTables)
	return slices.Insert(tables, at, t)
}

// compareTables lets presentation components break ties only, so that adding one
// to an archetype leaves the order of entities as it was.
func compareTables(a, b *table) int {
	return cmp.Or(slices.Compare(a.simulated(), b.simulated()), slices.Compare(a.mask[:], b.mask[:]))
}

func (t *table) simulated() (ids []int) {
	for _, c := range t.components {
		if !c.presentation {
			ids = append(ids, c.id)
		}
	}
	return ids
}

// place gives e a new row in t, whose columns the caller must fill.
func (w *World) place(e Entity, t *table) (row int) {
	row = t.push(e)
	w.slots[e.index] = slot{uint32(row), t.id, uint16(e.generation)}
	if t.watched {
		t.touch(row, row+1)
	}
	return row
}

// vacate takes a row out of t. It leaves its entity's slot to the caller, who must
// set it afterwards.
func (w *World) vacate(t *table, row int) {
	moved := t.swapRemove(row)
	w.slots[moved.index].row = uint32(row)
	if t.watched {
		t.touch(row, row+1)
	}
}

// move takes e from its row in from to a new one in to. The caller must fill the
// columns that from lacks.
func (w *World) move(e Entity, from *table, row int, to *table) (newRow int) {
	newRow = to.push(e)
	targets := to.columns
	for i := range from.columns {
		src := &from.columns[i]
		for len(targets) > 0 && targets[0].order < src.order {
			targets = targets[1:]
		}
		if len(targets) > 0 && targets[0].layout == src.layout {
			src.put(targets[0].at(newRow), src.at(row))
			targets = targets[1:]
		}
	}
	w.vacate(from, row)
	w.slots[e.index] = slot{uint32(newRow), to.id, uint16(e.generation)}
	if to.watched {
		to.touch(newRow, newRow+1)
	}
	return newRow
}

// moveAll is like move for every row of from, and returns the first new row.
func (w *World) moveAll(from, to *table) (first int) {
	first = to.len()
	to.resize(first + from.len())
	for i, e := range from.entities {
		to.entities[first+i] = e
		w.slots[e.index] = slot{uint32(first + i), to.id, uint16(e.generation)}
	}
	for _, c := range from.components {
		if home := c.home(to.id); home != nil {
			sources, targets := c.home(from.id).siblings(len(c.layouts)), home.siblings(len(c.layouts))
			for i := range targets {
				targets[i].copyValues(targets[i].at(first), sources[i].data, from.len())
			}
		}
	}
	from.resize(0)
	to.touch(first, to.len())
	return first
}
