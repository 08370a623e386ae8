package soa

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/skein/skein/internal/kernel/columns"
)

// Hash returns a digest of all that can affect what the world does next: entities,
// their order, components, singletons, and the handles still to be given out. It
// leaves out padding, unsaved fields and presentation components, treats all NaNs
// alike, and is the same on every 64-bit target.
func (w *World) Hash() uint64 {
	w.mustBeStill("Hash")
	h := &w.hasher
	h.sum = uint64(len(w.slots))
	for free := w.free; len(free) > 0; {
		n := min(len(free), hashBlock/8)
		for _, index := range free[:n] {
			h.buffer = binary.LittleEndian.AppendUint64(h.buffer, Entity{index, uint32(w.slots[index].generation)}.ID())
		}
		h.flush()
		free = free[n:]
	}
	for _, t := range w.ordered {
		if t.len() > 0 {
			h.addRows(&t.rows, t.components...)
		}
	}
	for _, c := range w.components {
		if r := c.apart(); r != nil && r.len() > 0 && !c.presentation {
			h.addRows(r, c)
		}
	}
	return h.sum
}

// Hash is like [World.Hash] for one component's values and the entities that have it,
// which helps to find where two runs part. Anything that may read it may call this.
func (s Schema) Hash() uint64 {
	var h hasher
	c := s.c
	if r := c.apart(); r != nil && !c.presentation {
		h.addRows(r)
	}
	for _, t := range c.world.ordered {
		if first := c.home(t.id); first != nil && t.len() > 0 && !c.presentation {
			h.addRows(&rows{t.entities, first.siblings(len(c.layouts))})
		}
	}
	return h.sum
}

// apart returns the rows of a component that lives outside the tables, or nil.
func (c *component) apart() *rows {
	if c.set != nil {
		return &c.set.rows
	}
	return c.single
}

// hashBlock is small enough that a block checked for NaNs is still in the nearest
// cache when it is hashed. Changing it changes every hash.
const hashBlock = 16 << 10

type hasher struct {
	sum    uint64
	buffer []byte
}

func (h *hasher) add(b []byte) { h.sum = xxh3.HashSeed(b, h.sum) }

func (h *hasher) flush() {
	h.add(h.buffer)
	h.buffer = h.buffer[:0]
}

func (h *hasher) addRows(r *rows, components ...*component) {
	for _, c := range components {
		if !c.presentation {
			h.sum = xxh3.HashStringSeed(c.name, h.sum)
		}
	}
	h.add(bytesOf(r.entities))
	for i := range r.columns {
		c := &r.columns[i]
		step := int(max(1, hashBlock/c.stride))
		for lo := 0; lo < r.len() && len(c.leaves) > 0; lo += step {
			h.addBlock(c, lo, min(r.len(), lo+step))
		}
	}
}

func (h *hasher) addBlock(c *column, lo, hi int) {
	// The high half of a float64 NaN is a float32 NaN. A false alarm is harmless,
	// because both ways give the same bytes.
	raw := c.bytes(lo, hi)
	if c.packed && (!c.floats || !columns.HasNaN(unsafe.Slice((*float32)(c.at(lo)), len(raw)/4))) {
		h.add(raw)
		return
	}
	for row, last := lo, 0; row < hi; row++ {
		// Neighbours often share their assets, and asking for a UUID is slow.
		if start := len(h.buffer); row > lo && string(c.bytes(row, row+1)) == string(c.bytes(row-1, row)) {
			h.buffer, last = append(h.buffer, h.buffer[last:start]...), start
		} else {
			for _, f := range c.leaves {
				h.buffer = f.appendTo(h.buffer, c, row)
			}
			last = start
		}
	}
	h.flush()
}

// appendTo appends a scalar field's portable form, in which NaNs are all alike.
func (f *field) appendTo(b []byte, c *column, row int) []byte {
	p, size := f.in(c, row), f.size
	switch {
	case f.kind == String:
		s := *(*string)(p)
		return append(binary.LittleEndian.AppendUint64(b, uint64(len(s))), s...)
	case f.kind == AssetRef:
		id := asAsset(f.value(c, row)).UUID()
		return append(b, id[:]...)
	case f.kind == Float && size == 4 && math.IsNaN(float64(*(*float32)(p))):
		return binary.LittleEndian.AppendUint32(b, 0x7fc00000)
	case f.kind == Float && size == 8 && math.IsNaN(*(*float64)(p)):
		return binary.LittleEndian.AppendUint64(b, 0x7ff8000000000000)
	}
	return append(b, bytesAt(p, size)...)
}
