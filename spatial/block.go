package spatial

import (
	"iter"

	"github.com/skein/skein/internal/grid/tree"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// Block is up to 256 points, most of which lie together. It is valid only in the
// function that it was handed to.
type Block struct{ cursor tree.Cursor[Neighbours] }

// Neighbours is the points near one point, as columns of one length. It is valid until
// the loop moves on, and may be modified.
type Neighbours struct {
	Index     []int32
	Offset    vec.Vec3s // from the point to each neighbour
	Distance2 []float32 // the offsets' squared lengths
}

// OffsetAt returns the offset to the neighbour at Index[k]. In a loop it is faster than Offset.At,
// for which the compiler copies the three slices each time.
func (n *Neighbours) OffsetAt(k int) vec.Vec3 {
	return vec.Vec3{X: n.Offset.X[k], Y: n.Offset.Y[k], Z: n.Offset.Z[k]}
}

// Blocks returns the number of blocks that [Grid.EachBlock] visits.
func (g *Grid) Blocks() int { return g.tree.Blocks() }

// EachBlock calls visit for every block, in parallel on w's pool. Each point is in one
// block. The radius must be positive, and at most half of any period.
// Two calls may not overlap.
func (g *Grid) EachBlock(w *jobs.Worker, radius float32, visit func(w *jobs.Worker, b *Block)) {
	g.Search(w, Search{Filter: Filter{Radius: radius}}, visit)
}

// Search says what every point of a [Grid] looks for. No point finds itself.
type Search struct {
	Filter

	// Among, if it is set, holds the points to find, and neighbours have its indices. It must
	// have the same period.
	Among *Grid

	// RadiusOf, if it is set, gives point i its own radius in place of the filter's. There 0 is
	// no distance, and a point with a negative one finds nothing. It is called in parallel.
	RadiusOf func(i int) float32

	// IgnoreOf, if it is set, adds to the layers that point i ignores, such as its own team.
	// It is called in parallel.
	IgnoreOf func(i int) Layers
}

// Search is [Grid.EachBlock] with a choice of what each point looks for: the nearest, other layers, another grid or a
// radius of its own. In a periodic grid, no radius may be more than half of any period, counting that of a sphere that
// it touches. A search for the nearest has no such limit.
func (g *Grid) Search(w *jobs.Worker, search Search, visit func(w *jobs.Worker, b *Block)) {
	pass := tree.Pass{Filter: search.internal(), RadiusOf: search.RadiusOf}
	if search.Among != nil {
		pass.Among = search.Among.tree
	}
	if search.IgnoreOf != nil {
		g.ignored = search.IgnoreOf
		pass.IgnoreOf = g.ignoreOf
	}
	w.For(g.Blocks(), g.sweep.Prepare(pass, visit))
}

// Index returns the block's number, below [Grid.Blocks]. Results kept by it and merged
// in its order do not depend on the workers.
func (b *Block) Index() int { return b.cursor.Block() }

// Neighbours yields the index of each point of the block, with all the points that it finds.
// Vector kernels have done the filtering.
func (b *Block) Neighbours() iter.Seq2[int, *Neighbours] {
	return b.cursor.List(false)
}

// Pairs is like [Block.Neighbours] but lists only neighbours with a higher index, so
// that over all blocks each pair comes once. It is not for the nearest, or for another set.
func (b *Block) Pairs() iter.Seq2[int, *Neighbours] {
	return b.cursor.List(true)
}
