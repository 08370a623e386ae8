package soa

// A list component has one column, of slices. Each row owns the block of memory behind its slice:
//
//	row   path                          the component's listPool
//	 0    ──▶ [a b c ·]                 blocks of 4    [· · · ·]  [· · · ·]
//	 1    nil                           blocks of 8    [· · · · · · · ·]
//	 2    ──▶ [d e f g h · · ·]
//
// A row that moves takes its block along, as any slice would. A value that is stored is copied into the row's block,
// and a row that is dropped gives its block back. So no two rows ever share one, and steady use allocates nothing.

// maxListLength is the most elements that one list can have.
const maxListLength = 1 << 24

// List registers a component that holds any number of values of E for each entity, up to 16,777,216: a
// path, an inventory, a queue of orders. E may be whatever a [Whole] component may. In other ways it is like [Split].
//
// The world keeps its own copy of each list that it is given. A slice that it returns is a view, valid until
// that list is next changed or the next structural change. A view is safe as the argument of any call,
// even one that changes that list.
//
// Go allocates a slice literal that is passed to With, Add or Set. To allocate nothing, reuse a slice, or pass the
// elements to [Append] or [Lists.Set].
func List[E any](w *World, name string, options ...Option) Component[[]E, Lists[E]] {
	return Component[[]E, Lists[E]]{Schema: register[[]E, Lists[E]](w, name, InList, options)}
}

// Lists is the lists of a chunk's rows, as [Column.In] shows a [List] component. It is valid until the next structural
// change.
type Lists[E any] struct {
	// The code of fillMirror depends on this layout.
	rows [][]E
	pool *listPool // nil unless the column was declared for writing
}

// Len returns the number of lists, which is 0 if the component is optional and absent.
func (l Lists[E]) Len() int { return len(l.rows) }

// At returns the list of row i, which is valid until that list is next changed or the next structural change. If the
// column was declared for writing, its elements may be changed in place.
func (l Lists[E]) At(i int) []E {
	list := l.rows[i]
	return list[:len(list):len(list)]
}

// Set makes list i a copy of the values, which may be a part of it: Set(i, At(i)[1:]...) drops the first.
func (l Lists[E]) Set(i int, values ...E) { spliceList(l.writablePool(), &l.rows[i], 0, values) }

// Append adds the values to the end of list i.
func (l Lists[E]) Append(i int, values ...E) {
	spliceList(l.writablePool(), &l.rows[i], len(l.rows[i]), values)
}

func (l Lists[E]) writablePool() *listPool {
	if l.pool == nil {
		panic("soa: a list is absent, or was declared for reading only; declare it with Write")
	}
	return l.pool
}

// A listHandle is the [Component] or a [Lookup] of a list of E.
type listHandle[E any] interface {
	Get(e Entity) ([]E, bool)
	locateForSet(e Entity) (c *component, first *column, row int)
}

// Append adds the values to the end of e's list, given a [List] component or a [Lookup] of one.
// It panics where the handle's Set would.
func Append[E any, H listHandle[E]](list H, e Entity, values ...E) {
	c, first, row := list.locateForSet(e)
	if first.pool == nil {
		c.fail("is no List; register it as one to append to it")
	}
	stored := element[[]E](first.data, row)
	spliceList(first.pool, stored, len(*stored), values)
}

// storeValue stores a copy of the value at src in a row.
func (c *column) storeValue(row int, src address) {
	if c.pool != nil {
		c.pool.assign(c.listAt(row), pointerTo[listHeader](src))
	} else {
		c.copyValues(c.at(row), src, 1)
	}
}

// storeRows is storeValue for each of the rows [lo, hi).
func (c *column) storeRows(lo, hi int, src address) {
	if c.pool == nil {
		c.fill(lo, hi, src)
		return
	}
	for row := lo; row < hi; row++ {
		c.storeValue(row, src)
	}
}

// copyRows stores copies of the rows [lo, hi) of src in the same rows of c.
func (c *column) copyRows(src *column, lo, hi int) {
	if c.pool == nil {
		c.copyValues(c.at(lo), src.at(lo), hi-lo)
		return
	}
	for row := lo; row < hi; row++ {
		to, from := c.listAt(row), src.listAt(row)
		if to.cap > 2*c.pool.capacityFor(from.len) {
			c.pool.release(to) // or else every row would in time have room for the longest list
		}
		c.pool.assign(to, from)
	}
}

// releaseLists gives back the blocks of the rows [lo, hi), which are being dropped. Only lists have any.
func (c *column) releaseLists(lo, hi int) {
	for row := lo; c.pool != nil && row < hi; row++ {
		c.pool.release(c.listAt(row))
	}
}

// elementsOf returns the elements of a row's list as a column, and how many there are.
func (c *column) elementsOf(row int) (elements column, n int) {
	list := c.listAt(row)
	elements = newColumn(c.elements)
	elements.data = list.data
	return elements, list.len
}
