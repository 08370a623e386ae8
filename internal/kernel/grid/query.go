package grid

import (
	"math"

	"github.com/skein/skein/internal/kernel"
)

// Node is the boxes of up to [Lanes] children, so that one pass of a vector tests them all.
type Node struct {
	Lo, Hi   [3][Lanes]float32
	Children [Lanes]int32 // -1 in the lanes that are not used
}

// Box returns the box of a child.
func (n *Node) Box(lane int) Box {
	return Box{
		Lo: [3]float32{n.Lo[0][lane], n.Lo[1][lane], n.Lo[2][lane]},
		Hi: [3]float32{n.Hi[0][lane], n.Hi[1][lane], n.Hi[2][lane]},
	}
}

// Set puts a child in a lane.
func (n *Node) Set(lane int, child int32, box *Box) {
	n.Lo[0][lane], n.Lo[1][lane], n.Lo[2][lane] = box.Lo[0], box.Lo[1], box.Lo[2]
	n.Hi[0][lane], n.Hi[1][lane], n.Hi[2][lane] = box.Hi[0], box.Hi[1], box.Hi[2]
	n.Children[lane] = child
}

// Nodes is a tree's nodes, with what it knows of the points below each child.
// Radii and Layers may be empty.
type Nodes struct {
	Nodes  []Node
	Radii  [][Lanes]float32 // the largest
	Layers [][Lanes]uint32  // the union
}

// Space is where distances are measured.
type Space struct {
	Period   [3]float32 // +Inf on an open axis, which puts every image infinitely far away
	Periodic uint32     // 1 to measure across seams too, or else 0
}

// gap returns the distance along an axis from [from, to] to [lo, hi].
//
// Every operation in it is monotonic, so a box is never further away than a point inside it.
// Between two points it is the exact magnitude of their shortest offset.
func (s *Space) gap(axis int, from, to, lo, hi float32) float32 {
	direct := greater(lo-to, from-hi)
	if s.Periodic != 0 {
		period := s.Period[axis]
		return min(direct, greater(min(from-(hi-period), lo-(to-period)), 0))
	}
	return direct
}

// greater returns the greatest of a, b and 0 without a branch. As integers, positive floats
// keep their order, and negative ones fall below zero.
func greater(a, b float32) float32 {
	return math.Float32frombits(uint32(max(int32(math.Float32bits(a)), int32(math.Float32bits(b)), 0)))
}

// MaxList is the most nodes or groups in one call of [Query.Descend] or [Query.Sift].
const MaxList = 32

// Query passes the boxes and points whose squared distance from Box is at most Radius2. For those
// with radii, the limit is the square of Reach plus the radius, or 0 if that sum is not positive.
// Those with layers must have a wanted one.
type Query struct {
	Box Box // finite
	Space
	Radius2, Reach float32
	Wanted         uint32

	masks [MaxList * Lanes / 4]uint32 //nolint:unused // the assembly's scratch: a word for each vector
}

// ToChild returns the squared distance to the box of a child.
func (q *Query) ToChild(node *Node, lane int) float32 {
	b := &q.Box
	return Length2(
		q.gap(0, b.Lo[0], b.Hi[0], node.Lo[0][lane], node.Hi[0][lane]),
		q.gap(1, b.Lo[1], b.Hi[1], node.Lo[1][lane], node.Hi[1][lane]),
		q.gap(2, b.Lo[2], b.Hi[2], node.Lo[2][lane], node.Hi[2][lane]),
	)
}

func (q *Query) toPoint(x, y, z float32) float32 {
	b := &q.Box
	return Length2(q.gap(0, b.Lo[0], b.Hi[0], x, x), q.gap(1, b.Lo[1], b.Hi[1], y, y), q.gap(2, b.Lo[2], b.Hi[2], z, z))
}

func (q *Query) limit(radius float32) float32 {
	reach := positive(q.Reach + radius)
	return reach * reach
}

// Descend writes to dst the children of the listed nodes that pass, and returns how many do.
// The list must not be empty, and dst must have room for all the lanes of its nodes.
func (q *Query) Descend(dst []int32, src *Nodes, list []int32) (n int) {
	if set := kernel.Active(); set != kernel.Go {
		return descend(set, q, dst, src, list)
	}
	for _, i := range list {
		node := &src.Nodes[i]
		for lane, child := range &node.Children {
			limit := q.Radius2
			if len(src.Radii) > 0 {
				limit = q.limit(src.Radii[i][lane])
			}
			if child >= 0 && (len(src.Layers) == 0 || src.Layers[i][lane]&q.Wanted != 0) {
				dst[n] = child
				n += One(q.ToChild(node, lane) <= limit)
			}
		}
	}
	return n
}

// Sift is [Query.Descend] for the points of groups: group g is those from starts[g] up to starts[g+1].
// It writes their places in src, whose ids it does not use.
func (q *Query) Sift(dst []int32, src *Tile, starts []uint32, list []int32) (n int) {
	if set := kernel.Active(); set != kernel.Go {
		return sift(set, q, dst, src, starts, list)
	}
	xs, ys, zs := src.Points[0], src.Points[1], src.Points[2]
	for _, group := range list {
		for i := starts[group]; i < starts[group+1]; i++ {
			limit := q.Radius2
			if len(src.Radii) > 0 {
				limit = q.limit(src.Radii[i])
			}
			if len(src.Layers) == 0 || src.Layers[i]&q.Wanted != 0 {
				dst[n] = int32(i)
				n += One(q.toPoint(xs[i], ys[i], zs[i]) <= limit)
			}
		}
	}
	return n
}

// Order is a linked list of the children of a node, from the nearest on. A child's key is the bits of
// its squared distance, with its lane in place of the last four, so no two are equal.
type Order struct {
	Keys  [Lanes]int32 // by lane; anything in one that is not used
	Next  [Lanes]int32 // likewise: the least key above that child's, or MaxInt32
	First int32        // the least key
}

// MeasureNode measures from the query's box to the children of a node.
func (q *Query) MeasureNode(dst *Order, node *Node) {
	if set := kernel.Active(); set != kernel.Go {
		measureNode(set, q, dst, node)
		return
	}
	dst.First = math.MaxInt32
	for lane, child := range &node.Children {
		if child < 0 {
			continue
		}
		key := int32(math.Float32bits(q.ToChild(node, lane)))&^(Lanes-1) | int32(lane)
		link := &dst.First
		for *link < key {
			link = &dst.Next[*link&(Lanes-1)]
		}
		dst.Keys[lane] = key
		dst.Next[lane] = *link
		*link = key
	}
}

// MeasurePoints writes the entry of each of the [Lanes] points from first on. It returns a bit for
// each whose squared distance is at most Radius2. If src has no ids, a point's id is its place.
// The points from ahead on are prefetched.
func (q *Query) MeasurePoints(dst *Rank, src *Tile, first, ahead int) (near uint32) {
	if set := kernel.Active(); set != kernel.Go {
		return uint32(measurePoints(set, q, dst, src, first, ahead))
	}
	for lane := range Lanes {
		i := first + lane
		distance2, id := q.toPoint(src.Points[0][i], src.Points[1][i], src.Points[2][i]), int32(i)
		if len(src.IDs) > 0 {
			id = src.IDs[i]
		}
		*dst.Lane(lane) = MakeEntry(math.Float32bits(distance2), id)
		near |= uint32(One(distance2 <= q.Radius2)) << lane
	}
	return near
}
