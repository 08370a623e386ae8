package soa

import (
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
)

// Change detection keeps a word for each chunk of a watched component, with a bit
// for each query that watches it. A write sets the bits, and a query clears its own
// as it visits. Unlike tick counters, these need no clock that systems running side
// by side would have to share.

const (
	maxWatchers  = 64
	everyWatcher = ^uint64(0)
)

type watch struct {
	component *component
	bit       uint64
}

// Changed narrows the query to chunks in which any of the components is present and
// may have changed since the query last visited. A chunk counts as changed if
// it was fetched for writing by another query, if a value in it was set, or if it
// gained, lost or reordered rows. Up to 64 queries can watch one component.
func (q *Query) Changed(components ...AnyComponent) *Query {
	for _, each := range components {
		c := q.declare(each, false)
		switch {
		case c.set != nil || len(c.layouts) == 0:
			c.fail("has no column in which to detect changes; make it Split or Whole")
		case len(c.watchers) == maxWatchers:
			c.fail("is watched by %d queries already; share one", maxWatchers)
		}
		c.world.mustBeStill("Query.Changed")
		bit := uint64(1) << len(c.watchers)
		q.watches, c.watchers = append(q.watches, watch{c, bit}), append(c.watchers, q)
		c.showAll(bit)
	}
	return q
}

// showAll makes every chunk of c count as changed for the given watchers.
func (c *component) showAll(bits uint64) {
	for _, t := range c.world.ordered {
		if t.mask.has(c.id) {
			t.watched = true
			c.home(t.id).markRows(0, t.len(), bits)
		}
	}
}

// ownBits returns q's bits for c, which its own writes leave alone.
func (q *Query) ownBits(c *component) (bits uint64) {
	for _, w := range q.watches {
		if w.component == c {
			bits |= w.bit
		}
	}
	return bits
}

func (c *component) presenters() (bits uint64) {
	for i, q := range c.watchers {
		if q.access.presents {
			bits |= 1 << i
		}
	}
	return bits
}

// wants reports whether q should visit the chunk of t that starts at row. If so,
// and visit is set, the chunk counts as seen.
func (q *Query) wants(t *table, row int, visit bool) bool {
	changed := len(q.watches) == 0
	for _, w := range q.watches {
		first := w.component.home(t.id)
		if first == nil {
			continue
		}
		// Readers of one component run side by side, each clearing its own bit.
		if word := &first.unseen[row/chunkRows]; atomic.LoadUint64(word)&w.bit != 0 {
			if changed = true; visit {
				atomic.AndUint64(word, ^w.bit)
			}
		}
	}
	return changed
}

// touch records a structural change to the rows [lo, hi).
func (t *table) touch(lo, hi int) {
	if t.watched {
		for _, c := range t.components {
			c.touch(t, lo, hi)
		}
	}
}

func (c *component) touch(t *table, lo, hi int) {
	if len(c.watchers) > 0 {
		c.home(t.id).markRows(lo, hi, everyWatcher)
	}
}

func (c *column) markRows(lo, hi int, bits uint64) {
	c.unseen = grow.Resize(c.unseen, max(len(c.unseen), chunksFor(hi)))
	for chunk := lo / chunkRows; chunk < chunksFor(hi); chunk++ {
		c.unseen[chunk] |= bits
	}
}

// markRow records a write, if anything watches. Jobs that share a chunk may call it.
func (c *column) markRow(row int, bits uint64) {
	if chunk := uint(row) / chunkRows; chunk < uint(len(c.unseen)) && atomic.LoadUint64(&c.unseen[chunk])&bits != bits {
		atomic.OrUint64(&c.unseen[chunk], bits)
	}
}
