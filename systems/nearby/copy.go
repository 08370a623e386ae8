package nearby

import (
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/soa"
)

// Copy is one component of every entity of an [Index], as it was at the last build, or at
// the start of a later pass.
type Copy[T, V any] struct {
	index    *Index
	gatherer *soa.Gatherer[T]
	values   []T // by entity number
}

// A copier is a [Copy] of any type, or an [EntityList].
type copier interface {
	// prepare makes room for the entities of the last build, and finds their columns.
	prepare()

	// fill copies the entities with the numbers [lo, hi). Jobs call it side by side.
	fill(lo, hi int)

	// writable reports whether a pass can change what it copies.
	writable() bool
}

// Gather makes each build of x copy a column of its query. The component can have any
// storage; where it is optional and absent, the copy holds zero.
func Gather[T, V any](x *Index, column soa.Column[T, V]) *Copy[T, V] {
	c := &Copy[T, V]{index: x, gatherer: soa.NewGatherer(column)}
	x.copies = append(x.copies, c)
	return c
}

// Values returns the values by entity number. Do not modify the slice, or keep it past
// the next build.
func (c *Copy[T, V]) Values() []T { return c.values }

// Set sets the component of entity number i, which must belong to the block being
// visited. The copy stays as it was, so no neighbour sees the change in this pass. The column
// must have been declared for writing.
func (c *Copy[T, V]) Set(i int, value T) { c.gatherer.Set(soa.Place(c.index.tree.Refs[i]), value) }

func (c *Copy[T, V]) prepare() {
	c.values = grow.Scratch(c.values, c.index.Len())
	c.gatherer.Bind(c.index.entities.Chunks)
}

func (c *Copy[T, V]) fill(lo, hi int) {
	c.gatherer.Gather(c.values[lo:hi], c.index.entities.Places()[lo:hi])
}

func (c *Copy[T, V]) writable() bool { return c.gatherer.Writable() }

// EntityList is the entities of an [Index]. Unlike [Index.Entity], it outlasts structural changes.
type EntityList struct {
	index   *Index
	byChunk [][]soa.Entity // the world's own, during a build
	values  []soa.Entity   // by entity number
}

// Entities makes each build of x list its entities.
func Entities(x *Index) *EntityList {
	l := &EntityList{index: x}
	x.copies = append(x.copies, l)
	return l
}

// Values is like [Copy.Values].
func (l *EntityList) Values() []soa.Entity { return l.values }

func (l *EntityList) prepare() {
	l.values = grow.Scratch(l.values, l.index.Len())
	l.byChunk = l.byChunk[:0]
	for _, c := range l.index.entities.Chunks {
		l.byChunk = append(l.byChunk, c.Entities())
	}
}

func (l *EntityList) fill(lo, hi int) {
	byChunk, refs := l.byChunk, l.index.tree.Refs[lo:hi]
	values := l.values[lo:][:len(refs)]
	for i, ref := range refs {
		values[i] = byChunk[ref.Part()][ref.Row()]
	}
}

func (l *EntityList) writable() bool { return false }
