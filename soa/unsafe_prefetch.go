package soa

// Commands reach entities all over a world that may be far larger than the cache. Each needs its slot, and then its
// row, and the processor sees too few commands ahead to overlap those misses. So loops over commands first ask for the
// slots of the next few dozen, and then for their rows. A prefetch never faults, so any address is sound.

import (
	"unsafe"

	"github.com/skein/skein/internal/kernel/columns"
)

const (
	// lookahead is how many commands are prefetched at once: enough to hide a miss, and few enough for the cache.
	lookahead = 64

	// A world with fewer slots fits in the cache, and prefetching would only cost time.
	prefetchedSlots = 1 << 16
)

func (w *World) worthPrefetching() bool { return len(w.slots) >= prefetchedSlots }

func prefetch[T any](p *T) { columns.Prefetch(unsafe.Pointer(p), 0, 1) }

func (w *World) prefetchSlot(e Entity) {
	if int(e.index) < len(w.slots) {
		prefetch(&w.slots[e.index])
	}
}

// prefetchRow asks for a row of each column, if the slot has one.
func (w *World) prefetchRow(s slot) {
	t := w.tables[s.table]
	if int(s.row) >= t.len() {
		return
	}
	prefetch(&t.entities[s.row])
	for i := range t.columns {
		columns.Prefetch(t.columns[i].at(int(s.row)), 0, 1)
	}
}

// prefetchPage asks for what a page of commands will touch.
func (cs *Commands) prefetchPage(page []uint64) {
	w := cs.access.world
	var cmd command
	for words := page; len(words) > 0; {
		words = cs.decode(words, &cmd)
		w.prefetchSlot(cmd.entity)
	}
	for words := page; len(words) > 0; {
		words = cs.decode(words, &cmd)
		w.prefetchRow(w.slotOf(cmd.entity))
	}
}
