package soa

import (
	"unsafe"

	"github.com/skein/skein/internal/grow"
)

// rows is a list of entities with columns alongside. It is the body of a table,
// of a sparse set and of a singleton, and of their copies in a snapshot.
type rows struct {
	entities []Entity // every column has this slice's capacity
	columns  []column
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
		r.grow(n)
	}
}

func (r *rows) grow(n int) {
	r.entities = grow.Reserve(r.entities, n)
	for i := range r.columns {
		c := &r.columns[i]
		data := c.allocate(cap(r.entities))
		c.copyValues(data, c.data, r.len())
		c.data = data
	}
}

// pushReserved adds a row, for which there must be room. The caller must fill its columns.
func (r *rows) pushReserved(e Entity) (row int) {
	row = len(r.entities)
	r.entities = r.entities[:row+1]
	r.entities[row] = e
	return row
}

// dropEntity replaces a row's entity with the last one, and returns that.
// The caller must do the same for the columns.
func (r *rows) dropEntity(row int) (moved Entity) {
	last := len(r.entities) - 1
	moved = r.entities[last]
	r.entities[row] = moved
	r.entities = r.entities[:last]
	return moved
}

// resize drops rows from the end, or adds rows that the caller must fill.
func (r *rows) resize(n int) {
	r.reserve(n)
	for i := range r.columns {
		r.columns[i].forget(min(n, r.len()), r.len())
	}
	r.entities = r.entities[:n]
}

// copyFrom makes r equal to src, which has the same columns or none.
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
		to.unseen = append(to.unseen[:0], from.unseen...)
	}
}

// footprint returns the bytes allocated.
func (r *rows) footprint() int {
	perRow := unsafe.Sizeof(Entity{})
	for i := range r.columns {
		perRow += r.columns[i].stride
	}
	return cap(r.entities)*int(perRow) + cap(r.columns)*int(unsafe.Sizeof(column{}))
}
