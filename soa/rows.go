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
			r.columns = append(r.columns, newColumn(l))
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

// reallocate moves every column to memory for at least n rows.
func (r *rows) reallocate(n int) {
	r.entities = grow.Reserve(r.entities, n)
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
		r.columns[i].clearPointers(min(n, r.len()), r.len())
	}
	r.entities = r.entities[:n]
}

// copyFrom makes r equal to src, dirty bits included. Either both have the same columns, or one is the zero value.
func (r *rows) copyFrom(src *rows) {
	if r.columns == nil {
		for i := range src.columns {
			r.columns = append(r.columns, newColumn(src.columns[i].layout))
		}
	}
	r.resize(src.len())
	copy(r.entities, src.entities)
	for i := range src.columns {
		to, from := &r.columns[i], &src.columns[i]
		to.copyValues(to.data, from.data, src.len())
		to.dirty = append(to.dirty[:0], from.dirty...)
	}
}

// footprint returns the bytes allocated.
func (r *rows) footprint() int {
	perRow := entitySize
	for i := range r.columns {
		perRow += r.columns[i].stride
	}
	return cap(r.entities)*int(perRow) + capacityBytes(r.columns)
}
