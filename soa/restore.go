package soa

import (
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
)

// Restore takes the world back to s, which must come from its own [World.Save] or
// [World.ReadSnapshot]. Singletons registered since then get their initial values.
func (w *World) Restore(s *Snapshot) { w.RestoreOn(nil, s) }

// RestoreOn does the same as [World.Restore], in parallel on a worker's pool. The worker is that of the calling job;
// with nil, all the work is done on the calling goroutine.
func (w *World) RestoreOn(worker *jobs.Worker, s *Snapshot) {
	w.mustBeUnlocked("Restore")
	if s.world != w {
		panic("soa: Restore of a snapshot that is empty or from another world; " +
			"carry it over with WriteTo and ReadSnapshot")
	}
	trackedSpawnOrder := w.tracksSpawnOrder
	w.copyAllocator(&s.allocator)
	w.tracksSpawnOrder = s.tracksSpawnOrder
	w.spawnCount = s.spawnCount
	w.forgetChanges()

	// A rollback leaves most entities in their rows. Only the chunks that differ have their slots cleared and set.
	c := &w.copier
	c.begin(w, s)
	defer c.end()
	c.listPresentRows()
	worker.For(len(c.chunks), c.unindex)
	c.shapeTables()
	c.shapeOtherRows()
	worker.For(len(c.chunks), c.restore)

	for _, component := range w.components {
		if len(component.watchers) > 0 {
			component.markAllChanged(s.staleWatchers(component))
		}
	}
	if trackedSpawnOrder {
		w.TrackSpawnOrder() // the snapshot may be from before it was asked for
	}
}

// listPresentRows lists the jobs for the tables and sparse sets that the world has.
func (c *copier) listPresentRows() {
	w := c.world
	c.sources = grow.Resize(c.sources[:0], len(w.tables))
	for _, saved := range c.snapshot.tables {
		if t := w.byMask[saved.mask]; t != nil {
			c.sources[t.id] = saved
		}
	}
	for _, t := range w.sortedTables {
		job := chunkCopy{live: &t.rows, saved: &noRows, archetype: c.sources[t.id], table: t}
		if job.archetype != nil {
			job.saved = &job.archetype.rows
		}
		c.addChunks(job, max(t.len(), job.saved.len()))
	}
	for _, set := range w.sparseSets {
		saved := c.snapshot.rowsOf(set.owner)
		c.addChunks(chunkCopy{live: &set.rows, saved: saved, set: set}, max(set.len(), saved.len()))
	}
}

func (c *copier) unindexChunks(_ *jobs.Worker, first, end int) {
	for i := first; i < end; i++ {
		job := &c.chunks[i]
		entities := job.live.chunkEntities(job.lo)
		job.intact = string(bytesOf(entities)) == string(bytesOf(job.saved.chunkEntities(job.lo)))
		switch {
		case job.intact:
		case job.set != nil:
			job.set.unindex(entities)
		default:
			c.world.clearSlots(entities)
		}
	}
}

// shapeTables gives each table its saved length, and makes those that the world lacks.
func (c *copier) shapeTables() {
	w := c.world
	for _, t := range w.sortedTables {
		if saved := c.sources[t.id]; saved != nil {
			t.shapeLike(&saved.rows)
		} else {
			t.resize(0)
		}
	}
	limit := 0
	for _, saved := range c.snapshot.tables {
		if w.byMask[saved.mask] == nil {
			t := w.tableFor(&saved.mask)
			t.shapeLike(&saved.rows)
			c.addChunks(chunkCopy{live: &t.rows, saved: &saved.rows, archetype: saved, table: t}, t.len())
		}
		if len(w.slots) < w.issued {
			limit = max(limit, indexLimit(saved.entities))
		}
	}
	w.growSlots(limit)
}

// shapeOtherRows is like shapeTables for sparse sets and singletons.
func (c *copier) shapeOtherRows() {
	for _, component := range c.world.components {
		saved := c.snapshot.rowsOf(component)
		switch {
		case component.sparse != nil:
			component.sparse.shapeLike(saved)
			if len(component.sparse.index) < c.world.issued {
				component.sparse.growIndex(indexLimit(saved.entities))
			}
		case component.singleton == nil:
		case saved.len() > 0:
			component.singleton.copyColumns(saved, 0, 1)
		default:
			component.writeInitial(component.singleton)
		}
	}
}

func (c *copier) restoreChunks(_ *jobs.Worker, first, end int) {
	w := c.world
	for _, job := range c.chunks[first:end] {
		entities := job.saved.chunkEntities(job.lo)
		if len(entities) == 0 {
			continue
		}
		job.live.copyColumns(job.saved, job.lo, job.lo+len(entities))
		if job.table != nil && w.tracksSpawnOrder {
			for i, e := range entities {
				w.spawnNumbers[e.index] = job.archetype.spawnNumbers[job.lo+i]
			}
		}
		if job.intact {
			continue
		}
		copy(job.live.entities[job.lo:], entities)
		for i, e := range entities {
			if job.set != nil {
				job.set.setRow(e, job.lo+i)
			} else {
				w.setSlot(e, job.table.id, job.lo+i)
			}
		}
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

// rowsOf returns the rows of a sparse component or a singleton, of which there are none if it is newer than s.
func (s *Snapshot) rowsOf(c *component) *rows {
	if c.id < len(s.nonTableRows) {
		return &s.nonTableRows[c.id]
	}
	return &noRows
}
