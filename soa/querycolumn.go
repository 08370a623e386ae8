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
		fillMirror(&slices, first, int(c.lo), int(c.hi), col.write)
	}
	return slices
}

// Present reports whether the chunk's entities have the component.
func (col Column[T, V]) Present(c Chunk) bool {
	col.c.checkChunk(col.query, c)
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
	if r.nested {
		col.c.checkNested(col.query, r.table, false)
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
	if r.nested {
		col.c.checkNested(col.query, r.table, true)
	}
	if !col.c.unnoticed {
		col.c.noteRowSet(r, first, row)
	}
	store(col.c, first, row, value)
}

// inChunk returns c's first column in a chunk of q, or nil if c is absent or has no data.
func (c *component) inChunk(q *Query, chunk Chunk, write bool) *column {
	c.checkChunk(q, chunk)
	first := c.firstColumnIn(chunk.table.id)
	if first == nil || len(c.layouts) == 0 {
		return nil
	}
	if chunk.nested {
		c.checkNested(q, chunk.table, write)
	}
	if write && !c.unnoticed {
		c.noteFetch(q, first, int(chunk.lo))
	}
	return first
}

// checkChunk panics unless a column of q may have the chunk's slices.
func (c *component) checkChunk(q *Query, chunk Chunk) {
	if chunk.query != q {
		c.failWrongQuery()
	}
	c.check(q.access)
	if c.sparse != nil || q.bySparse {
		c.fail("has no slices in a query on sparse components; " +
			"go through Chunk.Rows, or use a Lookup for the sparse one")
	}
}

// noteFetch notes that q may write anywhere in a row's chunk. That counts as changed for every watcher but q.
func (c *component) noteFetch(q *Query, first *column, row int) {
	first.markRow(row, ^q.ownBits(c))
	if c.relation != nil {
		c.relation.noteFetch()
	}
}

// noteRowSet is noteFetch for a write to one row, of which a relation can hear at once.
func (c *component) noteRowSet(r Row, first *column, row int) {
	if r.query.access.Parallel() {
		c.noteFetch(r.query, first, row) // or else the jobs would queue for the relation's lock
		return
	}
	first.markRow(row, ^r.query.ownBits(c))
	c.noteSet(r.Entity())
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

const wrongQuery = "was declared by another query than the one in use; call Read or Write on this one"

func (c *component) failWrongQuery() { c.fail(wrongQuery) }
