package soa

import (
	"fmt"
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
)

// orderBlock is how many entries of an order one job groups by table.
const orderBlock = 1 << 13

// An ordering checks the order that a [Sorter] is given, and groups it by table, in parallel.
type ordering struct {
	order   []uint32
	starts  []int    // the offset of each table in the query's order, and the total
	cursors []int    // for each block and table
	grouped []uint32 // the order, table by table, in that table's rows

	// The sum of the scrambled entries, less that of their places. It is 0 for a permutation, and
	// for anything else by a chance of one in 2⁶⁴.
	balance atomic.Uint64

	weigh, count, deal func(w *jobs.Worker, lo, hi int)
}

func (o *ordering) init() {
	o.weigh = o.weighRange
	o.count = func(_ *jobs.Worker, lo, hi int) { o.advance(lo, hi, nil) }
	o.deal = func(_ *jobs.Worker, lo, hi int) { o.advance(lo, hi, o.grouped) }
}

func (o *ordering) prepare(w *jobs.Worker, tables []*table, order []uint32) (grouped []uint32) {
	n, single := 0, false
	o.order, o.starts = order, append(o.starts[:0], 0)
	defer func() { o.order = nil }()
	for _, t := range tables {
		n, single = n+t.len(), single || t.len() == len(order)
		o.starts = append(o.starts, n)
	}
	if len(order) != n {
		panic(fmt.Sprintf("soa: Sorter.Apply got an order of %d rows for a query of %d; list each row once", len(order), n))
	}
	o.balance.Store(0)
	if w.For(n, o.weigh); o.balance.Load() != 0 {
		refuse(order)
	}
	if single {
		return order
	}
	blocks := (n + orderBlock - 1) / orderBlock
	o.grouped, o.cursors = grow.Resize(o.grouped, n), grow.Resize(o.cursors[:0], blocks*o.stride())
	w.For(blocks, o.count)
	for t, at := range o.starts[:len(tables)] {
		for i := t; i < len(o.cursors); i += o.stride() {
			o.cursors[i], at = at, at+o.cursors[i]
		}
	}
	w.For(blocks, o.deal)
	return o.grouped
}

// stride keeps the cursors of two blocks a cache line apart.
func (o *ordering) stride() int { return len(o.starts) + cacheLine/8 }

func (o *ordering) weighRange(_ *jobs.Worker, lo, hi int) {
	scramble := func(x uint64) uint64 {
		x = (x + 1) * 0x9e3779b97f4a7c15
		x = (x ^ x>>32) * 0xd6e8feb86659fd93
		return x ^ x>>32
	}
	var sum uint64
	for i, row := range o.order[lo:hi] {
		sum += scramble(uint64(row)) - scramble(uint64(lo+i))
	}
	o.balance.Add(sum)
}

func refuse(order []uint32) {
	seen := make([]bool, len(order))
	for _, row := range order {
		if int(row) >= len(seen) || seen[row] {
			panic(fmt.Sprintf("soa: Sorter.Apply got row %d twice or out of range; list each row once", row))
		}
		seen[row] = true
	}
}

// advance moves the cursors of some blocks over their entries, and puts those in dst unless it is nil.
func (o *ordering) advance(lo, hi int, dst []uint32) {
	for block := lo; block < hi; block++ {
		cursors := o.cursors[block*o.stride():]
		for _, row := range o.order[block*orderBlock : min((block+1)*orderBlock, len(o.order))] {
			// A binary search with no branch, since tables come in no order.
			t := 0
			for n := len(o.starts) - 1; n > 1; n -= n / 2 {
				t += n / 2 &^ ((int(row) - o.starts[t+n/2]) >> 63)
			}
			if dst != nil {
				dst[cursors[t]] = row - uint32(o.starts[t])
			}
			cursors[t]++
		}
	}
}
