package soa

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/skein/skein/internal/grow"
)

// maxArchetypes is bounded by the 16 bits that a slot has for its table.
const maxArchetypes = math.MaxUint16

// A table holds the entities of one archetype. Its list of columns never changes, so pointers to both may be cached
// until an empty table is reclaimed; see reclaim.go.
type table struct {
	rows                    // the columns are those of its components, in turn
	id         uint16       // its index in World.tables
	watched    bool         // some query watches one of its components for changes
	observed   bool         // one of its components is; see observer.go
	reserved   int          // how many rows World.Reserve has made room for
	mask       mask         // the archetype; sparse components are no part of it
	components []*component // those in the mask, ascending by id
	simulated  []int        // their ids, without those for presentation
}

// tableFor returns the table of an archetype, making it if need be.
func (w *World) tableFor(archetype *mask) *table {
	if t, ok := w.byMask[*archetype]; ok {
		return t
	}
	if len(w.sortedTables) >= min(2*w.keptTables+spareTables, maxArchetypes) {
		w.reclaimTables()
	}
	if len(w.sortedTables) == maxArchetypes {
		panic(fmt.Sprintf("soa: a world holds at most %d archetypes; "+
			"make the components that come and go Sparse", maxArchetypes))
	}
	t := &table{id: w.newTableID(), mask: *archetype}
	for _, c := range w.components {
		if !archetype.has(c.id) {
			continue
		}
		t.components = append(t.components, c)
		t.watched = t.watched || len(c.watchers) > 0
		t.observed = t.observed || c.observed
		if !c.presentation {
			t.simulated = append(t.simulated, c.id)
		}
	}
	t.rows = newRows(t.components...)
	t.indexColumns()

	w.tables[t.id] = t
	w.tableVersion++
	w.byMask[*archetype] = t
	at, _ := slices.BinarySearchFunc(w.sortedTables, t, compareTables)
	w.sortedTables = slices.Insert(w.sortedTables, at, t)
	return t
}

// tableWith returns the table of the archetype base with the values' components added.
func (w *World) tableWith(base *mask, values []Value) *table {
	archetype := *base
	for _, v := range values {
		if c := w.componentByKey(v.key); c.sparse == nil {
			archetype.add(c.id)
		}
	}
	return w.tableFor(&archetype)
}

// indexColumns tells each component of a new table where its columns are.
func (t *table) indexColumns() {
	next := 0
	for _, c := range t.components {
		first := &c.placeholder
		if len(c.layouts) > 0 {
			first = &t.columns[next]
			next += len(c.layouts)
		}
		c.firstColumns = grow.Resize(c.firstColumns, max(len(c.firstColumns), int(t.id)+1))
		c.firstColumns[t.id] = first
		if c.storage == InWhole {
			c.wholeColumns = c.firstColumns
		}
	}
}

// compareTables gives the order in which queries, hashes and files go through tables. It depends on their components
// alone, since the order of their creation would differ after a rollback or in a resumed run.
//
// Presentation components only break ties, so that adding one to an archetype leaves the order of entities as it was.
func compareTables(a, b *table) int {
	return cmp.Or(
		slices.Compare(a.simulated, b.simulated),
		slices.Compare(a.mask[:], b.mask[:]),
	)
}
