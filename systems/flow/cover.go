package flow

import (
	"slices"
	"sync/atomic"

	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/vec"
)

// slack is the part of a cell by which an obstacle may reach into it and leave it open. Without it, rounding would
// let a wall that lies along the cells' edges block a row more.
const slack = 1.0 / 1024

func abs(v vec.Vec3) vec.Vec3 { return vec.Vec3{X: vec.Abs(v.X), Y: vec.Abs(v.Y), Z: vec.Abs(v.Z)} }

func atLeastZero(v vec.Vec3) vec.Vec3 {
	return vec.Vec3{X: max(v.X, 0), Y: max(v.Y, 0), Z: max(v.Z, 0)}
}

func cube(half float32) vec.Vec3 { return vec.Vec3{X: half, Y: half, Z: half} }

// cover marks every cell that the shape overlaps, once it is wider by a clearance. On a flat lattice, those are the
// cells of its shadow. Jobs may mark the same cells at once.
func (s shape) cover(l field.Lattice, clearance float32, covered []atomic.Bool) {
	margin := clearance - float32(slack*l.CellSize)
	if s.sphere {
		s.coverSphere(l, max(0, s.radius+margin), covered)
	} else {
		s.coverBox(l, margin, covered)
	}
}

func (s shape) coverSphere(l field.Lattice, radius float32, covered []atomic.Bool) {
	for index, offset := range l.Overlapping(s.Origin.Sub(cube(radius)), s.Origin.Add(cube(radius))) {
		if gap := atLeastZero(abs(offset).Sub(cube(l.CellSize / 2))); gap.Length() <= radius {
			covered[index].Store(true)
		}
	}
}

// A slab is all that lies within some distance of a plane through a box's centre.
type slab struct {
	normal vec.Vec3
	reach  float32
}

// coverBox uses the separating axis theorem: a cell overlaps the box if it does so across the faces of either, and
// along each cross product of their edges.
func (s shape) coverBox(l field.Lattice, margin float32, covered []atomic.Bool) {
	bounds := atLeastZero(abs(s.X).Add(abs(s.Y)).Add(abs(s.Z)).Add(cube(margin)))

	// Along a flat axis, a cell is as long as the box.
	axes := axesOf(l)
	halfCell := axes.Scale(l.CellSize * (0.5 + slack/2)).Add(cube(1).Sub(axes).Mul(bounds))

	slabs := make([]slab, 0, 12)
	edges := [...]vec.Vec3{s.X.Normalize(), s.Y.Normalize(), s.Z.Normalize()}
	for i, edge := range edges {
		for _, other := range [...]vec.Vec3{edges[(i+1)%3], {X: 1}, {Y: 1}, {Z: 1}} {
			n := edge.Cross(other)
			if alongLattice(n) {
				continue // the bounds test that
			}
			ofBox := vec.Abs(n.Dot(s.X)) + vec.Abs(n.Dot(s.Y)) + vec.Abs(n.Dot(s.Z)) + float32(margin*n.Length())
			slabs = append(slabs, slab{normal: n, reach: max(0, ofBox) + abs(n).Dot(halfCell)})
		}
	}
	for index, offset := range l.Overlapping(s.Origin.Sub(bounds), s.Origin.Add(bounds)) {
		separates := func(s slab) bool { return vec.Abs(offset.Dot(s.normal)) > s.reach }
		if !slices.ContainsFunc(slabs, separates) {
			covered[index].Store(true)
		}
	}
}

// alongLattice reports whether at most one component of a direction is more than rounding.
func alongLattice(n vec.Vec3) bool {
	n = abs(n)
	return max(min(n.X, n.Y), min(n.Y, n.Z), min(n.Z, n.X)) < 1e-6
}
