package soa

// The order that a Sorter is given numbers the rows of all its query's tables in one sequence, and may interleave
// them. A row cannot leave its table, so the order is first split into one for each table. With tables of 3 and 2 rows:
//
//	starts     0        3     5
//	order      4  2  0  3  1
//	byTable    2  0  1 │ 1  0
//
// That is a stable counting sort by table, in parallel over fixed blocks of the order: count, prefix sum, scatter.

import (
	"fmt"
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
)

// orderBlock is how many entries of an order one job counts or scatters.
const orderBlock = 1 << 13

// An orderPartition checks that an order is a permutation, and splits it by table.
type orderPartition struct {
	order   []uint32 // the caller's, during split
	starts  []int    // the number of each table's first row, and at the end the total
	cursors []int    // for each block and table: first a count, and then the next place in byTable
	byTable []uint32 // the result: each table's order in turn, in its own row numbers

	// checksum is the sum of the hashes of the entries, less that of their places. It is 0 for a permutation, and for
	// anything else by a chance of one in 2⁶⁴. Unlike a bitmap of rows seen, it needs no scattered writes.
	checksum atomic.Uint64

	// The bodies of the parallel loops are bound once, so that split allocates nothing.
	sum, count, scatter func(w *jobs.Worker, lo, hi int)
}

func (p *orderPartition) init() {
	p.sum = p.addToChecksum
	p.count = func(_ *jobs.Worker, lo, hi int) { p.advanceCursors(lo, hi, nil) }
	p.scatter = func(_ *jobs.Worker, lo, hi int) { p.advanceCursors(lo, hi, p.byTable) }
}

// split returns the order of each table in turn, and sets p.starts to where each begins. It panics unless order lists
// every row of the tables once.
func (p *orderPartition) split(w *jobs.Worker, tables []*table, order []uint32) (byTable []uint32) {
	p.order = order
	defer func() { p.order = nil }()

	n := 0
	oneTableHasAll := false
	p.starts = append(p.starts[:0], 0)
	for _, t := range tables {
		n += t.len()
		p.starts = append(p.starts, n)
		if t.len() == len(order) {
			oneTableHasAll = true
		}
	}
	if len(order) != n {
		panic(fmt.Sprintf("soa: Sorter.Apply got an order of %d rows for a query of %d; "+
			"list each row once", len(order), n))
	}
	p.checksum.Store(0)
	w.For(n, p.sum)
	if p.checksum.Load() != 0 {
		mustBePermutation(order)
	}
	if oneTableHasAll {
		return order
	}

	blocks := (n + orderBlock - 1) / orderBlock
	p.byTable = grow.Resize(p.byTable, n)
	p.cursors = grow.Resize(p.cursors[:0], blocks*p.stride())
	w.For(blocks, p.count)
	// An exclusive prefix sum over the blocks turns each table's counts into places.
	for t, next := range p.starts[:len(tables)] {
		for i := t; i < len(p.cursors); i += p.stride() {
			count := p.cursors[i]
			p.cursors[i] = next
			next += count
		}
	}
	w.For(blocks, p.scatter)
	return p.byTable
}

// stride is how far apart the cursors of two blocks start. It leaves a cache line between them, against false sharing.
func (p *orderPartition) stride() int { return len(p.starts) + cacheLine/8 }

func (p *orderPartition) addToChecksum(_ *jobs.Worker, lo, hi int) {
	var sum uint64
	for i, row := range p.order[lo:hi] {
		sum += hashRow(uint64(row)) - hashRow(uint64(lo+i))
	}
	p.checksum.Add(sum)
}

// hashRow mixes the bits of a row's number, so that two mistakes in an order do not cancel.
func hashRow(x uint64) uint64 {
	x = (x + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

// mustBePermutation is the slow check, which can name the row at fault.
func mustBePermutation(order []uint32) {
	seen := make([]bool, len(order))
	for _, row := range order {
		if int(row) >= len(seen) || seen[row] {
			panic(fmt.Sprintf("soa: Sorter.Apply got row %d twice or out of range; list each row once", row))
		}
		seen[row] = true
	}
}

// advanceCursors adds 1 to the cursor of each entry's table, for the blocks [lo, hi). Unless dst is nil, it first
// stores the entry where that cursor points.
func (p *orderPartition) advanceCursors(lo, hi int, dst []uint32) {
	for block := lo; block < hi; block++ {
		cursors := p.cursors[block*p.stride():]
		for _, row := range p.order[block*orderBlock : min((block+1)*orderBlock, len(p.order))] {
			// This binary search for the row's table has no branch, since one could not be predicted.
			t := 0
			for n := len(p.starts) - 1; n > 1; n -= n / 2 {
				half := n / 2
				below := (int(row) - p.starts[t+half]) >> 63 // all ones if the row is in the lower half
				t += half &^ below
			}
			if dst != nil {
				dst[cursors[t]] = row - uint32(p.starts[t])
			}
			cursors[t]++
		}
	}
}
