package soa

import "github.com/skein/skein/jobs"

// The stages of a batch that move rows. One row's place may be where another goes, so all leave before any arrives.
// A value that leaves a row is cleared there if it has pointers, so that a list always has one owner.

// gatherMoves stages the row of each entity that a command takes from its table, for the last such command.
func (b *batch) gatherMoves(_ *jobs.Worker, lo, hi int) {
	w := b.world
	for i := lo; i < hi; i++ {
		if ahead := i + lookahead/4; ahead < hi && b.moves[ahead].to != noTable {
			w.prefetchRow(b.commands[ahead].origin)
		}
		cmd, m := &b.commands[i], &b.moves[i]
		if m.from == m.to || cmd.superseded {
			continue
		}
		to := &b.tables[m.to]
		token := int(to.tail + m.arrival)
		if m.to == noTable {
			w.slots[m.entity.index] = slot{}
		} else {
			to.stagedEntities()[token] = m.entity
		}
		to.stage(token, w.tables[cmd.origin.table], int(cmd.origin.row))
	}
}

func (t *tableBatch) stagedEntities() []Entity { return t.staging.entities[:len(t.rowOf)] }

// stage moves to a token's place the values in a row of any table, and drops those that t has no column for.
func (t *tableBatch) stage(token int, from *table, row int) {
	// Both lists of columns are in the order of their layouts.
	staged := t.staging.columns
	for i := range from.columns {
		c := &from.columns[i]
		for len(staged) > 0 && staged[0].ordinal < c.ordinal {
			staged = staged[1:]
		}
		if len(staged) > 0 && staged[0].layout == c.layout {
			c.copyOne(staged[0].at(token), c.at(row))
		} else {
			c.releaseLists(row, row+1)
		}
		c.clearPointers(row, row+1)
	}
}

// gatherTailPieces stages the rows of the tails that are swapped into holes.
func (b *batch) gatherTailPieces(_ *jobs.Worker, first, end int) {
	for _, piece := range b.pieces[first:end] {
		hi := min(piece.hi, int(piece.tail))
		base := int(piece.base)
		for token := piece.lo; token < hi; token++ {
			if piece.rowOf[token] == uint32(base+token) {
				piece.rowOf[token] = none // it stays where it is
			}
			piece.stagedEntities()[token] = piece.table.entities[base+token]
		}
		for i := range piece.table.columns {
			piece.stageTail(&piece.table.columns[i], &piece.staging.columns[i], piece.lo, hi)
		}
	}
}

// stageTail stages one column for the tokens [lo, hi) of the tail.
func (t *tableBatch) stageTail(c, staged *column, lo, hi int) {
	base := int(t.base)
	if c.plain != 0 && lo < hi {
		c.copyValues(staged.at(lo), c.at(base+lo), hi-lo) // which is quicker than leaving out those that stay
		return
	}
	for token := lo; token < hi; token++ {
		if t.rowOf[token] != none {
			c.copyOne(staged.at(token), c.at(base+token))
			c.clearPointers(base+token, base+token+1)
		}
	}
}

// resizeTables gives each table its final length, between the leaving and the arriving.
func (b *batch) resizeTables() {
	for _, t := range b.touched {
		table := t.table
		table.reserve(int(t.length))
		table.entities = table.entities[:t.length]
		for chunk, changed := range t.changed {
			if changed {
				table.markChanged(chunk*chunkRows, chunk*chunkRows+1)
			}
		}
		t.table = nil
	}
}

// scatterPieces moves the staged rows to their places.
func (b *batch) scatterPieces(_ *jobs.Worker, first, end int) {
	for _, piece := range b.pieces[first:end] {
		table := piece.stagingTable
		rows := piece.rowOf[piece.lo:piece.hi]
		for i, e := range piece.stagedEntities()[piece.lo:piece.hi] {
			if rows[i] != none {
				table.entities[rows[i]] = e
				b.world.setSlot(e, table.id, int(rows[i]))
			}
		}
		for i := range table.columns {
			c, staged := &table.columns[i], &piece.staging.columns[i]
			for j, row := range rows {
				switch {
				case row == none:
				case c.small:
					c.copySmall(c.at(int(row)), staged.at(piece.lo+j))
				default:
					c.copyValues(c.at(int(row)), staged.at(piece.lo+j), 1)
				}
			}
			staged.clearPointers(piece.lo, piece.hi)
		}
	}
}
