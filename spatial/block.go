package spatial

import (
	"iter"

	"github.com/skein/skein/internal/grid/cells"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// Block is a few hundred points in neighbouring cells. It is valid only in the
// function that it was handed to.
type Block struct {
	grid   *Grid
	index  int
	search cells.Search
	near   Neighbours
}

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
	g.radius, g.visit = radius, visit
	w.For(g.Blocks(), g.body)
}

func (g *Grid) visitBlocks(w *jobs.Worker, lo, hi int) {
	b := g.scratch.Get(w)
	defer g.scratch.Put(w, b)
	for b.grid, b.index = g, lo; b.index < hi; b.index++ {
		g.visit(w, b)
	}
}

// Index returns the block's number, below [Grid.Blocks]. Results kept by it and merged
// in its order do not depend on the workers.
func (b *Block) Index() int { return b.index }

// Neighbours yields the index of each point of the block, with all other points within
// the radius of it. Vector kernels have done the filtering.
func (b *Block) Neighbours() iter.Seq2[int, *Neighbours] {
	return func(yield func(int, *Neighbours) bool) { b.list(false, yield) }
}

// Pairs is like [Block.Neighbours] but lists only neighbours with a higher index, so
// that over all blocks each pair comes once.
func (b *Block) Pairs() iter.Seq2[int, *Neighbours] {
	return func(yield func(int, *Neighbours) bool) { b.list(true, yield) }
}

func (b *Block) list(forward bool, yield func(int, *Neighbours) bool) {
	listing := cells.Listing{Radius: b.grid.radius, ByRef: true, Forward: forward}
	b.search.Block(b.grid.cells, b.index, listing, func(index, n int) bool {
		b.near.Index, b.near.Offset, b.near.Distance2 = b.search.Found(n)
		return yield(index, &b.near)
	})
}
