package soa

// Gatherer copies one component of many rows, in any order, at a fraction of the cost of a [Column.Get] for each. The
// component can have any storage but that of a [List].
//
// It serves a program that has put rows in an order of its own, as with package spatial. With package systems/nearby,
// use its Gather instead.
type Gatherer[T any] struct {
	query  *Query // that declared the column
	c      *component
	write  bool    // the column was declared for writing
	triple bool    // a value is three columns of 4 bytes without pointers, as a Vec3 is
	chunks []Chunk // those of the last Bind

	// sources has an entry for each column of each chunk, chunk by chunk. It is empty unless the tables hold values.
	sources []gatherSource
}

// A gatherSource is one column in one chunk.
type gatherSource struct {
	data address // of the chunk's first row, or of a zero value if the component is absent
	rows uint32  // how many the chunk has
	mask uint32  // 0 if the component is absent, so that every row reads that zero value with no branch
}

// NewGatherer returns a gatherer for a column. It has no rows until [Gatherer.Bind].
func NewGatherer[T, V any](col Column[T, V]) *Gatherer[T] {
	if col.c.pool != nil {
		col.c.fail("is a List, which cannot be gathered; use a Lookup")
	}
	return &Gatherer[T]{query: col.query, c: col.c, write: col.write, triple: col.c.isTriple()}
}

func (c *component) isTriple() bool {
	for i, l := range c.layouts {
		if l.size != 4 || l.offset != uintptr(4*i) || l.pointerWords != nil {
			return false
		}
	}
	return len(c.layouts) == 3
}

// Bind sets the chunks that places refer to: chunk number i is chunks[i]. They must come from the
// column's query, and the gatherer keeps the slice. Bind again after a structural change.
func (g *Gatherer[T]) Bind(chunks []Chunk) {
	g.c.check(g.query.access)
	g.chunks = chunks
	g.sources = g.sources[:0]
	for _, chunk := range chunks {
		if chunk.query != g.query {
			g.c.failWrongQuery()
		}
		if g.c.sparse != nil {
			continue
		}
		// A chunk that is out of date may reach past the end of its table.
		rows := uint32(max(0, min(int(chunk.hi), chunk.table.len())-int(chunk.lo)))
		first := g.c.firstColumnIn(chunk.table.id)
		for i, l := range g.c.layouts {
			source := gatherSource{data: partOf(g.c.zero, l.offset), rows: rows}
			if first != nil && rows > 0 {
				source.data = g.c.columns(first)[i].at(int(chunk.lo))
				source.mask = chunkRows - 1
			}
			g.sources = append(g.sources, source)
		}
	}
}

// Gather sets dst[i] to the value at places[i], or to zero where the component is optional and
// absent. It marks nothing as changed, and any number of jobs can call it at once. It panics if
// dst is shorter than places, or if a place is not in the chunks.
func (g *Gatherer[T]) Gather(dst []T, places []Place) {
	if len(dst) < len(places) {
		g.c.fail("was gathered from %d places into %d values; make room for each", len(places), len(dst))
	}
	dst = dst[:len(places)]
	switch {
	case len(g.sources) == 0:
		g.gatherByEntity(dst, places)
	case g.triple:
		gatherTriples(dst, places, g.sources)
	case g.c.storage == InSplit:
		gatherSplit(dst, places, g.sources, g.c.layouts)
	default:
		gatherWhole(dst, places, g.sources)
	}
}

// gatherByEntity serves the components that have no column in a table: sparse ones and tags.
func (g *Gatherer[T]) gatherByEntity(dst []T, places []Place) {
	clear(dst)
	set := g.c.sparse
	hasValues := set != nil && len(set.columns) > 0
	for i, place := range places {
		t, row := locatePlace(g.chunks, place)
		if !hasValues {
			continue
		}
		if at := set.row(t.entities[row].index); at >= 0 {
			dst[i] = *element[T](set.columns[0].data, at)
		}
	}
}

// Set is [Column.Set] for the row at a place. The column must have been declared for writing. Jobs may call it at once
// for different places.
func (g *Gatherer[T]) Set(place Place, value T) {
	g.c.mustBeWritable(g.write)
	t, row := locatePlace(g.chunks, place)
	first := g.c.firstColumnIn(t.id)
	if g.c.sparse != nil {
		first, row = g.c.locate(t.entities[row])
	}
	if first == nil {
		g.failAbsent(place)
	}
	if !g.c.unnoticed {
		g.c.noteFetch(g.query, first, row)
	}
	if g.triple {
		storeTriple(first, row, addressOf(&value))
		return
	}
	store(g.c, first, row, value)
}

func (g *Gatherer[T]) failAbsent(place Place) {
	t, row := locatePlace(g.chunks, place)
	g.c.fail("is not on %v; check with Has", t.entities[row])
}

// Writable reports whether the column's access may set the component, in any way. If not,
// what was gathered stays true for as long as the system runs.
func (g *Gatherer[T]) Writable() bool {
	return g.query.access.exclusive || g.query.access.writes.has(g.c.id)
}

// locatePlace returns the table of a place and its row there. It panics if there is no such row.
func locatePlace(chunks []Chunk, place Place) (t *table, row int) {
	if place.chunk() < len(chunks) {
		c := &chunks[place.chunk()]
		row = int(c.lo) + int(place.row())
		if row < int(c.hi) && row < len(c.table.entities) {
			return c.table, row
		}
	}
	panic(badPlace(place))
}
