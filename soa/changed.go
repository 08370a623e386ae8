package soa

// Change detection works by chunk, with dirty bits. In each table, the first column of a watched component has a word
// for each chunk, and each query that watches the component (a watcher) owns one bit of those words:
//
//	                 watcher  2  1  0
//	dirty[chunk 0]            0  0  0    all three have seen this chunk as it is
//	dirty[chunk 1]            1  1  1    it has just been written
//	dirty[chunk 2]            1  0  1    watcher 1 has visited since the write, or made the write itself
//
// A write sets the bits, and a watcher clears its own as it visits. Unlike tick counters, these need no clock that
// systems running side by side would have to share. Nothing is kept for a component that no query watches.
//
// The bits decide what a later step visits, so snapshots hold them too.

import (
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
)

const (
	maxWatchers  = 64 // the bits of a word
	everyWatcher = ^uint64(0)
)

// A watch is one component that a query filters by.
type watch struct {
	component *component
	bit       uint64 // the query's own, in the component's dirty words
}

// A dirtyMode says whether going through a chunk counts as having seen its changes.
type dirtyMode bool

const (
	clearDirty dirtyMode = true
	keepDirty  dirtyMode = false
)

// Changed narrows the query to chunks in which any of the components is present and
// may have changed since the query last visited. A chunk counts as changed if
// it was fetched for writing by another query, if a value in it was set, or if it
// gained, lost or reordered rows. Up to 64 queries can watch one component.
func (q *Query) Changed(components ...AnyComponent) *Query {
	for _, handle := range components {
		c := q.declare(handle, false)
		switch {
		case c.sparse != nil || len(c.layouts) == 0:
			c.fail("has no column in which to detect changes; make it Split or Whole")
		case len(c.watchers) == maxWatchers:
			c.fail("is watched by %d queries already; share one", maxWatchers)
		}
		c.world.mustBeUnlocked("Query.Changed")
		bit := uint64(1) << len(c.watchers)
		q.watches = append(q.watches, watch{component: c, bit: bit})
		c.watchers = append(c.watchers, q)
		c.unnoticed = false
		c.markAllChanged(bit)
	}
	return q
}

// matchesChunk reports whether the chunk of t that starts at row has changed, or q watches nothing.
func (q *Query) matchesChunk(t *table, row int, mode dirtyMode) bool {
	matches := len(q.watches) == 0
	for _, w := range q.watches {
		first := w.component.firstColumnIn(t.id)
		if first == nil {
			continue
		}
		// Readers of one component run side by side, each clearing its own bit of the same word.
		if word := &first.dirty[row/chunkRows]; atomic.LoadUint64(word)&w.bit != 0 {
			matches = true
			if mode == clearDirty {
				atomic.AndUint64(word, ^w.bit)
			}
		}
	}
	return matches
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

// presenterBits returns the bits of those watchers of c whose access has declared [Access.Presents].
func (c *component) presenterBits() (bits uint64) {
	for i, q := range c.watchers {
		if q.access.presents {
			bits |= 1 << i
		}
	}
	return bits
}

// markAllChanged sets the given bits for every chunk that has c, and notes that its table is watched.
func (c *component) markAllChanged(bits uint64) {
	for _, t := range c.world.sortedTables {
		if t.mask.has(c.id) {
			t.watched = true
			c.firstColumnIn(t.id).markRows(0, t.len(), bits)
		}
	}
}

// markChanged records a structural change to the rows [lo, hi), for all of t's components.
func (t *table) markChanged(lo, hi int) {
	if t.watched {
		for _, c := range t.components {
			c.markChanged(t, lo, hi)
		}
	}
}

// markChanged records a change to c in the rows [lo, hi) of t.
func (c *component) markChanged(t *table, lo, hi int) {
	if len(c.watchers) > 0 {
		c.firstColumnIn(t.id).markRows(lo, hi, everyWatcher)
	}
}

// markRows sets bits for the chunks of the rows [lo, hi), adding words for new chunks. The world must be unlocked.
func (c *column) markRows(lo, hi int, bits uint64) {
	c.dirty = grow.Resize(c.dirty, max(len(c.dirty), chunksFor(hi)))
	for chunk := lo / chunkRows; chunk < chunksFor(hi); chunk++ {
		c.dirty[chunk] |= bits
	}
}

// markRow sets bits for a row's chunk, if the column is watched. Jobs that share a chunk may call it.
func (c *column) markRow(row int, bits uint64) {
	// The bits are usually set already, and a load is far cheaper than an atomic write.
	chunk := uint(row) / chunkRows
	if chunk < uint(len(c.dirty)) && atomic.LoadUint64(&c.dirty[chunk])&bits != bits {
		atomic.OrUint64(&c.dirty[chunk], bits)
	}
}
