package tree

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/skein/skein/internal/kernel/grid"
)

// noID is the id of no point.
const noID = -1

// limitBits returns the bits of the least squared distance that is too far. A radius of 0 sets no limit.
func limitBits(radius float32) int32 {
	if radius == 0 {
		return infinityBits + 1
	}
	return squareBits(radius)
}

// squareBits is limitBits for a radius that means what it says.
func squareBits(radius float32) int32 {
	if !(radius > 0) {
		return 0
	}
	return int32(math.Float32bits(radius * radius))
}

// fewNearest is the most nearest points that a search keeps in order as it goes. That costs their
// number for each point that enters, so a search for more collects twice as many, and sorts.
const fewNearest = 48

var manyEntries = sync.Pool{New: func() any { return new([]grid.Entry) }}

// nearest is a best-first search: it visits boxes from the nearest on, until the next is too far.
type nearest struct {
	tree   *Tree
	view   *view
	k      int
	self   int32
	bound  grid.Entry // the least that cannot enter
	groups int        // that it has measured

	few  [fewNearest]grid.Entry // the first k are in order, and hold the first bound until a point enters
	many *[]grid.Entry          // in their place, if k is greater

	query grid.Query
}

// findNearest calls found for the k nearest points but self, nearest first.
func (t *Tree) findNearest(v *view, from *[3]float32, self int32, k int, limit int32, wanted uint32, found Found) int {
	if t.Len() == 0 {
		return 0
	}
	s := nearest{tree: t, view: v, k: min(k, t.Len()), self: self}
	s.query.Box = grid.Box{Lo: *from, Hi: *from}
	s.query.Space = t.space
	s.query.Wanted = wanted
	tooFar := grid.MakeEntry(uint32(limit), 0)
	s.setBound(tooFar)

	var entries []grid.Entry
	if s.k <= fewNearest {
		entries = s.few[:s.k]
		for i := range entries {
			entries[i] = tooFar
		}
		s.visit(t.top(), t.root())
	} else {
		many, _ := manyEntries.Get().(*[]grid.Entry)
		defer manyEntries.Put(many)
		*many = (*many)[:0]
		s.many = many
		s.visit(t.top(), t.root())
		s.prune()
		entries = *many
	}

	// Slots take the place of ids in a loop of its own, so that its cache misses overlap.
	for i, entry := range entries {
		if entry == tooFar {
			entries = entries[:i]
			break
		}
		entries[i] = grid.Entry(t.Slot(entry.ID()))
	}
	for _, slot := range entries {
		if !found(t.ID(int(slot)), t.between(from, int(slot))) {
			break
		}
	}
	return s.groups * grid.Lanes
}

func (s *nearest) setBound(bound grid.Entry) {
	s.bound = bound
	s.query.Radius2 = math.Float32frombits(min(bound.Distance2(), infinityBits))
}

// visit searches below a node.
func (s *nearest) visit(level int, index int32) {
	var f frontier
	t, layers := s.tree, s.view.nodes.Layers
	f.reset()
	f.push(&s.query, t, level, index)
	for {
		c, ok := f.pop(s.bound.Distance2())
		if !ok {
			return
		}
		if c.distance2 >= s.bound.Distance2()&^laneBits && s.losesTie(c) {
			continue
		}
		switch index := t.nodes[c.parent].Children[c.lane]; {
		case len(layers) > 0 && layers[c.parent][c.lane]&s.query.Wanted == 0:
		case c.level == 0:
			s.measure(int(index), t.likelySlot(f.peek()))
		case f.full():
			s.visit(c.level-1, index)
		default:
			f.push(&s.query, t, c.level-1, index)
		}
	}
}

// losesTie reports whether no point below a child can enter. Among many at one distance, that
// leaves only those with lesser ids to visit.
func (s *nearest) losesTie(c child) bool {
	distance2 := s.query.ToChild(&s.tree.nodes[c.parent], c.lane)
	return grid.MakeEntry(math.Float32bits(distance2), s.tree.least[c.parent][c.lane]) >= s.bound
}

// likelySlot returns the first slot of a child that is a group, and otherwise any slot.
func (t *Tree) likelySlot(c child) int {
	group := max(t.nodes[c.parent].Children[c.lane], 0)
	return int(t.Starts[group])
}

// measure offers the points of a group, and meanwhile has those from the slot ahead fetched.
func (s *nearest) measure(group, ahead int) {
	var entries grid.Rank
	s.groups++
	first, n := s.tree.Group(group)
	layers := s.view.points.Layers
	near := s.query.MeasurePoints(&entries, &s.view.points, first, ahead) & firstLanes(n)
	for ; near != 0; near &= near - 1 {
		lane := bits.TrailingZeros32(near)
		switch entry := *entries.Lane(lane); {
		case entry.ID() == int(s.self) || len(layers) > 0 && layers[first+lane]&s.query.Wanted == 0:
		case s.many == nil:
			insert(s.few[:s.k], entry)
		case entry < s.bound:
			s.collect(entry)
		}
	}
	if s.many == nil {
		s.setBound(s.few[s.k-1])
	}
}

// insert passes an entry down the whole list without a branch, since none could be predicted.
//
//go:noinline // as for least
func insert(list []grid.Entry, entry grid.Entry) {
	for i, other := range list {
		list[i], entry = min(entry, other), max(entry, other)
	}
}

func (s *nearest) collect(entry grid.Entry) {
	*s.many = append(*s.many, entry)
	if len(*s.many) == 2*s.k {
		s.prune()
	}
}

func (s *nearest) prune() {
	slices.Sort(*s.many)
	if len(*s.many) >= s.k {
		*s.many = (*s.many)[:s.k]
		s.setBound((*s.many)[s.k-1])
	}
}
