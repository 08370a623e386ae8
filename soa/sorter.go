package soa

import (
	"fmt"
	"sort"
	"unsafe"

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

	starts []int    // the offset of each table in the query's order, and the total
	seen   []uint64 // a bit for each row
	from   []uint32 // the order, table by table, in that table's rows
	cursor []int
	plain  []uint64          // holds one column, rearranged
	typed  map[*layout]*rows // the same for columns that hold pointers

	// The column being rearranged.
	table            *table
	source, spare    column
	order            []uint32
	gather, copyBack func(w *jobs.Worker, lo, hi int)
	relocate         func(w *jobs.Worker, lo, hi int)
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
	s.check(order)
	order = s.partition(order)
	for i, t := range s.query.tables {
		if t.len() < 2 || !s.owns(t) {
			continue
		}
		s.table, s.order = t, order[s.starts[i]:s.starts[i+1]]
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

func (s *Sorter) check(order []uint32) {
	n := s.query.tableRows()
	if len(order) != n {
		panic(fmt.Sprintf("soa: Sorter.Apply got an order of %d rows for a query of %d; list each row once", len(order), n))
	}
	s.seen = resized(s.seen[:0], (n+63)/64)
	seen := s.seen
	for _, row := range order {
		bit := uint64(1) << (row % 64)
		if int(row) >= n || seen[row/64]&bit != 0 {
			panic(fmt.Sprintf("soa: Sorter.Apply got row %d twice or out of range; list each row once", row))
		}
		seen[row/64] |= bit
	}
}

// partition groups order by table, keeping its sequence within each.
func (s *Sorter) partition(order []uint32) []uint32 {
	tables, single := s.query.tables, false
	s.starts = append(s.starts[:0], 0)
	for i, t := range tables {
		s.starts = append(s.starts, s.starts[i]+t.len())
		single = single || t.len() == len(order)
	}
	if single {
		return order
	}
	s.from, s.cursor = resized(s.from, len(order)), append(s.cursor[:0], s.starts...)
	ends := s.starts[1:]
	for _, row := range order {
		i := sort.Search(len(ends), func(i int) bool { return int(row) < ends[i] })
		s.from[s.cursor[i]] = row - uint32(s.starts[i])
		s.cursor[i]++
	}
	return s.from
}

func (s *Sorter) rearrange(w *jobs.Worker, c column) {
	n := len(s.order)
	s.source, s.spare = c, newColumn(c.layout)
	if c.plain != 0 {
		words := (n*int(c.stride) + 7) / 8
		s.plain = withRoom(s.plain[:0], words)[:words]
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
