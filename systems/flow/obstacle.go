package flow

import (
	"fmt"
	"math"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// A shape is an obstacle. That of a box takes the cube from -1 to 1 to the box; a sphere's gives only its centre.
type shape struct {
	vec.Affine
	sphere bool
	radius float32
}

// obstacles lists the shapes in a world.
type obstacles struct {
	boxes, spheres  *soa.Query
	boxAt, sphereAt places
	sides           soa.Column[vec.Vec3, []vec.Vec3]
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
		boxAt:    newPlaces(boxes, poses),
		sides:    soa.Read(boxes, box),
		sphereAt: newPlaces(spheres, poses),
		radius:   soa.Read(spheres, sphere),
	}
}

// list fills o.shapes, and returns a digest of them that does not depend on their order.
func (o *obstacles) list() (digest uint64, err error) {
	o.shapes = o.shapes[:0]
	for c := range o.boxes.Chunks() {
		placed := o.boxAt.in(c)
		for i, sides := range o.sides.In(c) {
			m := placed.matrix(i)
			m.X = m.X.Scale(sides.X / 2)
			m.Y = m.Y.Scale(sides.Y / 2)
			m.Z = m.Z.Scale(sides.Z / 2)
			if err := o.add(c.Entities()[i], shape{Affine: m}, &digest); err != nil {
				return 0, err
			}
		}
	}
	for c := range o.spheres.Chunks() {
		placed := o.sphereAt.in(c)
		for i, radius := range o.radius.In(c) {
			s := shape{Affine: vec.Affine{Origin: placed.position(i)}, sphere: true, radius: radius}
			if err := o.add(c.Entities()[i], s, &digest); err != nil {
				return 0, err
			}
		}
	}
	return digest, nil
}

func (o *obstacles) add(e soa.Entity, s shape, digest *uint64) error {
	var own uint64
	if s.sphere {
		own = 1
	}
	for _, v := range [...]vec.Vec3{s.X, s.Y, s.Z, s.Origin, {X: s.radius}} {
		if a := abs(v); !(max(a.X, a.Y, a.Z) <= math.MaxFloat32) {
			return fmt.Errorf("the obstacle %v has a position, size or rotation that is not finite", e)
		}
		own = mix(own, digestOf(v.X, v.Y, v.Z))
	}
	*digest += own
	o.shapes = append(o.shapes, s)
	return nil
}

func digestOf(numbers ...float32) (digest uint64) {
	for _, x := range numbers {
		digest = mix(digest, uint64(math.Float32bits(x)))
	}
	return digest
}

// mix returns a digest of two numbers.
func mix(a, b uint64) uint64 {
	r := vec.NewRand(a, b, 0, 0)
	return r.Uint64()
}
