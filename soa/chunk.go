package soa

import (
	"iter"
	"slices"
)

// chunkRows is the unit of scheduling and of change detection, not of allocation:
// a column is contiguous across its chunks. Changing it changes results.
const chunkRows = 2048

// chunksFor returns how many chunks that many rows take.
func chunksFor(rows int) int { return (rows + chunkRows - 1) / chunkRows }

// Chunk is a run of rows in one archetype, as a query sees it. It is valid, like the
// slices taken from it, until the next structural change.
type Chunk struct {
	query         *Query // that yielded it, whose Columns alone may read it
	table         *table // that holds its rows
	lo, hi        int32  // its rows are [lo, hi) of the table
	index, offset int32  // see Index and Offset
	nested        bool   // it comes from a loop inside a parallel visit; see check.go
}

// Len returns the number of rows, which is at least 1.
func (c Chunk) Len() int { return int(c.hi - c.lo) }

// Index returns how many chunks of the query's archetypes come before this one.
// Results kept by it and merged in its order do not depend on the workers.
func (c Chunk) Index() int { return int(c.index) }

// Offset returns how many rows of the query's archetypes come before this chunk.
func (c Chunk) Offset() int { return int(c.offset) }

// Entities returns the entity of each row. Do not modify the slice.
func (c Chunk) Entities() []Entity { return c.table.entities[c.lo:c.hi:c.hi] }

// Row returns row i of the chunk, whether or not it meets the query's conditions on
// sparse components.
func (c Chunk) Row(i int) Row {
	_ = c.Entities()[i] // columns check no bounds, so a bad i must panic here
	return Row{query: c.query, table: c.table, row: int(c.lo) + i, nested: c.nested}
}

// Rows visits those of the chunk's rows that meet the query's conditions on sparse
// components. The compiler inlines the loop's body into it, so with [Pointers] this is the
// fastest way to go entity by entity.
func (c Chunk) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		// The inner loop has no call of its own, and so keeps its variables in registers.
		for lo, hi := c.runFrom(c.lo); lo < hi; lo, hi = c.runFrom(hi) {
			for row := lo; row < hi; row++ {
				if !yield(Row{query: c.query, table: c.table, row: int(row), nested: c.nested}) {
					return
				}
			}
		}
	}
}

// runFrom returns the next run of the table's rows that are in the chunk and meet the conditions on sparse components.
// It is empty if there is none.
func (c Chunk) runFrom(row int32) (lo, hi int32) {
	if !c.query.bySparse {
		return row, c.hi
	}
	matches := func(row int32) bool { return Row{query: c.query, table: c.table, row: int(row)}.matchesSparse() }
	lo = row
	for lo < c.hi && !matches(lo) {
		lo++
	}
	hi = lo
	for hi < c.hi && matches(hi) {
		hi++
	}
	return lo, hi
}

// Row is one entity, as a query sees it. It is valid until the next structural change.
type Row struct {
	query  *Query // that yielded it, whose Columns alone may read it
	table  *table // that holds it
	row    int    // in the table, not in the chunk
	nested bool   // as for its chunk
}

// Entity returns the row's entity.
func (r Row) Entity() Entity { return r.table.entities[r.row] }

// matchesSparse reports whether the row meets its query's conditions on sparse components.
func (r Row) matchesSparse() bool {
	index := r.Entity().index
	has := func(set *sparseSet) bool { return set.row(index) >= 0 }
	for _, set := range r.query.requiredSets {
		if !has(set) {
			return false
		}
	}
	for i := range r.query.alternatives {
		if one := &r.query.alternatives[i]; !r.table.mask.intersects(&one.mask) && !slices.ContainsFunc(one.sets, has) {
			return false
		}
	}
	return !slices.ContainsFunc(r.query.excludedSets, has)
}
