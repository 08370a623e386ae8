package soa

// Column reaches one component in the chunks and rows of the query that declared it.
type Column[T, V any] struct {
	query *Query // that declared it
	c     *component
	write bool // it was declared for writing
}

// Read requires c, and declares that q reads it.
func Read[T, V any](q *Query, c Component[T, V]) Column[T, V] {
	col := ReadOptional(q, c)
	q.require(col.c)
	return col
}

// Write requires c, and declares that q reads and writes it.
func Write[T, V any](q *Query, c Component[T, V]) Column[T, V] {
	col := WriteOptional(q, c)
	q.require(col.c)
	return col
}

// ReadOptional declares that q reads c where it is present.
func ReadOptional[T, V any](q *Query, c Component[T, V]) Column[T, V] {
	return Column[T, V]{query: q, c: q.declare(c, false)}
}

// WriteOptional declares that q reads and writes c where it is present.
func WriteOptional[T, V any](q *Query, c Component[T, V]) Column[T, V] {
	return Column[T, V]{query: q, c: q.declare(c, true), write: true}
}

// In returns the chunk's values as plain slices of [Chunk.Len] elements, or nil
// slices if the component is optional and absent. For a column declared for writing,
// calling it is what marks the chunk as changed.
func (col Column[T, V]) In(c Chunk) (slices V) {
	first := col.c.inChunk(col.query, c, col.write)
	if first != nil {
		fillMirror(&slices, first, int(c.lo), int(c.hi))
	}
	return slices
}

// Present reports whether the chunk's entities have the component.
func (col Column[T, V]) Present(c Chunk) bool {
	col.c.inChunk(col.query, c, false) // for its checks alone, since it gives nil for a tag that is present
	return col.c.firstColumnIn(c.table.id) != nil
}

// Has reports whether the row's entity has the component.
func (col Column[T, V]) Has(r Row) bool {
	first, _ := col.c.inRow(col.query, r)
	return first != nil
}

// Get returns the row's value, or zero if the component is optional and absent.
func (col Column[T, V]) Get(r Row) (value T) {
	first, row := col.c.inRow(col.query, r)
	if first == nil {
		return value
	}
	return load[T](col.c, first, row)
}

// Set replaces the row's value. It panics if the component is absent.
func (col Column[T, V]) Set(r Row, value T) {
	col.c.mustBeWritable(col.write)
	first, row := col.c.inRow(col.query, r)
	if first == nil {
		col.c.fail("is not on %v; check with Has", r.Entity())
	}
	if len(first.dirty) > 0 {
		first.markRow(row, ^col.query.ownBits(col.c))
	}
	store(col.c, first, row, value)
}

// inChunk returns c's first column in a chunk of q, or nil if c is absent or has no data. A write marks the chunk as
// changed for every watcher but q.
func (c *component) inChunk(q *Query, chunk Chunk, write bool) *column {
	if chunk.query != q {
		c.failWrongQuery()
	}
	if c.sparse != nil || q.filtersSparse() {
		c.fail("has no slices in a query on sparse components; " +
			"go through Chunk.Rows, or use a Lookup for the sparse one")
	}
	first := c.firstColumnIn(chunk.table.id)
	if first == nil || len(c.layouts) == 0 {
		return nil
	}
	if write && len(first.dirty) > 0 {
		first.markRow(int(chunk.lo), ^q.ownBits(c))
	}
	return first
}

// inRow is like locate for a row of q.
func (c *component) inRow(q *Query, r Row) (first *column, row int) {
	if r.query != q {
		c.failWrongQuery()
	}
	if c.sparse != nil {
		return c.locate(r.Entity())
	}
	return c.firstColumnIn(r.table.id), r.row
}

func (c *component) failWrongQuery() {
	c.fail("was declared by another query than the one in use; call Read or Write on this one")
}
