package soa

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/skein/skein/internal/kernel/columns"
)

// Hash returns a digest of all that can affect what the world does next: entities,
// their order, components, singletons, and the handles still to be given out. It
// leaves out padding, unsaved fields and presentation components, treats all NaNs
// alike, and is the same on every 64-bit target.
func (w *World) Hash() uint64 {
	w.mustBeUnlocked("Hash")
	h := &w.hasher
	h.sum = uint64(len(w.slots))
	h.addFreeList(&w.slotMap)
	for _, t := range w.sortedTables {
		if t.len() > 0 {
			h.addNames(t.components...)
			h.addRows(&t.rows)
		}
	}
	for _, c := range w.components {
		if r := c.nonTableRows(); r != nil && r.len() > 0 && !c.presentation {
			h.addNames(c)
			h.addRows(r)
		}
	}
	return h.sum
}

// Hash is like [World.Hash] for one component's values and the entities that have it,
// which helps to find where two runs part. Anything that may read it may call this.
func (s Schema) Hash() uint64 {
	c := s.c
	if c.presentation {
		return 0
	}
	var h hasher
	if r := c.nonTableRows(); r != nil {
		h.addRows(r)
	}
	for _, t := range c.world.sortedTables {
		if first := c.firstColumnIn(t.id); first != nil && t.len() > 0 {
			h.addRows(&rows{entities: t.entities, columns: c.columns(first)})
		}
	}
	return h.sum
}

// hashBlock is a size in bytes. It is small enough that a block checked for NaNs is still in the L1
// cache when it is hashed. Changing it changes every hash.
const hashBlock = 16 << 10

// A hasher chains XXH3 over blocks of bytes: the hash of each is the seed of the next. So the result depends on where
// the blocks are cut, as well as on the bytes.
type hasher struct {
	sum    uint64 // the hash of the blocks so far
	buffer []byte // the block being built, if it cannot be hashed where it lies
}

// add hashes one block.
func (h *hasher) add(block []byte) { h.sum = xxh3.HashSeed(block, h.sum) }

// flush hashes the buffer as one block, and empties it.
func (h *hasher) flush() {
	h.add(h.buffer)
	h.buffer = h.buffer[:0]
}

// addFreeList hashes the handles that the free slots will give out.
func (h *hasher) addFreeList(m *slotMap) {
	for free := m.freeList; len(free) > 0; {
		n := min(len(free), hashBlock/8)
		for _, index := range free[:n] {
			next := Entity{index: index, generation: uint32(m.slots[index].generation)}
			h.buffer = binary.LittleEndian.AppendUint64(h.buffer, next.ID())
		}
		h.flush()
		free = free[n:]
	}
}

// addNames hashes the names of those components that belong to the simulation.
func (h *hasher) addNames(components ...*component) {
	for _, c := range components {
		if !c.presentation {
			h.sum = xxh3.HashStringSeed(c.name, h.sum)
		}
	}
}

// addRows hashes the entities, and then each column that has a saved field.
func (h *hasher) addRows(r *rows) {
	h.add(bytesOf(r.entities))
	for i := range r.columns {
		c := &r.columns[i]
		if len(c.saved) == 0 {
			continue
		}
		blockRows := int(max(1, hashBlock/c.stride))
		for lo := 0; lo < r.len(); lo += blockRows {
			h.addBlock(c, lo, min(r.len(), lo+blockRows))
		}
	}
}

// addBlock hashes the portable form of the rows [lo, hi) of a column.
func (h *hasher) addBlock(c *column, lo, hi int) {
	// A packed column with no NaN is in its portable form already. One scan for float32 NaNs serves both sizes, since
	// the high half of a float64 NaN is one. A false alarm is harmless, because both ways give the same bytes.
	if c.packed && (!c.hasFloats || !columns.HasNaN(c.float32s(lo, hi))) {
		h.add(c.bytes(lo, hi))
		return
	}
	previous := 0 // where the previous row starts in the buffer
	for row := lo; row < hi; row++ {
		start := len(h.buffer)
		if row > lo && string(c.bytes(row, row+1)) == string(c.bytes(row-1, row)) {
			// Neighbours often share their assets, and asking for a UUID is slow.
			h.buffer = append(h.buffer, h.buffer[previous:start]...)
		} else {
			for _, f := range c.saved {
				h.buffer = f.appendPortable(h.buffer, c, row)
			}
		}
		previous = start
	}
	h.flush()
}
