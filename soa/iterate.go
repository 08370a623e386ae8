package soa

import (
	"iter"

	"github.com/skein/skein/internal/strand"
	"github.com/skein/skein/jobs"
)

// Chunks visits the matching chunks in order, on the calling goroutine. Structural
// changes made meanwhile take effect when the outermost loop ends, however it does.
func (q *Query) Chunks() iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		q.runLocked(serialQuery, func() { q.walkChunks(clearDirty, yield) })
	}
}

// Rows is like [Query.Chunks], but visits one entity at a time, and so can also
// require and exclude sparse components. It costs a call for each, which [Chunk.Rows] does not.
func (q *Query) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		q.runLocked(serialQuery, func() {
			q.walkRuns(clearDirty, func(run Chunk) bool {
				for row := int(run.lo); row < int(run.hi); row++ {
					if !yield(Row{query: q, table: run.table, row: row, nested: run.nested}) {
						return false
					}
				}
				return true
			})
		})
	}
}

// Each calls visit for every matching chunk, in parallel on w's pool. Chunks do not
// depend on the number of workers. A visit may write its own chunk, and must leave
// every other change to [Commands].
func (q *Query) Each(w *jobs.Worker, visit func(w *jobs.Worker, c Chunk)) {
	q.runParallel(func() {
		if q.body == nil {
			q.body = q.visitChunks
		}
		q.visit = visit
		q.listChunks()
		q.loop = q.tracker.Attach().NewLoop()
		defer q.tracker.Detach()
		q.startJobs(w, len(q.chunks), q.body)
	})
}

func (q *Query) listChunks() {
	q.chunks = q.chunks[:0]
	q.walkChunks(clearDirty, func(c Chunk) bool {
		q.chunks = append(q.chunks, c)
		return true
	})
}

func (q *Query) visitChunks(w *jobs.Worker, lo, hi int) {
	q.asStrands(lo, hi, func(i int) { q.visit(w, q.chunks[i]) })
}

// asStrands makes each item of q's loop a strand of its own, so that what is caught does not depend on how the loop
// is cut.
func (q *Query) asStrands(lo, hi int, visit func(i int)) {
	var unknown strand.ID
	current := &unknown
	if tracker := strand.Here(); tracker != nil {
		current = &tracker.Current
	}
	outer := *current
	defer func() { *current = outer }()
	for i := lo; i < hi; i++ {
		*current = q.loop.Strand(i)
		visit(i)
	}
}

// For is [jobs.Worker.For] under the rules of [Query.Each], for work on the query's
// rows that is cut up in another way than by chunk.
func (q *Query) For(w *jobs.Worker, n int, body func(w *jobs.Worker, lo, hi int)) {
	q.runParallel(func() {
		q.loop = 0
		q.startJobs(w, n, body)
	})
}

// startJobs runs a parallel loop, and tells the checks of check.go that it is under way.
func (q *Query) startJobs(w *jobs.Worker, n int, body func(w *jobs.Worker, lo, hi int)) {
	a := q.access
	if n > 1 {
		a.visiting.Store(q)
		defer a.visiting.Store(nil)
		if !a.running.Load() && a.world.unguarded.CompareAndSwap(nil, q) {
			defer a.world.unguarded.Store(nil)
		}
	}
	w.For(n, body)
}

// Count returns the number of matching entities. It does not count as a visit for
// [Query.Changed].
func (q *Query) Count() (n int) {
	q.refresh()
	if !q.filtersRows() {
		return q.tableRows()
	}
	if len(q.watches) > 0 {
		q.used[0].check(q.access)
	}
	q.walkRuns(keepDirty, func(run Chunk) bool {
		n += run.Len()
		return true
	})
	return n
}

// AppendEntities appends the matching entities to list, in the order of [Query.Rows].
func (q *Query) AppendEntities(list []Entity) []Entity {
	q.refresh()
	if !q.filtersRows() {
		for _, t := range q.tables {
			list = append(list, t.entities...)
		}
		return list
	}
	for row := range q.Rows() {
		list = append(list, row.Entity())
	}
	return list
}

// ChunkCount returns one more than the highest [Chunk.Index], for keeping a result for each chunk.
func (q *Query) ChunkCount() (n int) {
	q.refresh()
	for _, t := range q.tables {
		n += chunksFor(t.len())
	}
	return n
}

// Locate returns the [Chunk.Index] of the chunk that holds e, and e's row in it, or false
// if e is not in one of the query's archetypes.
func (q *Query) Locate(e Entity) (chunk, row int, ok bool) {
	w := q.refresh()
	s := w.slotOf(e)
	for _, t := range q.tables {
		if t.id == s.table {
			return chunk + int(s.row/chunkRows), int(s.row % chunkRows), true
		}
		chunk += chunksFor(t.len())
	}
	return 0, 0, false
}

// Find returns the first matching entity for which accept is true.
func (q *Query) Find(accept func(r Row) bool) (Entity, bool) {
	for row := range q.Rows() {
		if accept(row) {
			return row.Entity(), true
		}
	}
	return Entity{}, false
}

// walkChunks yields the matching chunks. Those that Changed filters out still count towards indices and offsets.
func (q *Query) walkChunks(mode dirtyMode, yield func(Chunk) bool) {
	c := Chunk{query: q, nested: q.isNested()}
	for _, t := range q.tables {
		c.table = t
		n := c.table.len()
		for lo := 0; lo < n; lo += chunkRows {
			c.lo, c.hi = int32(lo), int32(min(n, lo+chunkRows))
			if q.matchesChunk(t, lo, mode) && !q.offer(c, mode, yield) {
				return
			}
			c.index++
			c.offset += c.hi - c.lo
		}
	}
}

// offer yields rows, after whatever the query's Pointers need if this is a visit.
func (q *Query) offer(c Chunk, mode dirtyMode, yield func(Chunk) bool) bool {
	if len(q.pointed) > 0 && mode == clearDirty {
		q.fetchPointed(c.table, int(c.lo), c.nested)
	}
	return yield(c)
}

// isNested reports whether a loop over q would be inside a parallel visit.
func (q *Query) isNested() bool { return q.access.world.enclosingVisit(q.access) != nil }

// walkRuns yields the matching rows as runs of consecutive ones, in the order of the driving set if there is one, and
// otherwise of the tables. A run lies within one chunk, and its index and offset mean nothing.
func (q *Query) walkRuns(mode dirtyMode, yield func(run Chunk) bool) {
	if set := q.drivingSet(); set != nil {
		q.walkSet(set, mode, yield)
		return
	}
	q.walkChunks(mode, func(c Chunk) bool {
		run := c
		for run.lo, run.hi = c.runFrom(c.lo); run.lo < run.hi; run.lo, run.hi = c.runFrom(run.hi) {
			if !yield(run) {
				return false
			}
		}
		return true
	})
}

// walkSet is walkRuns in the order of a sparse set, a row at a time.
func (q *Query) walkSet(set *sparseSet, mode dirtyMode, yield func(run Chunk) bool) {
	w := q.access.world
	run := Chunk{query: q, nested: q.isNested()}
	for _, e := range set.entities {
		s := w.slots[e.index]
		run.table = w.tables[s.table]
		run.lo, run.hi = int32(s.row), int32(s.row)+1
		if q.matchesTable(run.table) && run.Row(0).matchesSparse() && !q.offer(run, mode, yield) {
			return
		}
	}
}

// drivingSet returns the smallest required sparse set, if that is quicker to go through than the tables, or else nil.
// A set reaches the tables' rows in a scattered order, so it must have under a quarter as many.
func (q *Query) drivingSet() (smallest *sparseSet) {
	if len(q.requiredSets) == 0 || len(q.watches) > 0 {
		return nil
	}
	fewest := q.tableRows() / 4
	for _, set := range q.requiredSets {
		if set.len() < fewest {
			smallest = set
			fewest = set.len()
		}
	}
	return smallest
}
