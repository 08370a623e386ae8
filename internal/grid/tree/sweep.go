package tree

import (
	"sync/atomic"

	"github.com/skein/skein/jobs"
)

// Blocks returns the number of blocks. A block is the groups of one node of level 0, and is the
// unit of parallel work. Even points that coincide thus spread over all workers.
func (t *Tree) Blocks() int { return t.levels[min(1, len(t.levels)-1)] }

// Block returns the groups of a block.
func (t *Tree) Block(block int) []int32 {
	node := &t.nodes[block]
	return node.Children[:width(node)]
}

// Pass is a search around every point of a tree. Package spatial documents the fields.
type Pass struct {
	Filter
	Among    *Tree
	RadiusOf func(id int) float32
	IgnoreOf func(id int) uint32
}

// Sweep runs passes over the blocks of a tree. B is the public type that wraps a [Cursor].
type Sweep[B any, N Neighbours] struct {
	tree       *Tree
	cursorOf   func(b *B) *Cursor[N]
	scratch    jobs.Scratch[B]
	body       func(w *jobs.Worker, lo, hi int) // visitRange, bound once so that a pass allocates nothing
	candidates atomic.Int64

	// The pass under way.
	pass  Pass
	view  *view
	visit func(w *jobs.Worker, b *B)
}

// NewSweep returns a sweep over t.
func NewSweep[B any, N Neighbours](t *Tree, cursorOf func(b *B) *Cursor[N]) *Sweep[B, N] {
	s := &Sweep[B, N]{tree: t, cursorOf: cursorOf}
	s.body = s.visitRange
	s.scratch.Init = func(b *B) { cursorOf(b).init() }
	return s
}

// Prepare returns the body of a parallel loop over [Tree.Blocks] that calls visit for each.
// It panics if the pass makes no sense.
func (s *Sweep[B, N]) Prepare(pass Pass, visit func(w *jobs.Worker, b *B)) func(w *jobs.Worker, lo, hi int) {
	t := s.tree
	if pass.Among == nil {
		pass.Among = t
	}
	t.checkFilter(pass.Filter)
	if pass.Among.period != t.period {
		t.fail("a search among points with the period %v, from ones with %v; give them one",
			pass.Among.period, t.period)
	}
	s.view = pass.Among.view(pass.Touching, pass.Ignore != 0 || pass.IgnoreOf != nil)
	if pass.RadiusOf == nil && pass.Nearest == 0 {
		pass.Among.checkReach(pass.Radius, pass.Touching)
	}
	s.pass = pass
	s.visit = visit
	s.candidates.Store(0)
	return s.body
}

// checkReach panics unless a search around all points at once can use the radius.
func (t *Tree) checkReach(radius float32, touching bool) {
	reach := radius
	if touching {
		reach += t.radii.all
	}
	if usable := (radius > 0 || touching && radius == 0) && reach <= t.mostReach(); !usable {
		t.fail("radius %v with period %v; make it positive, and at most half of each period", reach, t.period)
	}
}

// mostReach returns the distance within which no point can be found twice, once on each side of a seam.
func (t *Tree) mostReach() float32 {
	return min(t.space.Period[0]/2, t.space.Period[1]/2, t.space.Period[2]/2, 1e18)
}

// Candidates returns how many pairs of points the last pass has tested, which its cost follows.
func (s *Sweep[B, N]) Candidates() int { return int(s.candidates.Load()) }

func (s *Sweep[B, N]) visitRange(w *jobs.Worker, lo, hi int) {
	b := s.scratch.Get(w)
	defer s.scratch.Put(w, b)
	cursor := s.cursorOf(b)
	cursor.begin(s.tree, &s.pass, s.view)
	for cursor.block = lo; cursor.block < hi; cursor.block++ {
		s.visit(w, b)
	}
	s.candidates.Add(int64(cursor.tested))
}
