package layout

import (
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

type components struct {
	position, velocity, force []vec.Vec3
	unit                      []unit
	radius                    []float32
	shape                     []shape
	matrix                    []vec.Affine
}

func newComponents(n int) Store { return makeComponents(n) }

func makeComponents(n int) *components {
	s := &components{make([]vec.Vec3, n), make([]vec.Vec3, n), make([]vec.Vec3, n), make([]unit, n), make([]float32, n), make([]shape, n), make([]vec.Affine, n)}
	for i := range n {
		e := newEntity(i)
		s.position[i], s.velocity[i], s.unit[i], s.radius[i], s.shape[i] = e.position, e.velocity, e.unit, e.radius, e.shape
	}
	return s
}

func (s *components) entity(i int) entity {
	return entity{position: s.position[i], unit: s.unit[i], matrix: s.matrix[i], force: s.force[i]}
}

func (s *components) Integrate() {
	p, v := s.position, s.velocity[:len(s.position)]
	for i := range p {
		move(&p[i], &v[i])
	}
}

func (s *components) Transform() {
	for i := range s.position {
		move(&s.position[i], &s.velocity[i])
		s.matrix[i] = vec.Compose(s.position[i], s.shape[i].rotation, s.shape[i].scale)
	}
}

func (s *components) Branch() {
	p, v, u := s.position, s.velocity[:len(s.position)], s.unit[:len(s.position)]
	for i := range p {
		act(&p[i], &v[i], &u[i])
	}
}

func (s *components) Cull(f *spatial.Frustum) (visible int) {
	for i, p := range s.position {
		visible += count(f.Sees(p, s.radius[i]))
	}
	return visible
}

func (s *components) Flock() {
	p, v := s.position, s.velocity[:len(s.position)]
	for i, own := range p {
		var force vec.Vec3
		for k := range neighbours {
			j := neighbour(i, k, len(p))
			force = pull(force, own, p[j], v[j])
		}
		s.force[i] = force
	}
}

func (s *components) Visit(order []int32) {
	for _, i := range order {
		s.unit[i].health = appraise(s.position[i], s.velocity[i], s.shape[i], s.radius[i], s.unit[i].flying)
	}
}
