package tree

import (
	"math"
	"math/bits"

	"github.com/skein/skein/internal/kernel/grid"
)

// A frontier is the priority queue of a best-first search: the children that it has yet to visit,
// of up to 16 open nodes. A heap would mispredict a branch at every level. Here each node has its
// children in order, and the next node is the least of 16 words, which takes no branch.
//
// Keys are signed, since Intel's processors choose between signed integers in half the time.
type frontier struct {
	heads [grid.Lanes]int32 // the key of each node's nearest child, as in grid.Order but with the node's place
	head  int32             // the least of those
	open  uint32            // a bit for each place that is taken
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
	place := int32(bits.Len16(^uint16(f.open))-1) & laneBits
	node := &f.nodes[place]
	node.index = index
	node.level = int8(level)
	q.MeasureNode(&node.order, &t.nodes[index])
	f.open |= 1 << place
	f.head = min(f.head, f.setHead(place, node.order.First))
}

// setHead makes the child with a key the nearest that a node has left.
func (f *frontier) setHead(place, key int32) (head int32) {
	head = key&^laneBits | place
	f.nodes[place&laneBits].lane = uint8(key & laneBits)
	f.heads[place&laneBits] = head
	return head
}

// peek returns the nearest child, which means nothing if there is none.
func (f *frontier) peek() child {
	node := &f.nodes[f.head&laneBits]
	return child{
		parent:    int(node.index),
		level:     int(node.level),
		lane:      int(node.lane & laneBits),
		distance2: uint32(f.head &^ laneBits),
	}
}

// pop takes the nearest child that may be no further than the bits of a squared distance.
// It closes that child's node if the rest of it is too far.
func (f *frontier) pop(furthest uint32) (c child, ok bool) {
	limit := int32(furthest | laneBits)
	if f.head > limit {
		return child{}, false
	}
	c, place := f.peek(), f.head&laneBits
	next := f.nodes[place].order.Next[c.lane]
	f.setHead(place, next)
	f.open &^= uint32(grid.One(next > limit)) << place

	// A closed node's head is too far to matter, and few searches reach the lower places.
	const half = grid.Lanes / 2
	f.head = least((*[half]int32)(f.heads[half:]))
	if f.open%(1<<half) != 0 {
		f.head = min(f.head, least((*[half]int32)(f.heads[:half])))
	}
	return c, true
}

//go:noinline // the compiler branches for a minimum that it sees being used as an index
func least(h *[grid.Lanes / 2]int32) int32 {
	return min(min(min(h[0], h[1]), min(h[2], h[3])), min(min(h[4], h[5]), min(h[6], h[7])))
}
