package soa

import "github.com/skein/skein/internal/grow"

// rows is a list of entities with columns alongside. It is the body of a table,
// of a sparse set and of a singleton, and of their copies in a snapshot.
type rows struct {
	entities []Entity // by row; its length and capacity are those of every column too
	columns  []column // those of each component in turn
}

func newRows(components ...*component) rows {
	var r rows
	for _, c := range components {
		for _, l := range c.layouts {
			col := newColumn(l)
			col.pool = c.pool
			r.columns = append(r.columns, col)
		}
	}
	return r
}

func (r *rows) len() int { return len(r.entities) }

// reserve makes room for n rows in all.
func (r *rows) reserve(n int) {
	if n > cap(r.entities) {
		r.reallocate(n)
	}
}

// reallocate moves every column to new memory for at least n rows.
func (r *rows) reallocate(n int) {
	r.entities = append(grow.Reserve([]Entity(nil), n), r.entities...)
	for i := range r.columns {
		c := &r.columns[i]
		data := c.allocate(cap(r.entities))
		c.copyValues(data, c.data, r.len())
		c.data = data
	}
}

// appendEntity adds a row, for which the caller must have reserved room. The caller must also fill its columns.
func (r *rows) appendEntity(e Entity) (row int) {
	row = len(r.entities)
	r.entities = r.entities[:row+1]
	r.entities[row] = e
	return row
}

// swapRemoveEntity replaces a row's entity with the last one, and returns that.
// The caller must do the same for the columns.
func (r *rows) swapRemoveEntity(row int) (swapped Entity) {
	last := len(r.entities) - 1
	swapped = r.entities[last]
	r.entities[row] = swapped
	r.entities = r.entities[:last]
	return swapped
}

// resize drops rows from the end, or adds rows that the caller must fill.
func (r *rows) resize(n int) {
	r.reserve(n)
	for i := range r.columns {
		r.columns[i].releaseLists(n, r.len())
		r.columns[i].clearPointers(min(n, r.len()), r.len())
	}
	r.entities = r.entities[:n]
}

// shapeLike gives r the length and the dirty bits of src, ready for its rows to be copied. Either both have the same
// columns, or src is the zero value.
func (r *rows) shapeLike(src *rows) {
	r.resize(src.len())
	for i := range src.columns {
		r.columns[i].dirty = append(r.columns[i].dirty[:0], src.columns[i].dirty...)
	}
}

// copyColumns copies the values in the rows [lo, hi) of src to the same rows of r.
func (r *rows) copyColumns(src *rows, lo, hi int) {
	for i := range src.columns {
		r.columns[i].copyRows(&src.columns[i], lo, hi)
	}
}

// chunkEntities returns the entities of the chunk that starts at a row, which may lie past the end.
func (r *rows) chunkEntities(lo int) []Entity {
	return r.entities[min(lo, r.len()):min(lo+chunkRows, r.len())]
}

// footprint returns the bytes allocated.
func (r *rows) footprint() int {
	perRow := entitySize
	for i := range r.columns {
		perRow += r.columns[i].stride
	}
	return cap(r.entities)*int(perRow) + capacityBytes(r.columns)
}
