package tree

import (
	"math"

	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/vec"
)

// Filter says which points a search finds. Package spatial documents the fields.
type Filter struct {
	Radius   float32
	Nearest  int
	Ignore   uint32
	Touching bool
}

// Found receives a point's id, and its offset from the centre of a search. It returns false to end the search.
type Found func(id int, offset vec.Vec3) bool

// Find calls found for each point that passes a filter. It returns how many points it tested,
// which its cost follows.
func (t *Tree) Find(center vec.Vec3, filter Filter, found Found) (candidates int) {
	t.checkFilter(filter)
	v := t.view(filter.Touching, filter.Ignore != 0)
	from, finite := t.wrap(center)
	switch {
	case !finite:
		return 0
	case filter.Nearest > 0:
		return t.findNearest(v, &from, noID, filter.Nearest, limitBits(filter.Radius), ^filter.Ignore, found)
	case !(filter.Radius >= 0):
		return 0
	}
	w := walk{tree: t, view: v}
	w.query.Box = grid.Box{Lo: from, Hi: from}
	w.query.Space = t.space
	w.query.Radius2 = below(filter.Radius * filter.Radius)
	w.query.Reach = filter.Radius
	w.query.Wanted = ^filter.Ignore
	w.descend(t.crownLevel, t.crown, func(slot int) bool {
		offset := t.between(&from, slot)
		if filter.Touching {
			// The kernels also pass a sphere that only grazes.
			reach := max(filter.Radius+v.points.Radii[slot], 0)
			if touches := offset.LengthSquared() < reach*reach; !touches {
				return true
			}
		}
		return found(t.ID(slot), offset)
	})
	return w.groups * grid.Lanes
}

func (t *Tree) checkFilter(filter Filter) {
	if filter.Nearest < 0 {
		t.fail("a search for the %d nearest; ask for 1 or more, or 0 for all within the radius", filter.Nearest)
	}
	if filter.Nearest > 0 && filter.Touching {
		t.fail("a search is for the nearest or for those touching; set only one")
	}
}

// walkBatch is how many nodes or groups a walk tests at once. Their children fit on the stack.
const walkBatch = 8

// A walk is a single query on its way down.
type walk struct {
	tree   *Tree
	view   *view
	groups int // that it has sifted
	query  grid.Query
}

// descend yields the slots that pass below some nodes of a level, or at level -1 in some groups.
func (w *walk) descend(level int, list []int32, yield func(slot int) bool) bool {
	var passed [walkBatch * grid.Lanes]int32
	for len(list) > 0 {
		batch := list[:min(len(list), walkBatch)]
		list = list[len(batch):]
		if level >= 0 {
			n := w.query.Descend(passed[:], &w.view.nodes, batch)
			if !w.descend(level-1, passed[:n], yield) {
				return false
			}
			continue
		}
		w.groups += len(batch)
		for _, slot := range passed[:w.query.Sift(passed[:], &w.view.points, w.tree.Starts, batch)] {
			if !yield(int(slot)) {
				return false
			}
		}
	}
	return true
}

// InBox yields the ids of the points in a box, faces included. On a periodic axis it may reach across the seam.
func (t *Tree) InBox(lo, hi vec.Vec3, yield func(id int)) {
	var spans [3]span
	w := walk{tree: t, view: t.view(false, false)}
	w.query.Space = t.space
	for axis, ends := range [3][2]float32{{lo.X, hi.X}, {lo.Y, hi.Y}, {lo.Z, hi.Z}} {
		if ordered := ends[0] <= ends[1]; !ordered {
			return
		}
		s := newSpan(float64(ends[0]), float64(ends[1]), float64(t.period[axis]))
		spans[axis] = s

		// The margin covers the rounding of both ends to float32, and of their images.
		margin := float64(0x1p-21 * s.period)
		w.query.Box.Lo[axis] = float32(min(max(s.lo-margin, -math.MaxFloat32), math.MaxFloat32))
		w.query.Box.Hi[axis] = float32(min(max(s.hi+margin, -math.MaxFloat32), math.MaxFloat32))
	}
	w.descend(t.crownLevel, t.crown, func(slot int) bool {
		p := t.point(slot)
		if spans[0].contains(p[0]) && spans[1].contains(p[1]) && spans[2].contains(p[2]) {
			yield(t.ID(slot))
		}
		return true
	})
}

// A span is a box along one axis. If that is periodic, lo lies within the period.
type span struct {
	lo, hi, period float64
	hiAcross       float64 // hi less the period, taken from the caller's hi so that a tiny one is not rounded away
}

func newSpan(lo, hi, period float64) span {
	switch {
	case period == 0:
		return span{lo: lo, hi: hi}
	case !(hi-lo < period):
		return span{hi: period, period: period}
	}
	turns := float64(math.Floor(lo/period) * period)
	return span{lo: lo - turns, hi: hi - turns, period: period, hiAcross: hi - (turns + period)}
}

func (s span) contains(x float32) bool {
	at := float64(x)
	if s.period > 0 && at < s.lo {
		return at <= s.hiAcross
	}
	return at >= s.lo && at <= s.hi
}
