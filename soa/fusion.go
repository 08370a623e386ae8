package soa

import "github.com/skein/skein/jobs"

// Fusion runs the parallel visits of two queries as one loop. Each chunk gets the second visit straight after the
// first, while its columns are still in the cache. It is for a scheduler.
//
// The result is that of one [Query.Each] after the other, if each visit keeps to its own chunk.
type Fusion struct {
	queries [2]*Query
	visits  [2]func(w *jobs.Worker, c Chunk)
	pairs   [][2]int32 // for each range of rows, its place in each query's chunks, or -1
	body    func(w *jobs.Worker, lo, hi int)
}

// NewFusion returns the fusion of two queries. It reports false if what they declare shows that one needs the other
// to have ended: if their accesses are exclusive or the same, if the second watches for changes, or if they
// conflict in anything but columns of their own chunks.
func NewFusion(first, second *Query) (*Fusion, bool) {
	a, b := first.Access(), second.Access()
	if a == b || a.world == nil || a.world != b.world || a.exclusive || b.exclusive || len(second.watches) > 0 {
		return nil, false
	}
	for _, c := range a.world.components {
		conflict := a.writes.has(c.id) && b.reads.has(c.id) || b.writes.has(c.id) && a.reads.has(c.id)
		inColumns := c.storage == InSplit || c.storage == InWhole || c.storage == InList
		if conflict && (!inColumns || a.lookups.has(c.id) || b.lookups.has(c.id)) {
			return nil, false
		}
	}
	f := &Fusion{queries: [2]*Query{first, second}}
	f.body = f.visitPairs
	return f, true
}

// Each is like [Query.Each] for both queries. It must be called inside the [Access.Run] of both.
func (f *Fusion) Each(w *jobs.Worker, visitFirst, visitSecond func(w *jobs.Worker, c Chunk)) {
	first, second := f.queries[0], f.queries[1]
	if !first.access.running.Load() || !second.access.running.Load() {
		panic("soa: a Fusion was run outside its systems; call it inside the Access.Run of both queries")
	}
	f.visits = [2]func(w *jobs.Worker, c Chunk){visitFirst, visitSecond}
	first.runParallel(func() {
		second.runParallel(func() {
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
func (f *Fusion) pairChunks() {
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

func (f *Fusion) visitPairs(w *jobs.Worker, lo, hi int) {
	f.queries[0].asStrands(lo, hi, func(i int) {
		for side, at := range f.pairs[i] {
			if at >= 0 {
				f.visits[side](w, f.queries[side].chunks[at])
			}
		}
	})
}
