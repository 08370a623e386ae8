package soa

import "github.com/skein/skein/internal/grow"

// Snapshot is a copy of a world's state: entities, components, singletons, row
// order, the handles still to be given out, and which changes each query has seen.
// It does not include commands that wait to be applied.
//
// The zero value is empty. Saving into the same Snapshot again reuses its memory.
type Snapshot struct {
	world *World
	registry
	tables   []rows // by table id
	apart    []rows // by component id: sparse sets and singletons
	watchers []int  // by component id: how many queries watched it
}

// Save copies the world into s.
func (w *World) Save(s *Snapshot) {
	w.mustBeStill("Save")
	if s.world != w {
		*s = Snapshot{world: w}
	}
	s.copyFrom(&w.registry)
	s.tables = grow.Resize(s.tables, len(w.tables))
	for id, t := range w.tables {
		s.tables[id].copyFrom(&t.rows)
	}
	s.apart, s.watchers = grow.Resize(s.apart, len(w.components)), grow.Resize(s.watchers, len(w.components))
	for id, c := range w.components {
		s.watchers[id] = len(c.watchers)
		if r := c.apart(); r != nil {
			s.apart[id].copyFrom(r)
		}
	}
}

// Restore takes the world back to s, which must come from its own [World.Save] or
// [World.ReadSnapshot]. Singletons registered since then get their initial values.
func (w *World) Restore(s *Snapshot) {
	w.mustBeStill("Restore")
	if s.world != w {
		panic("soa: Restore of a snapshot that is empty or from another world; carry it over with WriteTo and ReadSnapshot")
	}
	numbered := w.numbered
	w.copyFrom(&s.registry)
	for id, t := range w.tables {
		t.copyFrom(rowsAt(s.tables, id))
	}
	for id, c := range w.components {
		switch saved := rowsAt(s.apart, id); {
		case c.set != nil:
			c.set.replace(saved)
		case c.single != nil && saved.len() > 0:
			c.single.copyFrom(saved)
		case c.single != nil:
			c.spread(c.first(c.single), 0, c.initial)
		case len(c.watchers) > 0 && (id >= len(s.watchers) || s.watchers[id] != len(c.watchers)):
			c.showAll(everyWatcher)
		case len(c.watchers) > 0:
			c.showAll(c.presenters())
		}
	}
	if numbered {
		w.TrackSpawnOrder()
	}
}

var noRows rows

func rowsAt(list []rows, id int) *rows {
	if id < len(list) {
		return &list[id]
	}
	return &noRows
}
