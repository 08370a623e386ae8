package soa

import "github.com/skein/skein/internal/grow"

// Snapshot is a copy of a world's state: entities, components, singletons, row
// order, the handles still to be given out, and which changes each query has seen.
// It does not include commands that wait to be applied.
//
// The zero value is empty. Saving into the same Snapshot again reuses its memory.
type Snapshot struct {
	// The world may gain tables and components afterwards, so the lists can be shorter than its own.
	world         *World // whose ids and layouts the rest uses; nil if the snapshot is empty
	slotMap              // where each entity lived
	tables        []rows // by table id
	nonTableRows  []rows // by component id: the rows of a sparse set or a singleton
	watcherCounts []int  // by component id: how many queries watched it
}

// Save copies the world into s.
func (w *World) Save(s *Snapshot) {
	w.mustBeUnlocked("Save")
	if s.world != w {
		*s = Snapshot{world: w}
	}
	s.copySlotsFrom(&w.slotMap)
	s.tables = grow.Resize(s.tables, len(w.tables))
	for id, t := range w.tables {
		s.tables[id].copyFrom(&t.rows)
	}
	s.nonTableRows = grow.Resize(s.nonTableRows, len(w.components))
	s.watcherCounts = grow.Resize(s.watcherCounts, len(w.components))
	for id, c := range w.components {
		s.watcherCounts[id] = len(c.watchers)
		if r := c.nonTableRows(); r != nil {
			s.nonTableRows[id].copyFrom(r)
		}
	}
}

// Restore takes the world back to s, which must come from its own [World.Save] or
// [World.ReadSnapshot]. Singletons registered since then get their initial values.
func (w *World) Restore(s *Snapshot) {
	w.mustBeUnlocked("Restore")
	if s.world != w {
		panic("soa: Restore of a snapshot that is empty or from another world; " +
			"carry it over with WriteTo and ReadSnapshot")
	}
	trackedSpawnOrder := w.tracksSpawnOrder
	w.copySlotsFrom(&s.slotMap)
	for id, t := range w.tables {
		t.copyFrom(rowsAt(s.tables, id))
	}
	for id, c := range w.components {
		saved := rowsAt(s.nonTableRows, id)
		switch {
		case c.sparse != nil:
			c.sparse.replace(saved)
		case c.singleton != nil && saved.len() > 0:
			c.singleton.copyFrom(saved)
		case c.singleton != nil:
			c.writeInitial(c.singleton)
		case len(c.watchers) > 0:
			c.markAllChanged(s.staleWatchers(c))
		}
	}
	if trackedSpawnOrder {
		w.TrackSpawnOrder() // the snapshot may be from before it was asked for
	}
}

// staleWatchers returns the bits of those watchers of c that must see every chunk again after a Restore. The others
// carry on from the dirty bits in the snapshot.
func (s *Snapshot) staleWatchers(c *component) uint64 {
	if c.id >= len(s.watcherCounts) || s.watcherCounts[c.id] != len(c.watchers) {
		return everyWatcher // the saved bits are those of another set of queries
	}
	return c.presenterBits()
}

// noRows is never written.
var noRows rows

// rowsAt returns list[id], or no rows if the snapshot is older than that table or component.
func rowsAt(list []rows, id int) *rows {
	if id < len(list) {
		return &list[id]
	}
	return &noRows
}
