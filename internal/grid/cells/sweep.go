package cells

import (
	"iter"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// Neighbours is the shape of spatial.Neighbours, which this package cannot import.
type Neighbours interface {
	~struct {
		Index     []int32
		Offset    vec.Vec3s
		Distance2 []float32
	}
}

// Cursor is one job's place in a [Sweep]: a block, and the memory for listing its neighbours.
type Cursor[N Neighbours] struct {
	grid    *Grid
	block   int
	listing Listing
	search  Search
	near    N
}

// Block returns the number of the block.
func (c *Cursor[N]) Block() int { return c.block }

// List yields the id of each point of the block, with its neighbours. If forward is set it
// lists only those with a greater id, so that over all blocks each pair comes once.
func (c *Cursor[N]) List(forward bool) iter.Seq2[int, *N] {
	return func(yield func(int, *N) bool) { c.list(forward, yield) }
}

func (c *Cursor[N]) list(forward bool, yield func(int, *N) bool) {
	c.listing.Forward = forward
	c.search.Block(c.grid, c.block, c.listing, func(id, n int) bool {
		ids, offsets, distances2 := c.search.Found(n)
		c.near = N{Index: ids, Offset: offsets, Distance2: distances2}
		return yield(id, &c.near)
	})
}

// Sweep visits the blocks of a grid in parallel. B is the public type that wraps a cursor.
type Sweep[B any, N Neighbours] struct {
	grid     *Grid
	cursorOf func(b *B) *Cursor[N]
	scratch  jobs.Scratch[B]
	body     func(w *jobs.Worker, lo, hi int) // visitRange, bound once so that a sweep allocates nothing

	// The sweep under way.
	listing Listing
	visit   func(w *jobs.Worker, b *B)
}

// NewSweep returns a sweep over g.
func NewSweep[B any, N Neighbours](g *Grid, cursorOf func(b *B) *Cursor[N]) *Sweep[B, N] {
	s := &Sweep[B, N]{grid: g, cursorOf: cursorOf}
	s.body = s.visitRange
	s.scratch.Init = func(b *B) { cursorOf(b).search.Init() }
	return s
}

// Prepare returns the body of a parallel loop over [Grid.Blocks] that calls visit for each.
func (s *Sweep[B, N]) Prepare(listing Listing, visit func(w *jobs.Worker, b *B)) func(w *jobs.Worker, lo, hi int) {
	s.listing = listing
	s.visit = visit
	return s.body
}

func (s *Sweep[B, N]) visitRange(w *jobs.Worker, lo, hi int) {
	b := s.scratch.Get(w)
	defer s.scratch.Put(w, b)
	cursor := s.cursorOf(b)
	cursor.grid = s.grid
	cursor.listing = s.listing
	for cursor.block = lo; cursor.block < hi; cursor.block++ {
		s.visit(w, b)
	}
}
