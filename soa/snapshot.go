package soa

import (
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
)

// Snapshot is a copy of a world's state: entities, components, singletons, row
// order, the handles still to be given out, and which changes each query has seen.
// It does not include commands that wait to be applied. Its size follows what is alive.
//
// The zero value is empty. Saving into the same Snapshot again reuses its memory.
type Snapshot struct {
	world *World // whose components and layouts the rest uses; nil if the snapshot is empty
	allocator
	tracksSpawnOrder bool
	spawnCount       uint64

	tables   []*savedTable // those that had rows, in the order of World.sortedTables
	reusable []*savedTable // by the id that the table had, with those that are empty now

	// The world may gain components afterwards, so these can be shorter than its list.
	nonTableRows  []rows      // by component id: the rows of a sparse set or a singleton
	watcherCounts []int       // by component id: how many queries watched it
	pools         []*listPool // by component id: the memory of its lists
}

// A savedTable names its archetype by the mask, as the world may reclaim the table and give its id to another.
type savedTable struct {
	rows
	mask         mask
	components   []*component
	spawnNumbers []uint64 // by row, if the world tracks them
}

// A chunkCopy is one job of saving or restoring: the chunk that starts at a row, of a table or of other rows.
type chunkCopy struct {
	live, saved *rows
	lo          int
	archetype   *savedTable // that saved belongs to, if any
	table       *table      // that live belongs to, if any
	set         *sparseSet  // likewise
	intact      bool        // the chunk has the same entities in both, so whatever finds their rows is right
}

// A copier saves and restores a world, a chunk to a job.
type copier struct {
	world    *World
	snapshot *Snapshot
	chunks   []chunkCopy
	sources  []*savedTable // during a restore, by table id: where its rows come from, or nil

	// These are bound once, so that a rollback allocates nothing.
	save, unindex, restore func(w *jobs.Worker, lo, hi int)
}

func (c *copier) begin(w *World, s *Snapshot) {
	if c.world == nil {
		c.world = w
		c.save, c.unindex, c.restore = c.saveChunks, c.unindexChunks, c.restoreChunks
	}
	c.snapshot = s
}

// end lets go of the snapshot.
func (c *copier) end() {
	clear(c.chunks)
	clear(c.sources)
	c.chunks = c.chunks[:0]
	c.snapshot = nil
}

// addChunks lists a job like the given one for each chunk of that many rows.
func (c *copier) addChunks(job chunkCopy, rows int) {
	for job.lo = 0; job.lo < rows; job.lo += chunkRows {
		c.chunks = append(c.chunks, job)
	}
}

// Save copies the world into s.
func (w *World) Save(s *Snapshot) { w.SaveOn(nil, s) }

// SaveOn does the same as [World.Save], in parallel on a worker's pool. The worker is that of the calling job; with
// nil, all the work is done on the calling goroutine.
func (w *World) SaveOn(worker *jobs.Worker, s *Snapshot) {
	w.mustBeUnlocked("Save")
	if s.world != w {
		*s = Snapshot{world: w}
	}
	s.copyAllocator(&w.allocator)
	s.tracksSpawnOrder = w.tracksSpawnOrder
	s.spawnCount = w.spawnCount

	c := &w.copier
	c.begin(w, s)
	defer c.end()
	s.tables = s.tables[:0]
	s.reusable = grow.Resize(s.reusable, len(w.tables))
	for _, t := range w.sortedTables {
		if t.len() > 0 {
			saved := s.addTable(t)
			c.addChunks(chunkCopy{live: &t.rows, saved: &saved.rows, archetype: saved}, t.len())
		} else if saved := s.reusable[t.id]; saved != nil {
			saved.resize(0)
		}
	}
	s.nonTableRows = grow.Resize(s.nonTableRows, len(w.components))
	s.watcherCounts = grow.Resize(s.watcherCounts, len(w.components))
	for id, component := range w.components {
		s.watcherCounts[id] = len(component.watchers)
		if live := component.nonTableRows(); live != nil {
			saved := &s.nonTableRows[id]
			if saved.columns == nil {
				*saved = s.newRows(component)
			}
			saved.shapeLike(live)
			c.addChunks(chunkCopy{live: live, saved: saved}, live.len())
		}
	}
	worker.For(len(c.chunks), c.save)
}

// addTable lists a saved table with room for t's rows.
func (s *Snapshot) addTable(t *table) *savedTable {
	saved := s.reusable[t.id]
	if saved != nil && saved.mask != t.mask {
		saved.resize(0) // so that its lists go back to their pools
		saved = nil
	}
	if saved == nil {
		saved = &savedTable{rows: s.newRows(t.components...), mask: t.mask, components: t.components}
		s.reusable[t.id] = saved
	}
	saved.shapeLike(&t.rows)
	if s.tracksSpawnOrder {
		saved.spawnNumbers = grow.Reserve(saved.spawnNumbers[:0], t.len())[:t.len()]
	}
	s.tables = append(s.tables, saved)
	return saved
}

// newRows returns rows whose lists take their memory from the snapshot, so that it goes when that does.
func (s *Snapshot) newRows(components ...*component) rows {
	r := newRows(components...)
	for i := range r.columns {
		c := &r.columns[i]
		if c.pool == nil {
			continue
		}
		s.pools = grow.Resize(s.pools, len(s.world.components))
		if s.pools[c.owner.id] == nil {
			s.pools[c.owner.id] = &listPool{elements: c.elements}
		}
		c.pool = s.pools[c.owner.id]
	}
	return r
}

func (c *copier) saveChunks(_ *jobs.Worker, first, end int) {
	for _, job := range c.chunks[first:end] {
		entities := job.live.chunkEntities(job.lo)
		copy(job.saved.entities[job.lo:], entities)
		job.saved.copyColumns(job.live, job.lo, job.lo+len(entities))
		if job.archetype != nil && c.snapshot.tracksSpawnOrder {
			for i, e := range entities {
				job.archetype.spawnNumbers[job.lo+i] = c.world.spawnNumbers[e.index]
			}
		}
	}
}
