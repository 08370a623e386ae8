package tree

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/skein/skein/internal/kernel/grid"
)

// A key ranks a point by its squared distance and then by its id, or a child of a node by the
// least of each that lies below it. From the top it has the bits of the distance (31), the
// id (29) and the child's lane (4).
type key uint64

func makeKey(distance2 float32, id int32, lane int) key {
	return key(math.Float32bits(distance2))<<33 | key(id)<<4 | key(lane)
}

func (k key) distance2() float32 { return math.Float32frombits(uint32(min(k>>33, infinityBits))) }
func (k key) id() int            { return int(k >> 4 & (1<<29 - 1)) }
func (k key) lane() int          { return int(k % grid.Lanes) }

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

var manyKeys = sync.Pool{New: func() any { return new([]key) }}

// nearest is a depth-first search, which takes the children of a node from the nearest on.
type nearest struct {
	tree   *Tree
	view   *view
	k      int
	self   int32
	bound  key // the least that cannot enter
	groups int // that it has measured

	few   [fewNearest]key
	count int    // of few
	many  *[]key // in their place, if k is greater

	query grid.Query
}

// findNearest calls found for the k nearest points but self, nearest first.
func (t *Tree) findNearest(v *view, from *[3]float32, self int32, k int, limit int32, wanted uint32, found Found) int {
	s := nearest{tree: t, view: v, k: min(k, t.Len()), self: self}
	s.query.Box = grid.Box{Lo: *from, Hi: *from}
	s.query.Space = t.space
	s.query.Wanted = wanted
	s.setBound(key(limit) << 33)
	var many *[]key
	if s.k > fewNearest {
		many, _ = manyKeys.Get().(*[]key)
		defer manyKeys.Put(many)
		*many = (*many)[:0]
		s.many = many
	}
	if t.Len() > 0 {
		s.visit(t.top(), t.root())
	}
	keys := s.few[:s.count]
	if many != nil {
		s.prune()
		keys = *many
	}
	for _, k := range keys {
		if !found(k.id(), t.between(from, t.Slot(k.id()))) {
			break
		}
	}
	return s.groups * grid.Lanes
}

func (s *nearest) setBound(bound key) {
	s.bound = bound
	s.query.Radius2 = bound.distance2()
}

// A frontier is the children of a node that a search has yet to visit.
type frontier struct {
	keys [grid.Lanes]key
	n    int
	from key // those below this have been taken
}

// fill lists the children that pass a query's radius and layers.
func (f *frontier) fill(t *Tree, v *view, q *grid.Query, index int32) {
	var distances [grid.Lanes]float32
	node, least := &t.nodes[index], &t.least[index]
	for near := q.MeasureNode(&distances, node); near != 0; near &= near - 1 {
		lane := bits.TrailingZeros32(near) % grid.Lanes
		if node.Children[lane] >= 0 && (len(v.nodes.Layers) == 0 || v.nodes.Layers[index][lane]&q.Wanted != 0) {
			f.keys[f.n%grid.Lanes] = makeKey(distances[lane], least[lane], lane)
			f.n++
		}
	}
}

// next takes the nearest child whose key is below bound, and drops those that are not. With so few
// keys, a pass without branches beats a heap.
//
//go:noinline // the compiler branches for a minimum that it sees being used as an index
func (f *frontier) next(bound key) (lane int, ok bool) {
	if f.from >= bound {
		return 0, false
	}
	// Counted from f.from, the key that was taken last wraps round to the top.
	from, window, kept := f.from, bound-f.from, 0
	least := window
	for _, k := range f.keys[:f.n] {
		f.keys[kept&(grid.Lanes-1)] = k
		kept += grid.One(k-from < window)
		least = min(least, k-from)
	}
	f.n = kept
	f.from += least + 1
	return (from + least).lane(), kept > 0
}

func (s *nearest) visit(level int, index int32) {
	var children frontier
	children.fill(s.tree, s.view, &s.query, index)
	for {
		lane, ok := children.next(s.bound)
		if !ok {
			return
		}
		if child := s.tree.nodes[index].Children[lane]; level > 0 {
			s.visit(level-1, child)
		} else {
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
		lane := bits.TrailingZeros32(near) % grid.Lanes
		id := int32(s.tree.ID(first + lane))
		k := makeKey(distances[lane], id, 0)
		if k >= s.bound || id == s.self || len(layers) > 0 && layers[first+lane]&s.query.Wanted == 0 {
			continue
		}
		if s.many != nil {
			s.collect(k)
		} else {
			s.insert(k)
		}
	}
}

// insert passes a key down the whole list without a branch, since none could be predicted.
func (s *nearest) insert(k key) {
	few := s.few[:s.count]
	for i, other := range few {
		few[i], k = min(k, other), max(k, other)
	}
	if s.count < s.k {
		s.few[s.count] = k
		s.count++
	}
	if s.count == s.k {
		s.setBound(s.few[s.k-1])
	}
}

func (s *nearest) collect(k key) {
	*s.many = append(*s.many, k)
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
