package soa

// A Sorter permutes a table one column at a time, so that it needs spare memory for one column only. Each column is
// gathered into a scratch column in the new order and then copied back, both in parallel:
//
//	order     2  0  1
//	source    a  b  c    ── gather ──▶    scratch    c  a  b    ── copy back ──▶    source    c  a  b
//
// The entities are permuted last, in the same way, and then their slots are pointed at their new rows.

import (
	"bytes"
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
)

// Sorter rearranges the rows of a query's archetypes, typically so that entities
// that are near in space are near in memory. Handles stay valid.
//
// An archetype has one owner: the first Sorter or [DeferredSorter] made whose query matches
// it. Later ones leave it alone, so that two orders never fight.
type Sorter struct {
	query    *Query          // selects the archetypes
	rank     int             // its index in World.sorters
	deferred *DeferredSorter // that it is a part of, if any

	partition    orderPartition    // splits the caller's order by table
	plainScratch []uint64          // the memory of scratch, for any column without pointers
	typedScratch map[*layout]*rows // the same for each column with pointers, which the collector must scan

	// These tell the parallel loops what to work on.
	table   *table      // the one being permuted
	order   []uint32    // for each new row of that table, the old one
	source  column      // the one being permuted
	scratch column      // receives source's values in the new order
	varied  atomic.Bool // two rows of source have been found to differ

	// The bodies of those loops are bound once, so that Apply allocates nothing.
	compare, gather, copyBack, updateSlots func(w *jobs.Worker, lo, hi int)
}

// entityLayout lets a table's entities be permuted like any other column.
var entityLayout = layout{size: entitySize}

// NewSorter returns a sorter for q's archetypes, and makes q's access exclusive.
func NewSorter(q *Query) *Sorter {
	s := newSorter(q)
	q.access.Exclusive()
	return s
}

// newSorter returns a sorter that owns those of q's archetypes that no other does.
func newSorter(q *Query) *Sorter {
	w := q.refresh()
	s := &Sorter{query: q, rank: len(w.sorters), typedScratch: map[*layout]*rows{}}
	s.partition.init()
	s.compare = func(_ *jobs.Worker, lo, hi int) {
		// Comparing the rows with themselves, shifted by one, compares each with the next.
		if !s.varied.Load() && !bytes.Equal(s.source.bytes(lo, hi), s.source.bytes(lo+1, hi+1)) {
			s.varied.Store(true)
		}
	}
	s.gather = func(_ *jobs.Worker, lo, hi int) {
		s.scratch.gather(&s.source, s.order, lo, hi)
	}
	s.copyBack = func(_ *jobs.Worker, lo, hi int) {
		s.source.copyValues(s.source.at(lo), s.scratch.at(lo), hi-lo)
	}
	s.updateSlots = func(_ *jobs.Worker, lo, hi int) {
		for i, e := range s.table.entities[lo:hi] {
			w.slots[e.index].row = uint32(lo + i)
		}
	}
	w.sorters = append(w.sorters, s)
	return s
}

// Apply puts the rows of each archetype in the order in which they appear in order.
// That lists every row of the query's archetypes once, as [Chunk.Offset] plus the
// row's place in its chunk; otherwise Apply panics and changes nothing.
func (s *Sorter) Apply(w *jobs.Worker, order []uint32) {
	s.query.beginBulk("Sorter.Apply")
	byTable := s.partition.split(w, s.query.tables, order)
	starts := s.partition.starts
	for i, t := range s.query.tables {
		if t.len() < 2 || !s.owns(t) {
			continue
		}
		s.table = t
		s.order = byTable[starts[i]:starts[i+1]]
		for _, c := range t.columns {
			s.permute(w, c)
		}
		entities := newColumn(&entityLayout)
		entities.data = addressOf(&t.entities[0])
		s.permute(w, entities)
		w.For(t.len(), s.updateSlots)
		t.markChanged(0, t.len())
	}
	s.order = nil // it may be the caller's slice
}

// owns reports whether no earlier sorter matches t.
func (s *Sorter) owns(t *table) bool {
	for _, earlier := range s.query.access.world.sorters[:s.rank] {
		if earlier.query.matchesTable(t) {
			return false
		}
	}
	return true
}

// permute puts the rows of one column in the order s.order.
func (s *Sorter) permute(w *jobs.Worker, c column) {
	n := len(s.order)
	s.source = c
	if s.sourceIsUniform(w) {
		return
	}
	s.scratch = s.scratchFor(c.layout, n)
	w.For(n, s.gather)
	w.For(n, s.copyBack)
	s.scratch.clearPointers(0, n)
}

// sourceIsUniform reports whether s.source has no pointers and the same value in every row, as a column of a shared
// mesh or size does. No order changes such a column.
func (s *Sorter) sourceIsUniform(w *jobs.Worker) bool {
	c := &s.source
	// Most columns vary within their first few rows, which is found out without starting a job.
	sample := min(len(s.order), 64)
	if c.plain == 0 || !bytes.Equal(c.bytes(0, sample-1), c.bytes(1, sample)) {
		return false
	}
	s.varied.Store(false)
	w.For(len(s.order)-1, s.compare)
	return !s.varied.Load()
}

// scratchFor returns a column of the given layout with room for n rows. It is valid until the next call.
func (s *Sorter) scratchFor(l *layout, n int) column {
	scratch := newColumn(l)
	if scratch.plain != 0 {
		words := (n*int(scratch.stride) + 7) / 8
		s.plainScratch = grow.Reserve(s.plainScratch[:0], words)[:words]
		scratch.data = addressOf(&s.plainScratch[0])
		return scratch
	}
	typed := s.typedScratch[l]
	if typed == nil {
		typed = &rows{columns: []column{scratch}}
		s.typedScratch[l] = typed
	}
	typed.reserve(n)
	return typed.columns[0]
}
