package soa

import (
	"bytes"
	"sync/atomic"
	"unsafe"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
)

// Sorter rearranges the rows of a query's archetypes, typically so that entities
// that are near in space are near in memory. Handles stay valid.
//
// An archetype has one owner: the first Sorter made whose query matches it. Later
// ones leave it alone, so that two orders never fight.
type Sorter struct {
	query *Query
	rank  int // its place among the world's sorters

	ordering ordering
	plain    []uint64          // holds one column, rearranged
	typed    map[*layout]*rows // the same for columns that hold pointers

	// The column being rearranged.
	table             *table
	source, spare     column
	order             []uint32
	gather, copyBack  func(w *jobs.Worker, lo, hi int)
	relocate, compare func(w *jobs.Worker, lo, hi int)
	varied            atomic.Bool // two rows differ
}

// entityLayout lets a table's entities be moved like any other column.
var entityLayout = layout{size: unsafe.Sizeof(Entity{})}

// NewSorter returns a sorter for q's archetypes, and makes q's access exclusive.
func NewSorter(q *Query) *Sorter {
	w := q.refresh()
	q.access.Exclusive()
	s := &Sorter{query: q, rank: len(w.sorters), typed: map[*layout]*rows{}}
	s.gather = func(_ *jobs.Worker, lo, hi int) { s.spare.gather(&s.source, s.order, lo, hi) }
	s.copyBack = func(_ *jobs.Worker, lo, hi int) { s.source.copyValues(s.source.at(lo), s.spare.at(lo), hi-lo) }
	s.ordering.init()
	s.compare = func(_ *jobs.Worker, lo, hi int) {
		if !s.varied.Load() && !bytes.Equal(s.source.bytes(lo, hi), s.source.bytes(lo+1, hi+1)) {
			s.varied.Store(true)
		}
	}
	s.relocate = func(_ *jobs.Worker, lo, hi int) {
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
	order = s.ordering.prepare(w, s.query.tables, order)
	for i, t := range s.query.tables {
		if t.len() < 2 || !s.owns(t) {
			continue
		}
		s.table, s.order = t, order[s.ordering.starts[i]:s.ordering.starts[i+1]]
		for _, c := range t.columns {
			s.rearrange(w, c)
		}
		entities := newColumn(&entityLayout)
		entities.data = unsafe.Pointer(&t.entities[0])
		s.rearrange(w, entities)
		w.For(t.len(), s.relocate)
		t.touch(0, t.len())
	}
	s.order = nil
}

func (s *Sorter) owns(t *table) bool {
	for _, earlier := range s.query.access.world.sorters[:s.rank] {
		if earlier.query.matches(t) {
			return false
		}
	}
	return true
}

// uniform reports whether all rows of a column are alike, as those of a shared mesh or size are.
func (s *Sorter) uniform(w *jobs.Worker, c column) bool {
	s.source = c
	s.varied.Store(false)
	w.For(len(s.order)-1, s.compare)
	return !s.varied.Load()
}

func (s *Sorter) rearrange(w *jobs.Worker, c column) {
	n := len(s.order)
	if c.plain != 0 && bytes.Equal(c.bytes(0, min(n, 64)-1), c.bytes(1, min(n, 64))) && s.uniform(w, c) {
		return
	}
	s.source, s.spare = c, newColumn(c.layout)
	if c.plain != 0 {
		words := (n*int(c.stride) + 7) / 8
		s.plain = grow.Reserve(s.plain[:0], words)[:words]
		s.spare.data = unsafe.Pointer(&s.plain[0])
	} else {
		if s.typed[c.layout] == nil {
			s.typed[c.layout] = &rows{columns: []column{s.spare}}
		}
		s.typed[c.layout].reserve(n)
		s.spare = s.typed[c.layout].columns[0]
	}
	w.For(n, s.gather)
	w.For(n, s.copyBack)
	s.spare.forget(0, n)
}
