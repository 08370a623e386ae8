package layout

import (
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

type hot struct {
	position, velocity vec.Vec3
	unit               unit
}

type cold struct {
	radius float32
	shape  shape
	matrix vec.Affine
	force  vec.Vec3
}

type hotCold struct {
	hot  []hot
	cold []cold
}

func newHotCold(n int) Store {
	s := &hotCold{make([]hot, n), make([]cold, n)}
	for i := range n {
		e := newEntity(i)
		s.hot[i], s.cold[i] = hot{e.position, e.velocity, e.unit}, cold{radius: e.radius, shape: e.shape}
	}
	return s
}

func (s *hotCold) entity(i int) entity {
	return entity{position: s.hot[i].position, unit: s.hot[i].unit, matrix: s.cold[i].matrix, force: s.cold[i].force}
}

func (s *hotCold) Integrate() {
	hots := s.hot
	for i := range hots {
		move(&hots[i].position, &hots[i].velocity)
	}
}

func (s *hotCold) Transform() {
	for i := range s.hot {
		h, c := &s.hot[i], &s.cold[i]
		move(&h.position, &h.velocity)
		c.matrix = vec.Compose(h.position, c.shape.rotation, c.shape.scale)
	}
}

func (s *hotCold) Branch() {
	hots := s.hot
	for i := range hots {
		act(&hots[i].position, &hots[i].velocity, &hots[i].unit)
	}
}

func (s *hotCold) Cull(f *spatial.Frustum) (visible int) {
	for i := range s.hot {
		visible += count(f.Sees(s.hot[i].position, s.cold[i].radius))
	}
	return visible
}

func (s *hotCold) Flock() {
	hots := s.hot
	for i := range hots {
		force, own := vec.Vec3{}, hots[i].position
		for k := range neighbours {
			other := &hots[neighbour(i, k, len(hots))]
			force = pull(force, own, other.position, other.velocity)
		}
		s.cold[i].force = force
	}
}

func (s *hotCold) Visit(order []int32) {
	for _, i := range order {
		h, c := &s.hot[i], &s.cold[i]
		h.unit.health = appraise(h.position, h.velocity, c.shape, c.radius, h.unit.flying)
	}
}
