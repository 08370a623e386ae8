package layout

import (
	"math/rand/v2"

	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

type object interface {
	data() *entity
	integrate()
	transform()
	update()
}

type (
	walker struct{ entity }
	flier  struct{ entity }
)

func (e *entity) data() *entity { return e }
func (e *entity) integrate()    { move(&e.position, &e.velocity) }

func (e *entity) transform() {
	move(&e.position, &e.velocity)
	e.matrix = vec.Compose(e.position, e.shape.rotation, e.shape.scale)
}

func (w *walker) update() { walk(&w.position.X, w.velocity.X, &w.unit.health) }
func (f *flier) update()  { fly(&f.position.Y, f.velocity.Y, &f.unit.health) }

type heap []object

func newHeap(n int, shuffled bool) heap {
	s, order := make(heap, n), rand.New(rand.NewPCG(1, 1)).Perm(n)
	for i := range s {
		if shuffled {
			i = order[i]
		}
		if e := newEntity(i); e.unit.flying == 0 {
			s[i] = &walker{e}
		} else {
			s[i] = &flier{e}
		}
	}
	return s
}

func (s heap) entity(i int) entity { return *s[i].data() }

func (s heap) Integrate() {
	for _, o := range s {
		o.integrate()
	}
}

func (s heap) Transform() {
	for _, o := range s {
		o.transform()
	}
}

func (s heap) Branch() {
	for _, o := range s {
		o.update()
	}
}

func (s heap) Cull(f *spatial.Frustum) (visible int) {
	for _, o := range s {
		e := o.data()
		visible += count(f.Sees(e.position, e.radius))
	}
	return visible
}

func (s heap) Flock() {
	for i, o := range s {
		force, e := vec.Vec3{}, o.data()
		for k := range neighbours {
			other := s[neighbour(i, k, len(s))].data()
			force = pull(force, e.position, other.position, other.velocity)
		}
		e.force = force
	}
}

func (s heap) Visit(order []int32) {
	for _, i := range order {
		e := s[i].data()
		e.unit.health = appraise(e.position, e.velocity, e.shape, e.radius, e.unit.flying)
	}
}
