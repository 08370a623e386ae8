package soa

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/skein/skein/jobs"
)

// Hash returns a digest of all that can affect what the world does next: entities,
// their order, components, singletons, and the handles still to be given out. It
// leaves out padding, unsaved fields and presentation components, treats all NaNs
// alike, and is the same on every 64-bit target.
func (w *World) Hash() uint64 { return w.HashOn(nil) }

// HashOn returns the same as [World.Hash], and computes it in parallel on a worker's pool. The worker is that of the
// calling job; with nil, all the work is done on the calling goroutine.
func (w *World) HashOn(worker *jobs.Worker) uint64 {
	w.mustBeUnlocked("Hash")
	d := &w.digester
	for _, t := range w.sortedTables {
		d.addChunks(&t.rows, t.components...)
	}
	for _, c := range w.components {
		if r := c.nonTableRows(); r != nil && !c.presentation {
			d.addChunks(r, c)
		}
	}
	h := hasher{sum: uint64(w.issued)}
	h.add(bytesOf(w.freeList))
	h.add(bytesOf(w.runs))
	h.add(bytesOf(d.run(worker)))
	return h.sum
}

// A digester hashes each chunk by itself, so that jobs can share them out.
type digester struct {
	chunks  []hashedChunk
	digests []uint64 // by chunk: at first its seed, and then its hash
	hashers jobs.Scratch[hasher]
	body    func(w *jobs.Worker, lo, hi int) // hashChunks, bound once
}

// A hashedChunk is the chunk that starts at a row.
type hashedChunk struct {
	rows *rows
	lo   int
}

// addChunks lists the chunks of rows that hold the given components.
func (d *digester) addChunks(r *rows, components ...*component) {
	if r.len() == 0 {
		return
	}
	var names hasher
	names.addNames(components...)
	for lo := 0; lo < r.len(); lo += chunkRows {
		d.chunks = append(d.chunks, hashedChunk{rows: r, lo: lo})
		d.digests = append(d.digests, names.sum)
	}
}

// run returns the hashes of the chunks that were listed, and empties the list.
func (d *digester) run(w *jobs.Worker) []uint64 {
	if d.body == nil {
		d.body = d.hashChunks
	}
	digests := d.digests
	defer func() { d.chunks, d.digests = d.chunks[:0], d.digests[:0] }()
	w.For(len(d.chunks), d.body)
	return digests
}

func (d *digester) hashChunks(w *jobs.Worker, first, end int) {
	h := d.hashers.Get(w)
	defer d.hashers.Put(w, h)
	for i := first; i < end; i++ {
		chunk := d.chunks[i]
		h.sum = d.digests[i]
		h.addRows(chunk.rows, chunk.lo, min(chunk.lo+chunkRows, chunk.rows.len()))
		d.digests[i] = h.sum
	}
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
		h.addRows(r, 0, r.len())
	}
	for _, t := range c.world.sortedTables {
		if first := c.firstColumnIn(t.id); first != nil && t.len() > 0 {
			h.addRows(&rows{entities: t.entities, columns: c.columns(first)}, 0, t.len())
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

// addNames hashes the names of those components that belong to the simulation.
func (h *hasher) addNames(components ...*component) {
	for _, c := range components {
		if !c.presentation {
			h.sum = xxh3.HashStringSeed(c.name, h.sum)
		}
	}
}

// addRows hashes the rows [lo, hi): their entities, and then each column that has a saved field.
func (h *hasher) addRows(r *rows, lo, hi int) {
	h.add(bytesOf(r.entities[lo:hi]))
	for i := range r.columns {
		c := &r.columns[i]
		switch {
		case c.elements == nil || c.owner.presentation:
		case c.owner.singleton != nil:
			h.addLongList(c)
		default:
			h.addLists(c, lo, hi)
		}
		if len(c.saved) == 0 {
			continue
		}
		blockRows := int(max(1, hashBlock/c.stride))
		for row := lo; row < hi; row += blockRows {
			h.addBlock(c, row, min(hi, row+blockRows))
		}
	}
}

// addLists hashes the lists in the rows [lo, hi): of each its length, and the portable form of its elements.
func (h *hasher) addLists(c *column, lo, hi int) {
	for row := lo; row < hi; row++ {
		elements, n := c.elementsOf(row)
		h.buffer = binary.LittleEndian.AppendUint32(h.buffer, uint32(n))
		if n > 0 && elements.isPortable(0, n) {
			h.buffer = append(h.buffer, elements.bytes(0, n)...)
		} else {
			for i := range n {
				for _, f := range elements.saved {
					h.buffer = f.appendPortable(h.buffer, &elements, i)
				}
			}
		}
		if len(h.buffer) >= hashBlock || row == hi-1 {
			h.flush()
		}
	}
}

// addLongList hashes the list of a singleton. That may have millions of elements, so it is hashed where it lies.
func (h *hasher) addLongList(c *column) {
	elements, n := c.elementsOf(0)
	blockRows := int(max(1, hashBlock/elements.stride))
	for row := 0; row < n; row += blockRows {
		h.addBlock(&elements, row, min(n, row+blockRows))
	}
}

// addBlock hashes the portable form of the rows [lo, hi) of a column.
func (h *hasher) addBlock(c *column, lo, hi int) {
	if c.isPortable(lo, hi) {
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
