package spatial

import (
	"iter"

	"github.com/skein/skein/internal/grid/cells"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// Block is a few hundred points in neighbouring cells. It is valid only in the
// function that it was handed to.
type Block struct{ cursor cells.Cursor[Neighbours] }

// Neighbours is the points near one point, as columns of one length. It is valid until
// the loop moves on, and may be modified.
type Neighbours struct {
	Index     []int32
	Offset    vec.Vec3s // from the point to each neighbour
	Distance2 []float32 // the offsets' squared lengths
}

// Blocks returns the number of blocks that [Grid.EachBlock] visits.
func (g *Grid) Blocks() int { return g.cells.Blocks() }

// EachBlock calls visit for every block, in parallel on w's pool. Each point is in one
// block. The radius must be positive, and at most half of any period.
// Two calls may not overlap.
func (g *Grid) EachBlock(w *jobs.Worker, radius float32, visit func(w *jobs.Worker, b *Block)) {
	g.cells.CheckRadius("spatial", radius)
	w.For(g.Blocks(), g.sweep.Prepare(cells.Listing{Radius: radius, ByRef: true}, visit))
}

// Index returns the block's number, below [Grid.Blocks]. Results kept by it and merged
// in its order do not depend on the workers.
func (b *Block) Index() int { return b.cursor.Block() }

// Neighbours yields the index of each point of the block, with all other points within
// the radius of it. Vector kernels have done the filtering.
func (b *Block) Neighbours() iter.Seq2[int, *Neighbours] {
	return b.cursor.List(false)
}

// Pairs is like [Block.Neighbours] but lists only neighbours with a higher index, so
// that over all blocks each pair comes once.
func (b *Block) Pairs() iter.Seq2[int, *Neighbours] {
	return b.cursor.List(true)
}
