package soa

import (
	"iter"

	"github.com/skein/skein/internal/platform/debug"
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
// require and exclude sparse components.
func (q *Query) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		q.runLocked(serialQuery, func() { q.walkRows(clearDirty, yield) })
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
		q.chunks = q.chunks[:0]
		q.walkChunks(clearDirty, func(c Chunk) bool {
			q.chunks = append(q.chunks, c)
			return true
		})
		w.For(len(q.chunks), q.body)
	})
}

func (q *Query) visitChunks(w *jobs.Worker, lo, hi int) {
	for _, c := range q.chunks[lo:hi] {
		q.visit(w, c)
	}
}

// For is [jobs.Worker.For] under the rules of [Query.Each], for work on the query's
// rows that is cut up in another way than by chunk.
func (q *Query) For(w *jobs.Worker, n int, body func(w *jobs.Worker, lo, hi int)) {
	q.runParallel(func() { w.For(n, body) })
}

// Count returns the number of matching entities. It does not count as a visit for
// [Query.Changed].
func (q *Query) Count() (n int) {
	q.refresh()
	if !q.filtersRows() {
		return q.tableRows()
	}
	q.walkRows(keepDirty, func(Row) bool {
		n++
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

// runLocked calls run with the world locked, as a serialQuery or a parallelQuery. If that was the last lock, it then
// applies the changes that were deferred, even if run panics.
func (q *Query) runLocked(kind int64, run func()) {
	w := q.refresh()
	if len(q.used) > 0 {
		q.access.check(q.used[0])
	}
	w.activity.Add(kind)
	defer func() {
		if remaining := w.activity.Add(-kind); remaining == 0 {
			w.deferred.Apply()
		}
	}()
	if !debug.Enabled {
		run()
		return
	}
	if q.written != (mask{}) && !q.access.running {
		w.writes.Add(1)
	}
	audit := q.access.audit(q.used)
	run()
	audit.verify()
}

// runParallel is runLocked for a function that starts jobs. It first refuses what would let those jobs race.
func (q *Query) runParallel(run func()) {
	q.runLocked(parallelQuery, func() {
		a := q.access
		if a.parallel {
			panic("soa: a parallel query inside another of the same access; use a Lookup to reach other entities")
		}
		for _, c := range q.used {
			if q.written.has(c.id) && a.lookups.has(c.id) {
				c.fail("is both written by a parallel query and looked up; " +
					"write to a second component, or loop over Chunks")
			}
		}
		a.parallel = true
		defer func() { a.parallel = false }()
		run()
	})
}

// walkChunks yields the matching chunks. Those that Changed filters out still count towards indices and offsets.
func (q *Query) walkChunks(mode dirtyMode, yield func(Chunk) bool) {
	c := Chunk{query: q}
	for _, t := range q.tables {
		c.table = t
		n := c.table.len()
		for lo := 0; lo < n; lo += chunkRows {
			c.lo, c.hi = int32(lo), int32(min(n, lo+chunkRows))
			if q.matchesChunk(c.table, lo, mode) && !yield(c) {
				return
			}
			c.index++
			c.offset += c.hi - c.lo
		}
	}
}

// walkRows yields the matching rows, in the order of the driving set if there is one, and otherwise of the tables.
func (q *Query) walkRows(mode dirtyMode, yield func(Row) bool) {
	set := q.drivingSet()
	if set == nil {
		q.walkChunks(mode, func(c Chunk) bool { return c.walkRows(yield) })
		return
	}
	w := q.access.world
	for _, e := range set.entities {
		s := w.slots[e.index]
		t := w.tables[s.table]
		if q.matchesTable(t) && q.matchesSparse(e) && !yield(Row{query: q, table: t, row: int(s.row)}) {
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
