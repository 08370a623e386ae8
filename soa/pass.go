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
		q.pass(serialPass, func() { q.walk(true, yield) })
	}
}

// Rows is like [Query.Chunks], but visits one entity at a time, and so can also
// require and exclude sparse components.
func (q *Query) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		q.pass(serialPass, func() { q.walkRows(true, yield) })
	}
}

// Each calls visit for every matching chunk, in parallel on w's pool. Chunks do not
// depend on the number of workers. A visit may write its own chunk, and must leave
// every other change to [Commands].
func (q *Query) Each(w *jobs.Worker, visit func(w *jobs.Worker, c Chunk)) {
	q.parallel(func() {
		if q.body == nil {
			q.body = q.visitChunks
		}
		q.chunks, q.visit = q.chunks[:0], visit
		q.walk(true, func(c Chunk) bool {
			q.chunks = append(q.chunks, c)
			return true
		})
		w.For(len(q.chunks), q.body)
	})
}

// For is [jobs.Worker.For] under the rules of [Query.Each], for work on the query's
// rows that is cut up in another way than by chunk.
func (q *Query) For(w *jobs.Worker, n int, body func(w *jobs.Worker, lo, hi int)) {
	q.parallel(func() { w.For(n, body) })
}

func (q *Query) parallel(run func()) {
	q.pass(parallelPass, func() {
		a := q.access
		if a.parallel {
			panic("soa: a parallel query inside another of the same access; use a Lookup to reach other entities")
		}
		for _, c := range q.used {
			if q.written.has(c.id) && a.lookups.has(c.id) {
				c.fail("is both written by a parallel query and looked up; write to a second component, or loop over Chunks")
			}
		}
		a.parallel = true
		defer func() { a.parallel = false }()
		run()
	})
}

func (q *Query) visitChunks(w *jobs.Worker, lo, hi int) {
	for _, c := range q.chunks[lo:hi] {
		q.visit(w, c)
	}
}

// Count returns the number of matching entities. It does not count as a visit for
// [Query.Changed].
func (q *Query) Count() (n int) {
	if q.refresh(); !q.filtersRows() {
		return q.tableRows()
	}
	q.walkRows(false, func(Row) bool {
		n++
		return true
	})
	return n
}

// AppendEntities appends the matching entities to list, in the order of [Query.Rows].
func (q *Query) AppendEntities(list []Entity) []Entity {
	if q.refresh(); !q.filtersRows() {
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
	s := q.refresh().find(e)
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

// pass holds the world's structure still while it calls run.
func (q *Query) pass(kind int64, run func()) {
	w := q.refresh()
	if len(q.used) > 0 {
		q.access.check(q.used[0])
	}
	w.activity.Add(kind)
	defer func() {
		if w.activity.Add(-kind) == 0 {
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

func (q *Query) walk(visit bool, yield func(Chunk) bool) {
	c := Chunk{query: q}
	for _, c.table = range q.tables {
		n := c.table.len()
		for lo := 0; lo < n; lo += chunkRows {
			c.lo, c.hi = int32(lo), int32(min(n, lo+chunkRows))
			if q.wants(c.table, lo, visit) && !yield(c) {
				return
			}
			c.index++
			c.offset += c.hi - c.lo
		}
	}
}

func (q *Query) walkRows(visit bool, yield func(Row) bool) {
	set := q.leadingSet()
	if set == nil {
		q.walk(visit, func(c Chunk) bool { return c.walk(yield) })
		return
	}
	w := q.access.world
	for _, e := range set.entities {
		s := w.slots[e.index]
		if t := w.tables[s.table]; q.matches(t) && q.admits(e) && !yield(Row{q, t, int(s.row)}) {
			return
		}
	}
}

// leadingSet returns a required sparse set that is quicker to go through than the
// tables, if there is one.
func (q *Query) leadingSet() (leader *sparseSet) {
	if len(q.inSets) == 0 || len(q.watches) > 0 {
		return nil
	}
	fewest := q.tableRows() / 4
	for _, set := range q.inSets {
		if set.len() < fewest {
			leader, fewest = set, set.len()
		}
	}
	return leader
}
