package bench

import (
	"math"

	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

const (
	kdTreeName = "a k-d tree in Go: leaves of 16, points in leaf order, no allocation"
	kdLeafSize = 16
)

// kdTree is the baseline for single queries. It splits boxes at the middle of their longest side, and a
// search keeps its distance to the current box up to date one axis at a time. It gives the same hits as
// a [spatial.Grid], and allocates nothing once warm. It serves one query at a time.
type kdTree struct {
	points []kdPoint // in leaf order
	nodes  []kdNode  // in preorder, so a node's lower child follows it
	bounds kdBox

	// The query under way.
	center [3]float32
	gaps   [3]float32 // the squared distances from center to the current box, by axis
	limit  float32    // the squared distance beyond which nothing is wanted
	hits   []spatial.Hit
	found  int   // in a search for the nearest, how many of hits are filled
	skip   int32 // the index of a point that such a search leaves out
}

type kdPoint struct {
	at    [3]float32
	index int32
}

type kdBox struct{ lo, hi [3]float32 }

type kdNode struct {
	upper      int32   // the upper child, or 0 in a leaf
	axis       int32   // of the split
	first, end int32   // a leaf's points
	below      float32 // the greatest coordinate in the lower child
	above      float32 // the least in the upper child
}

func (t *kdTree) build(points vec.Vec3s) {
	t.points = t.points[:0]
	t.nodes = t.nodes[:0]
	for i, x := range points.X {
		t.points = append(t.points, kdPoint{at: [3]float32{x, points.Y[i], points.Z[i]}, index: int32(i)})
	}
	t.bounds = t.split(0, len(t.points), kdBounds(t.points))
}

func kdBounds(points []kdPoint) kdBox {
	x, y, z := points[0].at[0], points[0].at[1], points[0].at[2]
	loX, loY, loZ, hiX, hiY, hiZ := x, y, z, x, y, z
	for i := range points {
		p := &points[i].at
		loX, hiX = min(loX, p[0]), max(hiX, p[0])
		loY, hiY = min(loY, p[1]), max(hiY, p[1])
		loZ, hiZ = min(loZ, p[2]), max(hiZ, p[2])
	}
	return kdBox{lo: [3]float32{loX, loY, loZ}, hi: [3]float32{hiX, hiY, hiZ}}
}

// split adds the subtree of some points that lie in a box, and returns their tight bounds.
func (t *kdTree) split(first, end int, box kdBox) kdBox {
	points, node := t.points[first:end], len(t.nodes)
	t.nodes = append(t.nodes, kdNode{first: int32(first), end: int32(end)})
	if len(points) <= kdLeafSize {
		return kdBounds(points)
	}
	axis, cut, count := kdPartition(points, &box)
	if count == 0 || count == len(points) {
		box = kdBounds(points)
		axis, cut, count = kdPartition(points, &box)
	}
	if count == 0 || count == len(points) { // the points coincide
		count = len(points) / 2
	}
	lower, upper := box, box
	lower.hi[axis], upper.lo[axis] = cut, cut
	lower = t.split(first, first+count, lower)
	upperNode := len(t.nodes)
	upper = t.split(first+count, end, upper)
	t.nodes[node] = kdNode{upper: int32(upperNode), axis: int32(axis), below: lower.hi[axis], above: upper.lo[axis]}
	for a := range 3 {
		box.lo[a], box.hi[a] = min(lower.lo[a], upper.lo[a]), max(lower.hi[a], upper.hi[a])
	}
	return box
}

// kdPartition cuts the longest side of a box in half, and moves the count points below the cut to the front.
func kdPartition(points []kdPoint, box *kdBox) (axis int, cut float32, count int) {
	for a := 1; a < 3; a++ {
		if box.hi[a]-box.lo[a] > box.hi[axis]-box.lo[axis] {
			axis = a
		}
	}
	cut = (box.lo[axis] + box.hi[axis]) / 2
	for i := range points {
		// Swapping every point leaves the loop with no branch to mispredict.
		step := 0
		if points[i].at[axis] < cut {
			step = 1
		}
		points[i], points[count] = points[count], points[i]
		count += step
	}
	return axis, cut, count
}

func (t *kdTree) start(center vec.Vec3) {
	t.center = [3]float32{center.X, center.Y, center.Z}
	for a, x := range t.center {
		gap := max(t.bounds.lo[a]-x, x-t.bounds.hi[a], 0)
		t.gaps[a] = gap * gap
	}
}

// children returns those of an inner node, the nearer first, and the squared gap to the farther.
func (t *kdTree) children(index int32, node *kdNode) (near, far int32, gap float32) {
	x := t.center[node.axis]
	toLower, toUpper := x-node.below, node.above-x
	if toLower < toUpper {
		return index + 1, node.upper, toUpper * toUpper
	}
	return node.upper, index + 1, toLower * toLower
}

// within is like [spatial.Grid.Within].
func (t *kdTree) within(hits []spatial.Hit, center vec.Vec3, radius float32) []spatial.Hit {
	t.start(center)
	t.limit = radius * radius
	t.hits = hits
	t.withinNode(0)
	return t.hits
}

func (t *kdTree) withinNode(index int32) {
	node := &t.nodes[index]
	if node.upper == 0 {
		x, y, z, limit := t.center[0], t.center[1], t.center[2], t.limit
		points := t.points[node.first:node.end]
		for i := range points {
			p := &points[i]
			offset := vec.Vec3{X: p.at[0] - x, Y: p.at[1] - y, Z: p.at[2] - z}
			if d2 := offset.LengthSquared(); d2 < limit {
				t.hits = append(t.hits, spatial.Hit{Index: int(p.index), Offset: offset, Distance2: d2})
			}
		}
		return
	}
	near, far, gap := t.children(index, node)
	t.withinNode(near)
	old := t.gaps[node.axis]
	t.gaps[node.axis] = gap
	if t.gaps[0]+t.gaps[1]+t.gaps[2] < t.limit {
		t.withinNode(far)
	}
	t.gaps[node.axis] = old
}

// nearest fills hits with the points nearest to center, nearest first, leaving out the one whose index
// is skip. There must be enough of them.
func (t *kdTree) nearest(hits []spatial.Hit, center vec.Vec3, skip int32) {
	t.start(center)
	t.limit = math.MaxFloat32
	t.hits = hits
	t.found = 0
	t.skip = skip
	t.nearestNode(0)
	// Until here a hit's Index is its place in leaf order, and only the winners get an offset.
	for k := range hits {
		p := &t.points[hits[k].Index]
		hits[k].Index = int(p.index)
		hits[k].Offset = vec.Vec3{X: p.at[0], Y: p.at[1], Z: p.at[2]}.Sub(center)
	}
}

func (t *kdTree) nearestNode(index int32) {
	node := &t.nodes[index]
	if node.upper == 0 {
		t.nearestInLeaf(node)
		return
	}
	near, far, gap := t.children(index, node)
	t.nearestNode(near)
	old := t.gaps[node.axis]
	t.gaps[node.axis] = gap
	if t.gaps[0]+t.gaps[1]+t.gaps[2] < t.limit {
		t.nearestNode(far)
	}
	t.gaps[node.axis] = old
}

// nearestInLeaf inserts points into the sorted hits. It spends nothing on ordering ties.
func (t *kdTree) nearestInLeaf(leaf *kdNode) {
	x, y, z, limit := t.center[0], t.center[1], t.center[2], t.limit
	points, hits := t.points[leaf.first:leaf.end], t.hits
	for i := range points {
		p := &points[i]
		d2 := vec.Vec3{X: p.at[0] - x, Y: p.at[1] - y, Z: p.at[2] - z}.LengthSquared()
		if d2 >= limit || p.index == t.skip {
			continue
		}
		t.found = min(t.found+1, len(hits))
		k := t.found - 1
		for ; k > 0 && hits[k-1].Distance2 > d2; k-- {
			hits[k].Index, hits[k].Distance2 = hits[k-1].Index, hits[k-1].Distance2
		}
		hits[k].Index, hits[k].Distance2 = int(leaf.first)+i, d2
		if t.found == len(hits) {
			limit = hits[len(hits)-1].Distance2
		}
	}
	t.limit = limit
}
