package layout

import (
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

// sets is a sparse set for each component, in its best case: all in one order. A loop goes
// through the positions, and finds each other component through that one's index.
type sets struct {
	dense    *components
	entities []int32 // of the positions

	position, velocity, force, unit, radius, shape, matrix []int32
}

func newSets(n int) Store {
	s := &sets{dense: makeComponents(n)}
	for _, index := range []*[]int32{&s.entities, &s.position, &s.velocity, &s.force, &s.unit, &s.radius, &s.shape, &s.matrix} {
		*index = make([]int32, n)
		for i := range n {
			(*index)[i] = int32(i)
		}
	}
	return s
}

func (s *sets) entity(i int) entity { return s.dense.entity(i) }

func (s *sets) Integrate() {
	p, v, index := s.dense.position[:len(s.entities)], s.dense.velocity, s.velocity
	for i, e := range s.entities {
		move(&p[i], &v[index[e]])
	}
}

func (s *sets) Transform() {
	d := s.dense
	for i, e := range s.entities {
		form := &d.shape[s.shape[e]]
		move(&d.position[i], &d.velocity[s.velocity[e]])
		d.matrix[s.matrix[e]] = vec.Compose(d.position[i], form.rotation, form.scale)
	}
}

func (s *sets) Branch() {
	d := s.dense
	for i, e := range s.entities {
		act(&d.position[i], &d.velocity[s.velocity[e]], &d.unit[s.unit[e]])
	}
}

func (s *sets) Cull(f *spatial.Frustum) (visible int) {
	for i, e := range s.entities {
		visible += count(f.Sees(s.dense.position[i], s.dense.radius[s.radius[e]]))
	}
	return visible
}

func (s *sets) Flock() {
	p, v := s.dense.position, s.dense.velocity
	for i, e := range s.entities {
		force, own := vec.Vec3{}, p[i]
		for k := range neighbours {
			j := neighbour(int(e), k, len(p))
			force = pull(force, own, p[s.position[j]], v[s.velocity[j]])
		}
		s.dense.force[s.force[e]] = force
	}
}

func (s *sets) Visit(order []int32) {
	d := s.dense
	for _, e := range order {
		u := &d.unit[s.unit[e]]
		u.health = appraise(d.position[s.position[e]], d.velocity[s.velocity[e]], d.shape[s.shape[e]], d.radius[s.radius[e]], u.flying)
	}
}
