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

// distanceOf returns the bits of an entry's squared distance.
func distanceOf(e grid.Entry) uint32 { return uint32(e >> 32) }

// A frontier is the children of a node that a search has yet to visit.
type frontier struct {
	grid.Distances
	from uint32 // those before this in the order have been taken
}

// next takes the nearest child that may be no further than the bits of a squared distance.
// With so few, a pass without branches beats a heap.
//
//go:noinline // the compiler branches for a minimum that it sees being used as an index
func (f *frontier) next(furthest uint32) (lane int, ok bool) {
	// Counted from f.from, those that have been taken wrap round to the top.
	o, from := &f.Order, f.from
	least := min(
		min(min(o[0]-from, o[1]-from), min(o[2]-from, o[3]-from)),
		min(min(o[4]-from, o[5]-from), min(o[6]-from, o[7]-from)),
		min(min(o[8]-from, o[9]-from), min(o[10]-from, o[11]-from)),
		min(min(o[12]-from, o[13]-from), min(o[14]-from, o[15]-from)),
	)
	f.from += least + 1
	return int((from + least) % grid.Lanes), uint64(from)+uint64(least) <= uint64(furthest|(grid.Lanes-1))
}

// fewNearest is the most nearest points that a search keeps in order as it goes. That costs their
// number for each point that enters, so a search for more collects twice as many, and sorts.
const fewNearest = 48

var manyEntries = sync.Pool{New: func() any { return new([]grid.Entry) }}

// nearest is a depth-first search, which takes the children of a node from the nearest on.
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
	for _, entry := range entries {
		if id := int(int32(entry)); entry == tooFar || !found(id, t.between(from, t.Slot(id))) {
			break
		}
	}
	return s.groups * grid.Lanes
}

func (s *nearest) setBound(bound grid.Entry) {
	s.bound = bound
	s.query.Radius2 = math.Float32frombits(min(distanceOf(bound), infinityBits))
}

func (s *nearest) visit(level int, index int32) {
	var children frontier
	node, layers := &s.tree.nodes[index], s.view.nodes.Layers
	s.query.MeasureNode(&children.Distances, node)
	for {
		lane, ok := children.next(distanceOf(s.bound))
		if !ok {
			return
		}
		// Among many points at one distance, only those with lesser ids are worth a visit.
		distance2 := math.Float32bits(children.Exact[lane])
		if distance2 >= distanceOf(s.bound) && grid.MakeEntry(distance2, s.tree.least[index][lane]) >= s.bound {
			continue
		}
		switch child := node.Children[lane]; {
		case len(layers) > 0 && layers[index][lane]&s.query.Wanted == 0:
		case level > 0:
			s.visit(level-1, child)
		default:
			s.measure(int(child))
		}
	}
}

func (s *nearest) measure(group int) {
	var distances [grid.Lanes]float32
	s.groups++
	first, n := s.tree.Group(group)
	layers := s.view.points.Layers
	near := s.query.MeasurePoints(&distances, &s.view.points.Points, first) & firstLanes(n)
	for ; near != 0; near &= near - 1 {
		lane := uint(bits.TrailingZeros32(near)) % grid.Lanes
		slot := first + int(lane)
		id := int32(s.tree.ID(slot))
		entry := grid.MakeEntry(math.Float32bits(distances[lane]), id)
		switch {
		case id == s.self || len(layers) > 0 && layers[slot]&s.query.Wanted == 0:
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
//go:noinline // as for next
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
