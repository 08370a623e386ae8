package soa

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/skein/skein/internal/grow"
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
		c.homes = grow.Resize(c.homes, int(t.id)+1)
		c.homes[t.id] = &c.noColumn
		if len(c.layouts) > 0 {
			c.homes[t.id] = &t.columns[next]
			next += len(c.layouts)
		}
		if c.storage == InWhole {
			c.wholes = c.homes
		}
	}
	w.tables, w.byMask[*m] = append(w.tables, t), t
	w.ordered = insertTable(w.ordered, t)
	return t
}

// toggle returns the route that adds c to a table's rows or removes it, if that is known.
func (c *component) toggle(table uint16) *route {
	if int(table) < len(c.toggles) {
		return c.toggles[table]
	}
	return nil
}

func (c *component) plotToggle(table uint16) *route {
	from := c.world.tables[table]
	m := from.mask
	if m.add(c.id); m == from.mask {
		m.remove(c.id)
	}
	c.toggles = grow.Resize(c.toggles, max(len(c.toggles), int(table)+1))
	c.toggles[table] = new(route).plot(from, c.world.tableFor(&m))
	return c.toggles[table]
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

// vacate takes a row out of t. It leaves its entity's slot to the caller, who must
// set it afterwards.
func (w *World) vacate(t *table, row int) {
	last, columns := t.len()-1, t.columns
	for i := range columns {
		if c := &columns[i]; c.small {
			c.putSmall(c.at(row), c.at(last))
		} else {
			c.pull(row, last)
		}
	}
	w.slots[t.dropEntity(row).index].row = uint32(row)
	if t.watched {
		t.touch(row, row+1)
	}
}

// A route says how rows move from one table to another.
type route struct {
	from, to *table
	legs     []leg // one for each column of from
}

type leg struct{ from, to *column } // to is nil if the column is left behind

// plot makes r the route between two tables, reusing its memory.
func (r *route) plot(from, to *table) *route {
	r.from, r.to, r.legs = from, to, r.legs[:0]
	for _, c := range from.components {
		sources := c.home(from.id).siblings(len(c.layouts))
		for i := range sources {
			l := leg{from: &sources[i]}
			if first := c.home(to.id); first != nil {
				l.to = &first.siblings(len(sources))[i]
			}
			r.legs = append(r.legs, l)
		}
	}
	return r
}

// move takes e from its row to a new one at the end of a route. The caller must fill the
// columns that it gains.
func (w *World) move(e Entity, row int, r *route) (newRow int) {
	from, to := r.from, r.to
	to.reserve(to.len() + 1)
	newRow, last := to.pushReserved(e), from.len()-1
	for _, l := range r.legs {
		c := l.from
		if !c.small {
			l.carry(row, newRow, last)
			continue
		}
		hole := c.at(row)
		if l.to != nil {
			c.putSmall(l.to.at(newRow), hole)
		}
		c.putSmall(hole, c.at(last))
	}
	w.slots[from.dropEntity(row).index].row = uint32(row)
	w.slots[e.index] = slot{uint32(newRow), to.id, uint16(e.generation)}
	if from.watched || to.watched {
		from.touch(row, row+1)
		to.touch(newRow, newRow+1)
	}
	return newRow
}

func (l leg) carry(row, newRow, last int) {
	if l.to != nil {
		l.to.copyValues(l.to.at(newRow), l.from.at(row), 1)
	}
	l.from.pull(row, last)
}

// moveAll is like move for every row of from, and returns the first new row.
func (w *World) moveAll(from, to *table) (first int) {
	first = to.len()
	to.resize(first + from.len())
	for i, e := range from.entities {
		to.entities[first+i] = e
		w.slots[e.index] = slot{uint32(first + i), to.id, uint16(e.generation)}
	}
	for _, l := range w.detour.plot(from, to).legs {
		if l.to != nil {
			l.to.copyValues(l.to.at(first), l.from.data, from.len())
		}
	}
	from.resize(0)
	to.touch(first, to.len())
	return first
}
