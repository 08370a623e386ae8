package soa

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/skein/skein/internal/grow"
)

// Sorting all entities by spawn number would take 16 bytes for each. A histogram of the numbers instead cuts them into
// windows of a bounded size, and each window is collected by a scan of the slots and a counting sort. A scan skips the
// blocks of slots whose numbers lie outside its window, and most do, since slots are first taken in order.

const (
	slotsInBlock = 4096
	maxBuckets   = 1 << 16

	// A window holds at least that many entities, and there are about that many windows at most.
	leastWindow = 1 << 18
	mostWindows = 40
)

// InSpawnOrder visits the matching entities in the order in which they were spawned, a batch at a time, with little
// memory however many there are. A batch is valid until the next, and the world must not change meanwhile.
// It ignores [Query.Changed], and panics unless [World.TrackSpawnOrder] was called.
func (q *Query) InSpawnOrder() iter.Seq[[]Entity] {
	return func(yield func([]Entity) bool) {
		w := q.refresh()
		if !w.tracksSpawnOrder {
			panic("soa: InSpawnOrder in a world that does not track it; call TrackSpawnOrder first")
		}
		if q.spawnSorter == nil {
			q.spawnSorter = &spawnSorter{query: q, world: w}
		}
		q.spawnSorter.visit(yield)
	}
}

// A spawnSorter is the reusable memory of [Query.InSpawnOrder].
type spawnSorter struct {
	query *Query
	world *World

	matching []bool        // by table id
	blocks   []numberRange // the spawn numbers in each block of slots
	least    uint64        // the lowest of all
	shift    int           // a number's bucket is its distance from that, shifted so far
	counts   []int         // by bucket; while a window is collected, where its next entity goes

	found  []spawned // in one block
	window []spawned
	batch  []Entity
}

// A numberRange includes both ends. It is empty if lo is above hi.
type numberRange struct{ lo, hi uint64 }

type spawned struct {
	number uint64
	entity Entity
}

func (s *spawnSorter) visit(yield func([]Entity) bool) {
	total := s.survey()
	if total == 0 {
		return
	}
	s.countBuckets()
	limit := max(leastWindow, total/mostWindows)
	for first := 0; first < len(s.counts); {
		end, size := first+1, s.counts[first]
		for end < len(s.counts) && size+s.counts[end] <= limit {
			size += s.counts[end]
			end++
		}
		s.collect(first, end, size)
		for part := range slices.Chunk(s.window, 8*chunkRows) {
			s.batch = s.batch[:0]
			for _, item := range part {
				s.batch = append(s.batch, item.entity)
			}
			if !yield(s.batch) {
				return
			}
		}
		first = end
	}
}

// survey finds the range of each block, sizes the buckets, and returns the number of matching entities.
func (s *spawnSorter) survey() (total int) {
	s.matching = grow.Resize(s.matching[:0], len(s.world.tables))
	clear(s.matching)
	for _, t := range s.query.tables {
		s.matching[t.id] = true
	}
	all := numberRange{lo: math.MaxUint64}
	s.blocks = s.blocks[:0]
	for block := 0; block*slotsInBlock < len(s.world.slots); block++ {
		r := numberRange{lo: math.MaxUint64}
		for _, item := range s.scan(block) {
			r = numberRange{lo: min(r.lo, item.number), hi: max(r.hi, item.number)}
		}
		s.blocks = append(s.blocks, r)
		all = numberRange{lo: min(all.lo, r.lo), hi: max(all.hi, r.hi)}
		total += len(s.found)
	}
	if total > 0 {
		s.least = all.lo
		s.shift = bits.Len64((all.hi - all.lo) / uint64(min(total/8+2, maxBuckets)))
		s.counts = grow.Resize(s.counts[:0], s.bucketOf(all.hi)+1)
	}
	return total
}

func (s *spawnSorter) bucketOf(number uint64) int { return int((number - s.least) >> s.shift) }

func (s *spawnSorter) countBuckets() {
	clear(s.counts)
	for block := range s.blocks {
		for _, item := range s.scan(block) {
			s.counts[s.bucketOf(item.number)]++
		}
	}
}

// collect fills the window with the entities of the buckets [first, end), in order. There are size of them.
func (s *spawnSorter) collect(first, end, size int) {
	s.window = grow.Reserve(s.window[:0], size)[:size]
	start := 0
	for bucket := first; bucket < end; bucket++ {
		count := s.counts[bucket]
		s.counts[bucket] = start
		start += count
	}
	for block, r := range s.blocks {
		if r.lo > r.hi || s.bucketOf(r.hi) < first || s.bucketOf(r.lo) >= end {
			continue
		}
		for _, item := range s.scan(block) {
			if bucket := s.bucketOf(item.number); bucket >= first && bucket < end {
				s.window[s.counts[bucket]] = item
				s.counts[bucket]++
			}
		}
	}
	start = 0
	for _, bucketEnd := range s.counts[first:end] {
		slices.SortFunc(s.window[start:bucketEnd], func(a, b spawned) int { return cmp.Compare(a.number, b.number) })
		start = bucketEnd
	}
}

// scan returns the matching entities of a block of slots. The result is valid until the next call.
func (s *spawnSorter) scan(block int) []spawned {
	w, q := s.world, s.query
	found := s.found[:0]
	for index := block * slotsInBlock; index < min(len(w.slots), (block+1)*slotsInBlock); index++ {
		at := w.slots[index]
		if !s.matching[at.table] {
			continue
		}
		if q.bySparse && !(Row{query: q, table: w.tables[at.table], row: int(at.row)}).matchesSparse() {
			continue
		}
		e := Entity{index: uint32(index), generation: uint32(at.generation)}
		found = append(found, spawned{number: w.spawnNumbers[index], entity: e})
	}
	s.found = found
	return found
}
