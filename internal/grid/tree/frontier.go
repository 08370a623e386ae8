package tree

import (
	"math"
	"math/bits"

	"github.com/skein/skein/internal/kernel/grid"
)

// A frontier is the priority queue of a best-first search: the children that it has yet to visit,
// of up to 16 open nodes. A heap would mispredict a branch at every level. This takes the least
// of 16 words twice, with none: for the node, and for its child.
type frontier struct {
	heads grid.Order // each node's nearest child, as in grid.Order but with the node's place
	head  uint32     // the least of those
	open  uint32     // a bit for each place that is taken
	nodes [grid.Lanes]openNode
}

type openNode struct {
	order grid.Order
	index int32
	level int8
	lane  uint8 // of the nearest child that is left
}

// A child is one that a frontier hands out.
type child struct {
	parent, level, lane int    // level is the parent's
	distance2           uint32 // its bits, rounded down
}

const (
	laneBits = grid.Lanes - 1
	none     = math.MaxInt32 // comes after any distance
)

func (f *frontier) reset() {
	f.open = 0
	f.head = none
	for i := range f.heads {
		f.heads[i] = none
	}
}

// full reports whether no more nodes can be opened. The search then takes a frontier of its own for the next.
func (f *frontier) full() bool { return f.open == 1<<grid.Lanes-1 }

// push opens a node. Later ones tend to take lower places, which win ties, so the search goes deep first.
func (f *frontier) push(q *grid.Query, t *Tree, level int, index int32) {
	place := uint32(bits.Len16(^uint16(f.open))-1) & laneBits
	node := &f.nodes[place]
	node.index = index
	node.level = int8(level)
	q.MeasureNode(&node.order, &t.nodes[index])
	f.open |= 1 << place
	f.advance(place, infinityBits)
	f.head = min(f.head, f.heads[place])
}

// advance finds a node's nearest child, and closes the node if that is too far.
func (f *frontier) advance(place, furthest uint32) {
	node := &f.nodes[place&laneBits]
	next := least(&node.order)
	node.lane = uint8(next & laneBits)
	f.heads[place&laneBits] = next&^laneBits | place
	f.open &^= uint32(grid.One(next > furthest|laneBits)) << (place & laneBits)
}

// peek returns the nearest child, which means nothing if there is none.
func (f *frontier) peek() child {
	node := &f.nodes[f.head&laneBits]
	return child{
		parent:    int(node.index),
		level:     int(node.level),
		lane:      int(node.lane & laneBits),
		distance2: f.head &^ laneBits,
	}
}

// pop takes the nearest child that may be no further than the bits of a squared distance.
func (f *frontier) pop(furthest uint32) (c child, ok bool) {
	if f.head > furthest|laneBits {
		return child{}, false
	}
	c, place := f.peek(), f.head&laneBits
	f.nodes[place].order[c.lane] = none
	f.advance(place, furthest)
	f.head = least(&f.heads)
	return c, true
}

//go:noinline // the compiler branches for a minimum that it sees being used as an index
func least(o *grid.Order) uint32 {
	return min(
		min(min(o[0], o[1]), min(o[2], o[3])), min(min(o[4], o[5]), min(o[6], o[7])),
		min(min(o[8], o[9]), min(o[10], o[11])), min(min(o[12], o[13]), min(o[14], o[15])),
	)
}
