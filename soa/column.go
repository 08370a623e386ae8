package soa

// Column reaches one component in the chunks and rows of the query that declared it.
type Column[T, V any] struct {
	query *Query
	c     *component
	write bool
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
	return Column[T, V]{q, q.declare(c, false), false}
}

// WriteOptional declares that q reads and writes c where it is present.
func WriteOptional[T, V any](q *Query, c Component[T, V]) Column[T, V] {
	return Column[T, V]{q, q.declare(c, true), true}
}

// In returns the chunk's values as plain slices of [Chunk.Len] elements, or nil
// slices if the component is optional and absent. For a column declared for writing,
// calling it is what marks the chunk as changed.
func (col Column[T, V]) In(c Chunk) (slices V) {
	if first := col.c.inChunk(col.query, c, col.write); first != nil {
		view(&slices, first, int(c.lo), int(c.hi))
	}
	return slices
}

// Present reports whether the chunk's entities have the component.
func (col Column[T, V]) Present(c Chunk) bool {
	col.c.inChunk(col.query, c, false)
	return col.c.home(c.table.id) != nil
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
	if len(first.unseen) > 0 {
		first.markRow(row, ^col.query.ownBits(col.c))
	}
	store(col.c, first, row, value)
}

func (c *component) inChunk(q *Query, chunk Chunk, write bool) *column {
	if chunk.query != q {
		c.failForeign()
	}
	if c.set != nil || q.filtersSparse() {
		c.fail("has no slices in a query on sparse components; go through Chunk.Rows, or use a Lookup for the sparse one")
	}
	first := c.home(chunk.table.id)
	if first == nil || len(c.layouts) == 0 {
		return nil
	}
	if write && len(first.unseen) > 0 {
		first.markRow(int(chunk.lo), ^q.ownBits(c))
	}
	return first
}

func (c *component) inRow(q *Query, r Row) (first *column, row int) {
	if r.query != q {
		c.failForeign()
	}
	if c.set != nil {
		return c.locate(r.Entity())
	}
	return c.home(r.table.id), r.row
}

func (c *component) failForeign() {
	c.fail("was declared by another query than the one in use; call Read or Write on this one")
}
