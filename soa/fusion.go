package soa

import (
	"slices"

	"github.com/skein/skein/jobs"
)

// A fusion runs the parallel visits of two queries as one loop. Each chunk gets the second visit straight after the
// first, while its columns are still in the cache.
//
// The result is that of one [Query.Each] after the other, if each visit keeps to its own chunk.
type fusion struct {
	queries [2]*Query
	visits  [2]func(w *jobs.Worker, c Chunk)
	pairs   [][2]int32 // for each range of rows, its place in each query's chunks, or -1
	body    func(w *jobs.Worker, lo, hi int)
}

// newFusion returns the fusion of two queries. It reports false if what they declare shows that one needs the other
// to have ended: if their accesses are exclusive or the same, if the second watches for changes, or if they
// conflict in anything but columns of their own chunks, as through a lookup or another query of either access.
func newFusion(first, second *Query) (*fusion, bool) {
	a, b := first.Access(), second.Access()
	if a == b || a.world == nil || a.world != b.world || a.exclusive || b.exclusive || len(second.watches) > 0 {
		return nil, false
	}
	for _, c := range a.world.components {
		conflict := a.writes.has(c.id) && b.reads.has(c.id) || b.writes.has(c.id) && a.reads.has(c.id)
		inColumns := c.storage == InSplit || c.storage == InWhole || c.storage == InList
		if conflict && (!inColumns || first.reachesBeyond(c) || second.reachesBeyond(c)) {
			return nil, false
		}
	}
	f := &fusion{queries: [2]*Query{first, second}}
	f.body = f.visitPairs
	return f, true
}

// noteQueried comes before q adds c to the components that it uses.
func (q *Query) noteQueried(c *component) {
	a := q.access
	if a.queried.has(c.id) && !slices.Contains(q.used, c) {
		a.requeried.add(c.id)
	}
	a.queried.add(c.id)
}

// reachesBeyond reports whether q's access has a way to c other than q: a lookup, or another query.
func (q *Query) reachesBeyond(c *component) bool {
	a := q.access
	if a.lookups.has(c.id) || a.requeried.has(c.id) {
		return true
	}
	return a.queried.has(c.id) && !slices.Contains(q.used, c)
}

// checkFused checks a read of c in a table, by a loop inside q's visit. A loop over q itself declares nothing that
// newFusion could see, and yet reaches chunks that the other visit may or may not have written by then.
func (q *Query) checkFused(c *component, t *table) {
	if other := q.access.fusedWith; other != nil && other.written.has(c.id) && other.matchesTable(t) {
		c.fail("is read for other chunks while a fused system writes it; do not make this system Fusible")
	}
}

// fusedEach is the type of fusion.each.
type fusedEach = func(w *jobs.Worker, visitFirst, visitSecond func(w *jobs.Worker, c Chunk))

// each is like [Query.Each] for both queries. It must be called inside the [Access.Run] of both.
func (f *fusion) each(w *jobs.Worker, visitFirst, visitSecond func(w *jobs.Worker, c Chunk)) {
	first, second := f.queries[0], f.queries[1]
	if !first.access.running.Load() || !second.access.running.Load() {
		panic("soa: a fusion was run outside its systems; call it inside the Access.Run of both queries")
	}
	f.visits = [2]func(w *jobs.Worker, c Chunk){visitFirst, visitSecond}
	first.runParallel(func() {
		second.runParallel(func() {
			first.access.fusedWith = second
			second.access.fusedWith = first
			defer func() {
				first.access.fusedWith = nil
				second.access.fusedWith = nil
			}()
			first.listChunks()
			second.listChunks()
			f.pairChunks()
			first.loop = first.tracker.Attach().NewLoop()
			defer first.tracker.Detach()
			second.loop = first.loop
			if len(second.chunks) > 1 {
				second.access.visiting.Store(second)
				defer second.access.visiting.Store(nil)
			}
			if len(first.chunks) > 1 {
				first.access.visiting.Store(first)
				defer first.access.visiting.Store(nil)
			}
			w.For(len(f.pairs), f.body)
		})
	})
}

// pairChunks merges the queries' chunks, which are both in the order of the world's tables.
func (f *fusion) pairChunks() {
	f.pairs = f.pairs[:0]
	var next [2]int32
	take := func(side int, t *table, lo int) int32 {
		chunks, i := f.queries[side].chunks, next[side]
		if int(i) == len(chunks) || chunks[i].table != t || int(chunks[i].lo) != lo {
			return -1
		}
		next[side]++
		return i
	}
	for _, t := range f.queries[0].access.world.sortedTables {
		for lo := 0; lo < t.len(); lo += chunkRows {
			if pair := [2]int32{take(0, t, lo), take(1, t, lo)}; pair != [2]int32{-1, -1} {
				f.pairs = append(f.pairs, pair)
			}
		}
	}
}

func (f *fusion) visitPairs(w *jobs.Worker, lo, hi int) {
	f.queries[0].asStrands(lo, hi, func(i int) {
		for side, at := range f.pairs[i] {
			if at >= 0 {
				f.visits[side](w, f.queries[side].chunks[at])
			}
		}
	})
}
