package soa

import (
	"math"

	"github.com/skein/skein/internal/grow"
)

// The serial stage of a batch. If a table loses r rows, only its last r, the tail, can be swapped into a hole. Each of
// those has a token, and so has each row that is appended. Here the commands remove row 1, append N, and remove row 2:
//
//	row       0   1   2   3   4   5             token   0   1   2
//	before    A   B   C   D   E   F             is      E   F   N
//	after     A   F   N   D   E                 row     4   1   2
//	                          ╰ tail ╯
//
// The stage reads and writes those two small arrays, at their ends for the most part.

// A tableBatch is what a batch knows of one table.
type tableBatch struct {
	tally   tally
	table   *table // nil unless the batch touches it
	arrived uint32 // how many rows the batch has appended so far

	base, tail uint32   // the tail is that many rows from base on; its tokens come first
	length     uint32   // of the table, so far
	rowOf      []uint32 // by token: its row so far, or none
	tokenAt    []uint32 // by row, from base on
	changed    []bool   // by chunk: it has gained or lost a row

	staging      rows   // by token: the values on their way
	stagingTable *table // whose columns staging has
}

// none is no row and no token.
const none = math.MaxUint32

// A tokenRange is one job's share of a table's tokens.
type tokenRange struct {
	*tableBatch
	lo, hi int
}

// place finds the final row of each token, and does all else that must happen in the commands' order.
func (b *batch) place() {
	b.prepareTables()
	w := b.world
	addsSparse := b.addsSparse.Load()
	for i := range b.moves {
		m := &b.moves[i]
		if m.from == m.to && !m.noted {
			continue
		}
		from, to := &b.tables[m.from], &b.tables[m.to]
		row, token := b.locate(m)
		dies := m.to == noTable
		if m.noted || dies && (addsSparse || w.observesDeaths.Load()) || from.table.observed || to.table.observed {
			b.note(i, int(row))
		}
		if m.from == m.to {
			continue
		}
		if m.from != noTable {
			from.swapRemove(row, token)
		}
		if dies {
			w.release(m.entity)
		} else {
			m.arrival = to.arrived
			to.arrived++
			to.append(to.tail + m.arrival)
		}
	}
	b.cutPieces()
}

// prepareTables lists the tables that the batch touches, and makes their tokens.
func (b *batch) prepareTables() {
	b.touched = b.touched[:0]
	for id, table := range b.world.tables {
		t := &b.tables[id]
		if t.tally.visits.Load() == 0 {
			continue
		}
		t.table = table
		b.touched = append(b.touched, t)
		if id == noTable {
			t.prepare(0, 0)
		} else {
			t.prepare(t.tally.removals.Load(), t.tally.arrivals.Load())
		}
	}
}

func (t *tableBatch) prepare(removals, arrivals uint32) {
	t.arrived = 0
	t.length = uint32(t.table.len())
	t.tail = min(removals, t.length)
	t.base = t.length - t.tail
	tokens := int(t.tail + arrivals)
	t.rowOf = grow.Scratch(t.rowOf, tokens)
	t.tokenAt = grow.Scratch(t.tokenAt, tokens)
	for token := range t.tail {
		t.rowOf[token] = t.base + token
		t.tokenAt[token] = token
	}
	t.changed = grow.Resize(t.changed[:0], chunksFor(int(t.length+arrivals)))

	if t.stagingTable != t.table {
		t.stagingTable = t.table
		t.staging = newRows(t.table.components...)
	}
	if tokens > cap(t.staging.entities) {
		t.staging.reserve(tokens + tokens/2)
	}
}

// locate returns the row that a move's entity has by now, and its token if it has one.
func (b *batch) locate(m *move) (row, token uint32) {
	from := &b.tables[m.from]
	switch {
	case m.from == noTable:
		return none, none
	case m.row&movedBit != 0:
		token = from.tail + b.moves[m.row&^movedBit].arrival
	case m.row >= from.base:
		token = m.row - from.base
	default:
		return m.row, none
	}
	return from.rowOf[token], token
}

func (t *tableBatch) swapRemove(row, token uint32) {
	t.length--
	last := t.tokenAt[t.length-t.base]
	t.rowOf[last] = row
	if row >= t.base {
		t.tokenAt[row-t.base] = last
	}
	if token != none {
		t.rowOf[token] = none // second, as it may be the last itself
	}
	t.changed[row/chunkRows] = true
}

func (t *tableBatch) append(token uint32) {
	t.rowOf[token] = t.length
	t.tokenAt[t.length-t.base] = token
	t.changed[t.length/chunkRows] = true
	t.length++
}

// note does what command i means for sparse sets, observers, relations and watchers. Its entity is in the given row.
func (b *batch) note(i, row int) {
	w, cs, m := b.world, b.source, &b.moves[i]
	from, to := w.tables[m.from], w.tables[m.to]
	if m.to == noTable {
		for _, set := range w.sparseSets {
			set.remove(m.entity)
		}
		w.noteDespawn(m.entity, from, row)
		return
	}
	noteMove(m.entity, from, row, to)
	if !m.noted {
		return
	}
	cs.decodeEntries(b.commands[i].entries)
	removeSparse(m.entity, cs.removals, cs.values)
	w.addSparse(cs.values, m.entity)
	for _, v := range cs.values {
		c := w.componentByKey(v.key)
		c.noteSet(m.entity)
		if from == to && c.sparse == nil {
			c.markChanged(from, row, row+1)
		}
	}
}

// cutPieces shares the tokens out among jobs.
func (b *batch) cutPieces() {
	const pieceTokens = 512
	b.pieces = b.pieces[:0]
	for _, t := range b.touched {
		for lo := 0; lo < len(t.rowOf); lo += pieceTokens {
			b.pieces = append(b.pieces, tokenRange{tableBatch: t, lo: lo, hi: min(lo+pieceTokens, len(t.rowOf))})
		}
	}
	b.pieces = grow.Reserve(b.pieces, 2*len(b.pieces))
}
