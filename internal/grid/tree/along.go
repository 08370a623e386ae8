package tree

import (
	"math"

	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/vec"
)

// A segment is a query for the spheres that a moving ball may touch. It works in float64, with
// a margin for the float32 arithmetic of whoever then makes the exact test.
type segment struct {
	tree       *Tree
	view       *view
	from, path [3]float64
	radius     float64 // with the margin
	query      grid.Query
}

// Along yields the ids of the spheres that come within radius of a segment, and perhaps of some that
// all but do. It does not cross seams.
func (t *Tree) Along(from, to vec.Vec3, radius float32, yield func(id int) bool) {
	s := segment{tree: t, view: t.view(true, false), radius: float64(radius)}
	for axis, ends := range [3][2]float32{{from.X, to.X}, {from.Y, to.Y}, {from.Z, to.Z}} {
		s.from[axis] = float64(ends[0])
		s.path[axis] = float64(ends[1]) - float64(ends[0])
		s.radius += float64(1e-6 * math.Abs(s.path[axis]))
		s.query.Box.Lo[axis] = min(ends[0], ends[1])
		s.query.Box.Hi[axis] = max(ends[0], ends[1])
	}
	if finite := s.radius < math.Inf(1); !finite {
		return
	}
	if t.Len() > 0 {
		s.visit(t.top(), t.root(), yield)
	}
}

// crosses reports whether the segment enters a box that has grown by both radii. distance2 is the
// bits of the squared distance from the box to the segment's own bounds, which rules out most.
func (s *segment) crosses(distance2 uint32, radius float32, box func() grid.Box) bool {
	reach := float64((s.radius + float64(radius)) * 1.001)
	if float64(math.Float32frombits(distance2)) > reach*reach {
		return false
	}
	b, enter, leave := box(), 0.0, 1.0
	for axis, length := range s.path {
		if length != 0 {
			lo := (float64(b.Lo[axis]) - reach - s.from[axis]) / length
			hi := (float64(b.Hi[axis]) + reach - s.from[axis]) / length
			enter = max(enter, min(lo, hi))
			leave = min(leave, max(lo, hi))
		}
	}
	return enter <= leave
}

func (s *segment) visit(level int, index int32, yield func(id int) bool) bool {
	if level < 0 {
		var entries grid.Rank
		first, n := s.tree.Group(int(index))
		s.query.MeasurePoints(&entries, &s.view.points, first, first)
		for lane := range n {
			distance2 := entries.Lane(lane).Distance2()
			slot := first + lane
			point := func() grid.Box { return grid.Box{Lo: s.tree.point(slot), Hi: s.tree.point(slot)} }
			if s.crosses(distance2, s.view.points.Radii[slot], point) && !yield(s.tree.ID(slot)) {
				return false
			}
		}
		return true
	}
	node := &s.tree.nodes[index]
	var order grid.Order
	s.query.MeasureNode(&order, node)
	for lane, child := range node.Children[:width(node)] {
		box := func() grid.Box { return node.Box(lane) }
		distance2 := uint32(order.Keys[lane] &^ laneBits)
		if s.crosses(distance2, s.view.nodes.Radii[index][lane], box) && !s.visit(level-1, child, yield) {
			return false
		}
	}
	return true
}
