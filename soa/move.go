package soa

// When an entity gains or loses a component, its row moves to the table of its new archetype. Here B gains life:
//
//	            {position}              {position, life}
//	before      0  A  a                 0  P  p  p'
//	            1  B  b
//	            2  C  c
//	            3  D  d
//
//	after       0  A  a                 0  P  p  p'
//	            1  D  d   ◀─ 2.         1  B  b  ?    ◀─ 1.
//	            2  C  c
//
//  1. B is appended to the new table, with its values of the columns that both tables have.
//  2. B's old row is swap-removed: the last row, D's, is copied over it, and the table gets one row shorter.
//  3. The slots of D and B are pointed at their new rows. Both handles stay valid.
//  4. The caller writes the value that B has gained, marked "?" above.
//
// So a move copies two rows, however large the tables are.
//
// Archetypes form a graph, with an edge wherever one component makes the difference. An edge names the other table and
// pairs up the columns of the two, so a move searches for nothing. Edges are made on first use, and are cached in
// component.edges. An add of several components, or a move of a whole table, builds a temporary edge instead.
// The callers are in addremove.go, bulk.go and, for removeRow, despawn.go.

import "github.com/skein/skein/internal/grow"

// An edge says how rows move from one table to another.
type edge struct {
	from, to *table
	columns  []columnPair // one for each column of from
}

// A columnPair is the same column in the two tables of an edge.
type columnPair struct {
	from *column
	to   *column // nil if the move drops this column
}

// moveRow moves e from the given row of transition.from to a new last row of transition.to, which it returns.
// The caller must fill the columns that e gains.
func (w *World) moveRow(e Entity, row int, transition *edge) (newRow int) {
	from, to := transition.from, transition.to
	if from.observed || to.observed {
		noteMove(e, from, row, to)
	}
	to.reserve(to.len() + 1)
	newRow = to.appendEntity(e)

	// Each column is copied and swap-removed in one go, while it is in cache.
	last := from.len() - 1
	for _, pair := range transition.columns {
		c := pair.from
		if !c.small {
			pair.moveValue(row, newRow, last)
			continue
		}
		// This is moveValue without a call.
		hole := c.at(row)
		if pair.to != nil {
			c.copySmall(pair.to.at(newRow), hole)
		}
		c.copySmall(hole, c.at(last))
	}

	// If e was in the last row then swapped is e, so e's slot must be set second.
	swapped := from.swapRemoveEntity(row)
	w.slots[swapped.index].row = uint32(row)
	w.setSlot(e, to.id, newRow)

	if from.watched || to.watched {
		from.markChanged(row, row+1)
		to.markChanged(newRow, newRow+1)
	}
	return newRow
}

// moveValue does the work of moveRow for one column.
func (pair columnPair) moveValue(row, newRow, last int) {
	if pair.to != nil {
		pair.to.copyValues(pair.to.at(newRow), pair.from.at(row), 1)
	} else {
		pair.from.releaseLists(row, row+1)
	}
	pair.from.swapRemove(row, last)
}

// moveAllRows is like moveRow for every row of a table, with one copy for each column. It returns the first new row.
func (w *World) moveAllRows(from, to *table) (firstRow int) {
	firstRow = to.len()
	to.resize(firstRow + from.len())
	for i, e := range from.entities {
		if from.observed || to.observed {
			noteMove(e, from, i, to)
		}
		to.entities[firstRow+i] = e
		w.setSlot(e, to.id, firstRow+i)
	}
	w.scratchEdge.connect(from, to)
	for _, pair := range w.scratchEdge.columns {
		if pair.to != nil {
			pair.to.copyValues(pair.to.at(firstRow), pair.from.data, from.len())
			pair.from.clearPointers(0, from.len()) // so that lists that have moved are not released
		}
	}
	from.resize(0)
	to.markChanged(firstRow, to.len())
	return firstRow
}

// removeRow swap-removes a row of t. The caller must afterwards free the slot of the entity that was there.
func (w *World) removeRow(t *table, row int) {
	last := t.len() - 1
	columns := t.columns
	for i := range columns {
		if c := &columns[i]; c.small {
			c.copySmall(c.at(row), c.at(last))
		} else {
			c.releaseLists(row, row+1)
			c.swapRemove(row, last)
		}
	}
	swapped := t.swapRemoveEntity(row)
	w.slots[swapped.index].row = uint32(row)
	if t.watched {
		t.markChanged(row, row+1)
	}
}

// cachedEdge returns the edge that adds c to a table's archetype, or removes it if it is there. It returns nil until
// makeEdge has been called; the two are separate so that this one is inlined.
func (c *component) cachedEdge(table uint16) *edge {
	if int(table) < len(c.edges) {
		return c.edges[table]
	}
	return nil
}

// makeEdge makes the edge for cachedEdge, and the table that it leads to if that is new.
func (c *component) makeEdge(table uint16) *edge {
	from := c.world.tables[table]
	archetype := from.mask
	archetype.toggle(c.id)

	transition := new(edge)
	transition.connect(from, c.world.tableFor(&archetype))
	c.edges = grow.Resize(c.edges, max(len(c.edges), int(table)+1))
	c.edges[table] = transition
	return transition
}

// connect makes transition the edge between any two tables, reusing its memory.
func (transition *edge) connect(from, to *table) {
	if transition.from == from && transition.to == to {
		return
	}
	transition.from, transition.to = from, to
	transition.columns = transition.columns[:0]
	for _, c := range from.components {
		sources := c.columns(c.firstColumnIn(from.id))
		firstTarget := c.firstColumnIn(to.id)
		for i := range sources {
			pair := columnPair{from: &sources[i]}
			if firstTarget != nil {
				pair.to = &c.columns(firstTarget)[i]
			}
			transition.columns = append(transition.columns, pair)
		}
	}
}
