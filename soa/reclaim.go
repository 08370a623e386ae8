package soa

import (
	"slices"

	"github.com/skein/skein/internal/grow"
)

// An empty table is kept, since its archetype usually comes back. Once the tables have doubled, the empty ones are
// reclaimed. Which tables exist thus depends on the run's past, and differs after a rollback, so no result may show it.

// spareTables is how many tables a world may gain in any case before it reclaims the empty ones.
const spareTables = 1024

// newTableID returns a free index into w.tables.
func (w *World) newTableID() uint16 {
	if last := len(w.freeTableIDs) - 1; last >= 0 {
		id := w.freeTableIDs[last]
		w.freeTableIDs = w.freeTableIDs[:last]
		return id
	}
	w.tables = append(w.tables, nil)
	return uint16(len(w.tables) - 1)
}

// reclaimTables deletes the tables that have no rows and no reservation, and whatever caches them.
func (w *World) reclaimTables() {
	// A requested sort moves whichever rows its archetypes have by then, and so must still find them.
	sorting := map[*table]bool{}
	for _, s := range w.sorters {
		if s.deferred != nil && s.deferred.plan.pending {
			for _, window := range s.deferred.plan.windows {
				sorting[window.table] = true
			}
		}
	}
	w.sortedTables = slices.DeleteFunc(w.sortedTables, func(t *table) bool {
		unused := t.len() == 0 && t.reserved == 0 && !sorting[t]
		if unused {
			w.forgetTable(t)
		}
		return unused
	})
	w.keptTables = len(w.sortedTables)
	w.tableVersion++

	for _, c := range w.components {
		for id, e := range c.edges {
			if e != nil && (w.tables[e.from.id] == nil || w.tables[e.to.id] == nil) {
				c.edges[id] = nil
			}
		}
	}
	clear(w.plans[:])
	w.scratchEdge = edge{}
}

func (w *World) forgetTable(t *table) {
	for _, c := range t.components {
		c.firstColumns[t.id] = nil
	}
	delete(w.byMask, t.mask)
	w.tables[t.id] = nil
	w.freeTableIDs = append(w.freeTableIDs, t.id)
	t.rows = rows{} // a query keeps the table until it is next used
}

// Shrink gives back the memory that the living entities do not need, as after a mass despawn. What
// [World.Reserve] has made room for stays, and so do 8 bytes for each entity number up to the highest
// that is alive. It is a structural change, but alters no result. Steps allocate again until they are warm.
//
// Observers, and the events of the world's schedule, give back all but the memory of what still waits in them.
func (w *World) Shrink() {
	w.mustBeUnlocked("Shrink")
	w.reclaimTables()
	limit, reserved := 0, 0
	for _, t := range w.sortedTables {
		t.shrink(t.reserved)
		limit = max(limit, indexLimit(t.entities))
		reserved += t.reserved
	}
	for _, set := range w.sparseSets {
		set.shrink(set.reserved)
		set.index = trimmed(set.index, indexLimit(set.entities))
	}
	w.slots = trimmed(w.slots, limit)
	w.spawnNumbers = trimmed(w.spawnNumbers, limit)
	w.freeList = trimmed(w.freeList, len(w.freeList))
	w.runs = trimmed(w.runs, len(w.runs))
	w.freeBlocks = nil
	if reserved > 0 {
		w.reserveHandles()
	}

	for _, c := range w.components {
		if c.storage == InList {
			c.repackLists()
		}
	}
	for _, r := range w.relations {
		r.shrink()
	}
	w.scratchEntities = nil
	w.batch = batch{}
	for _, s := range w.sorters {
		s.plainScratch = nil
		clear(s.typedScratch)
	}
	for _, hook := range w.hooks.Shrink {
		hook()
	}
	w.shrinks++
	w.deferred.shrinkWithWorld()
}

// shrink moves the rows to the least memory that holds them, and the given number.
func (r *rows) shrink(reserved int) {
	if n := max(r.len(), reserved); grow.Capacity(n) < cap(r.entities) {
		r.reallocate(n)
	}
}

// trimmed returns a copy of up to n elements of s, with no room to spare.
func trimmed[T any](s []T, n int) []T {
	kept := make([]T, min(n, len(s)))
	copy(kept, s)
	return kept
}
