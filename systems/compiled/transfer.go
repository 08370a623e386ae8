package compiled

import (
	"slices"
	"unsafe"

	"github.com/skein/skein/internal/grid/pack"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/soa"
)

// A transfer copies some columns between the chunks and buffers that are in another order. Finding a row costs more
// than copying a number, so where it can it takes three columns at a time.
type transfer struct {
	inWorld [][]unsafe.Pointer // by column and chunk
	triples []triple
	singles []*column
}

// A triple is three dense columns of 4 bytes.
type triple struct {
	columns [3]*column
	source  pack.Source
}

// plan makes t the transfer of some columns. It keeps its memory from the last time.
func (t *transfer) plan(columns []*column, inWorld [][]unsafe.Pointer) {
	t.inWorld = inWorld
	t.triples = t.triples[:0]
	t.singles = t.singles[:0]
	var waiting [3]*column
	n := 0
	for _, c := range columns {
		if c.Size != 4 || !c.isDense() {
			t.singles = append(t.singles, c)
			continue
		}
		waiting[n] = c
		n++
		if n == len(waiting) {
			t.addTriple(waiting)
			n = 0
		}
	}
	switch n {
	case 1:
		t.singles = append(t.singles, waiting[0])
	case 2:
		t.addTriple([3]*column{waiting[0], waiting[1], waiting[1]})
	}
}

func (t *transfer) addTriple(columns [3]*column) {
	t.triples = slices.Grow(t.triples, 1)[:len(t.triples)+1]
	added := &t.triples[len(t.triples)-1]
	added.columns = columns
	added.source.Reset()
	ys, zs := t.inWorld[columns[1].number], t.inWorld[columns[2].number]
	for chunk, x := range t.inWorld[columns[0].number] {
		added.source.Append(x, ys[chunk], zs[chunk])
	}
}

// in returns the triple's buffers, given those of all columns.
func (t *triple) in(buffers []buffer) (points grid.Points) {
	for i, c := range t.columns {
		points[i] = buffers[c.number].floats()
	}
	return points
}

// gather fills a range of the buffers from the same range of places.
func (t *transfer) gather(buffers []buffer, places []soa.Place, lo, hi int) {
	for i := range t.triples {
		to := t.triples[i].in(buffers)
		pack.Gather(&t.triples[i].source, &to, places, lo, hi)
	}
	for ; lo < hi; lo += gatherRows {
		for _, c := range t.singles {
			c.mover().gather(buffers[c.number], lo, t.inWorld[c.number], c.stride, places[lo:min(lo+gatherRows, hi)])
		}
	}
}

// scatter copies the first rows of the buffers to some places.
func (t *transfer) scatter(buffers []buffer, places []soa.Place) {
	for i := range t.triples {
		from := t.triples[i].in(buffers)
		pack.Scatter(&t.triples[i].source, &from, places)
	}
	for _, c := range t.singles {
		c.mover().scatter(buffers[c.number], t.inWorld[c.number], c.stride, places)
	}
}
