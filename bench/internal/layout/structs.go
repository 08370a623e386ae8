package layout

import (
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

type structs []entity

func newStructs(n int) Store { return makeStructs(n) }

func makeStructs(n int) structs {
	s := make(structs, n)
	for i := range s {
		s[i] = newEntity(i)
	}
	return s
}

func (s structs) entity(i int) entity { return s[i] }

func (s structs) Integrate() {
	for i := range s {
		move(&s[i].position, &s[i].velocity)
	}
}

func (s structs) Transform() {
	for i := range s {
		e := &s[i]
		move(&e.position, &e.velocity)
		e.matrix = vec.Compose(e.position, e.shape.rotation, e.shape.scale)
	}
}

func (s structs) Branch() {
	for i := range s {
		act(&s[i].position, &s[i].velocity, &s[i].unit)
	}
}

func (s structs) Cull(f *spatial.Frustum) (visible int) {
	for i := range s {
		visible += count(f.Sees(s[i].position, s[i].radius))
	}
	return visible
}

func (s structs) Flock() {
	for i := range s {
		force, own := vec.Vec3{}, s[i].position
		for k := range neighbours {
			other := &s[neighbour(i, k, len(s))]
			force = pull(force, own, other.position, other.velocity)
		}
		s[i].force = force
	}
}

func (s structs) Visit(order []int32) {
	for _, i := range order {
		e := &s[i]
		e.unit.health = appraise(e.position, e.velocity, e.shape, e.radius, e.unit.flying)
	}
}
