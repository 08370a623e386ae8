package flow

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// slack is the part of a cell by which an obstacle may reach into it and leave it open. Without it, rounding would
// let a wall that lies along the cells' edges block a row more.
const slack = 1.0 / 1024

// A shape is an obstacle: a box, or if it has no rotation a sphere.
type shape struct {
	center   vec.Vec3
	half     vec.Vec3 // of a box's sides; a sphere has its radius in each
	rotation vec.Quat
}

// obstacles lists the shapes in a world.
type obstacles struct {
	boxes, spheres  *soa.Query
	boxAt, sphereAt soa.Column[vec.Vec3, vec.Vec3s]
	sides           soa.Column[vec.Vec3, []vec.Vec3]
	scale           soa.Column[vec.Vec3, vec.Vec3s] // optional
	rotation        soa.Column[vec.Quat, vec.Quats] // optional
	radius          soa.Column[float32, []float32]
	shapes          []shape
}

func newObstacles(
	a *soa.Access,
	poses transform.Poses,
	box soa.Component[vec.Vec3, []vec.Vec3],
	sphere soa.Component[float32, []float32],
) obstacles {
	boxes, spheres := a.Query(), a.Query()
	return obstacles{
		boxes:    boxes,
		spheres:  spheres,
		boxAt:    soa.Read(boxes, poses.Position),
		sides:    soa.Read(boxes, box),
		scale:    soa.ReadOptional(boxes, poses.Scale),
		rotation: soa.ReadOptional(boxes, poses.Rotation),
		sphereAt: soa.Read(spheres, poses.Position),
		radius:   soa.Read(spheres, sphere),
	}
}

// list fills o.shapes, and returns a digest of them that does not depend on their order.
func (o *obstacles) list() (digest uint64, err error) {
	o.shapes = o.shapes[:0]
	for c := range o.boxes.Chunks() {
		positions, scales, rotations := o.boxAt.In(c), o.scale.In(c), o.rotation.In(c)
		for i, sides := range o.sides.In(c) {
			s := shape{center: positions.At(i), half: sides.Scale(0.5), rotation: vec.IdentityQuat()}
			if scales.Len() > 0 {
				s.half = s.half.Mul(scales.At(i))
			}
			if rotations.Len() > 0 && rotations.At(i) != (vec.Quat{}) {
				s.rotation = rotations.At(i).Normalize()
			}
			if err := o.add(c.Entities()[i], s, &digest); err != nil {
				return 0, err
			}
		}
	}
	for c := range o.spheres.Chunks() {
		positions := o.sphereAt.In(c)
		for i, r := range o.radius.In(c) {
			s := shape{center: positions.At(i), half: vec.Vec3{X: r, Y: r, Z: r}}
			if err := o.add(c.Entities()[i], s, &digest); err != nil {
				return 0, err
			}
		}
	}
	return digest, nil
}

func (o *obstacles) add(e soa.Entity, s shape, digest *uint64) error {
	s.half = abs(s.half)
	c, h, q := s.center, s.half, s.rotation
	var own uint64
	for _, x := range [...]float32{c.X, c.Y, c.Z, h.X, h.Y, h.Z, q.X, q.Y, q.Z, q.W} {
		if !(vec.Abs(x) <= math.MaxFloat32) {
			return fmt.Errorf("the obstacle %v has %v in its position, size or rotation", e, x)
		}
		own = mix(own, uint64(math.Float32bits(x)))
	}
	*digest += own
	o.shapes = append(o.shapes, s)
	return nil
}

// mix returns a digest of two numbers.
func mix(a, b uint64) uint64 {
	r := vec.NewRand(a, b, 0, 0)
	return r.Uint64()
}

func abs(v vec.Vec3) vec.Vec3 { return vec.Vec3{X: vec.Abs(v.X), Y: vec.Abs(v.Y), Z: vec.Abs(v.Z)} }

func atLeastZero(v vec.Vec3) vec.Vec3 {
	return vec.Vec3{X: max(v.X, 0), Y: max(v.Y, 0), Z: max(v.Z, 0)}
}

// cover marks every cell that the shape overlaps, once it is wider by a clearance. On a flat lattice, those are the
// cells of its shadow. Jobs may mark the same cells at once.
func (s shape) cover(l field.Lattice, clearance float32, covered []atomic.Bool) {
	margin := clearance - float32(slack*l.CellSize)
	s.half = atLeastZero(s.half.Add(vec.Vec3{X: margin, Y: margin, Z: margin}))
	if s.rotation == (vec.Quat{}) {
		s.coverSphere(l, covered)
	} else {
		s.coverBox(l, covered)
	}
}

func (s shape) coverSphere(l field.Lattice, covered []atomic.Bool) {
	halfCell := vec.Vec3{X: 0.5, Y: 0.5, Z: 0.5}.Scale(l.CellSize)
	for index, offset := range l.Overlapping(s.center.Sub(s.half), s.center.Add(s.half)) {
		if gap := atLeastZero(abs(offset).Sub(halfCell)); gap.Length() <= s.half.X {
			covered[index].Store(true)
		}
	}
}

// A slab is all that lies within some distance of a plane through a box's centre.
type slab struct {
	normal vec.Vec3
	reach  float32
}

// coverBox uses the separating axis theorem: a cell overlaps the box if it does so along the edges of either, and
// along each cross product of those.
func (s shape) coverBox(l field.Lattice, covered []atomic.Bool) {
	x, y, z := s.rotation.Rotate(vec.Vec3{X: 1}), s.rotation.Rotate(vec.Vec3{Y: 1}), s.rotation.Rotate(vec.Vec3{Z: 1})
	bounds := abs(x).Scale(s.half.X).Add(abs(y).Scale(s.half.Y)).Add(abs(z).Scale(s.half.Z))

	// Along a flat axis, a cell is as long as the box.
	axes := axesOf(l)
	flat := vec.Vec3{X: 1, Y: 1, Z: 1}.Sub(axes)
	halfCell := axes.Scale(l.CellSize * (0.5 + slack/2)).Add(flat.Mul(bounds))

	slabs := make([]slab, 0, 12)
	for _, edge := range [...]vec.Vec3{x, y, z} {
		acrossX, acrossY, acrossZ := edge.Cross(vec.Vec3{X: 1}), edge.Cross(vec.Vec3{Y: 1}), edge.Cross(vec.Vec3{Z: 1})
		for _, n := range [...]vec.Vec3{edge, acrossX, acrossY, acrossZ} {
			if alongLattice(n) {
				continue // the bounds test that
			}
			ofBox := abs(vec.Vec3{X: n.Dot(x), Y: n.Dot(y), Z: n.Dot(z)}).Dot(s.half)
			slabs = append(slabs, slab{normal: n, reach: ofBox + abs(n).Dot(halfCell)})
		}
	}
	for index, offset := range l.Overlapping(s.center.Sub(bounds), s.center.Add(bounds)) {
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
