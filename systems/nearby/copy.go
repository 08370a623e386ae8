package nearby

import (
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/soa"
)

// Copy is one component of every entity of an [Index], as it was at the last build.
type Copy[T, V any] struct {
	index  *Index
	column soa.Column[T, V]
	values []T
}

type copier interface {
	resize(n int)
	fill(lo, hi int)
}

// Gather makes each build of x copy a column of its query. The component can have any
// storage; where it is optional and absent, the copy holds zero.
func Gather[T, V any](x *Index, column soa.Column[T, V]) *Copy[T, V] {
	c := &Copy[T, V]{index: x, column: column}
	x.copies = append(x.copies, c)
	return c
}

// Values returns the values by entity number. Do not modify the slice, or keep it past
// the next build.
func (c *Copy[T, V]) Values() []T { return c.values }

// Set sets the component of entity number i, which must belong to the block being
// visited. The copy stays as it was, so no neighbour sees the change. The column must
// have been declared for writing.
func (c *Copy[T, V]) Set(i int, value T) { c.column.Set(c.index.Row(i), value) }

func (c *Copy[T, V]) resize(n int) { c.values = grow.Scratch(c.values, n) }

func (c *Copy[T, V]) fill(lo, hi int) {
	for i := lo; i < hi; i++ {
		c.values[i] = c.column.Get(c.index.Row(i))
	}
}

// EntityList is the entities of an [Index]. Unlike [Index.Entity], it outlasts structural changes.
type EntityList struct {
	index  *Index
	values []soa.Entity
}

// Entities makes each build of x list its entities.
func Entities(x *Index) *EntityList {
	l := &EntityList{index: x}
	x.copies = append(x.copies, l)
	return l
}

// Values is like [Copy.Values].
func (l *EntityList) Values() []soa.Entity { return l.values }

func (l *EntityList) resize(n int) { l.values = grow.Scratch(l.values, n) }

func (l *EntityList) fill(lo, hi int) {
	for i := lo; i < hi; i++ {
		l.values[i] = l.index.Entity(i)
	}
}
