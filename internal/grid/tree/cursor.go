package tree

import (
	"iter"

	"github.com/skein/skein/vec"
)

// Neighbours is the shape of spatial.Neighbours, which this package cannot import.
type Neighbours interface{ ~neighbours }

type neighbours = struct {
	Index     []int32
	Offset    vec.Vec3s
	Distance2 []float32
}

// Cursor is one job's place in a [Sweep]: a block, and the memory for listing its neighbours.
type Cursor[N Neighbours] struct {
	lister
	near N
}

// Block returns the number of the block.
func (c *Cursor[N]) Block() int { return c.block }

// List yields the id of each point of the block, with its neighbours. If forward is set it
// lists only those with a greater id, so that over all blocks each pair comes once.
func (c *Cursor[N]) List(forward bool) iter.Seq2[int, *N] {
	return func(yield func(int, *N) bool) { c.list(forward, yield) }
}

func (c *Cursor[N]) list(forward bool, yield func(int, *N) bool) {
	c.listBlock(forward, func(id, lo, hi int) bool {
		// Field by field: copying a struct just built would stall on its stores.
		near, hits := fieldsOf(&c.near), &c.hits
		near.Index = hits.IDs[lo:hi:hi]
		near.Offset.X = hits.Offsets[0][lo:hi:hi]
		near.Offset.Y = hits.Offsets[1][lo:hi:hi]
		near.Offset.Z = hits.Offsets[2][lo:hi:hi]
		near.Distance2 = hits.Distance2[lo:hi:hi]
		return yield(id, &c.near)
	})
}
