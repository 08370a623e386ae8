package layout

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

// world uses whole components, which suit scalar loops, and reaches neighbours by handle.
type world struct {
	entities []soa.Entity
	all      soa.Query

	position, velocity, force part[vec.Vec3]
	unit                      part[unit]
	radius                    part[float32]
	shape                     part[shape]
	matrix                    part[vec.Affine]
	number                    part[int32]
}

type part[T any] struct {
	soa.Component[T, []T]
	column soa.Column[T, []T]
}

func newPart[T any](w *soa.World, q *soa.Query, name string) part[T] {
	c := soa.Whole[T](w, name)
	return part[T]{c, soa.Write(q, c)}
}

func newWorld(n int) Store {
	w, s := soa.NewWorld(), &world{entities: make([]soa.Entity, n)}
	q, flying := &s.all, soa.Tag(w, "flying")
	s.position, s.velocity, s.force = newPart[vec.Vec3](w, q, "position"), newPart[vec.Vec3](w, q, "velocity"), newPart[vec.Vec3](w, q, "force")
	s.unit, s.radius, s.shape = newPart[unit](w, q, "unit"), newPart[float32](w, q, "radius"), newPart[shape](w, q, "shape")
	s.matrix, s.number = newPart[vec.Affine](w, q, "matrix"), newPart[int32](w, q, "number")
	for i := range n {
		e := newEntity(i)
		values := [...]soa.Value{
			s.position.With(e.position), s.velocity.With(e.velocity), s.unit.With(e.unit), s.radius.With(e.radius),
			s.shape.With(e.shape), s.number.With(int32(i)), s.force.Zero(), s.matrix.Zero(), flying.Zero(),
		}
		s.entities[i] = w.Spawn(values[:len(values)-1+int(e.unit.flying)]...)
	}
	return s
}

func (s *world) entity(i int) (e entity) {
	e.position, _ = s.position.Get(s.entities[i])
	e.unit, _ = s.unit.Get(s.entities[i])
	e.matrix, _ = s.matrix.Get(s.entities[i])
	e.force, _ = s.force.Get(s.entities[i])
	return e
}

// each hands fn the arrays of every chunk, so that the loops are those of the layout "components".
func (s *world) each(fn func(c soa.Chunk, arrays *components)) {
	var arrays components
	for c := range s.all.Chunks() {
		arrays = components{s.position.column.In(c), s.velocity.column.In(c), s.force.column.In(c), s.unit.column.In(c), s.radius.column.In(c), s.shape.column.In(c), s.matrix.column.In(c)}
		fn(c, &arrays)
	}
}

func (s *world) Integrate() { s.each(func(_ soa.Chunk, a *components) { a.Integrate() }) }

func (s *world) Transform() { s.each(func(_ soa.Chunk, a *components) { a.Transform() }) }

// Branch has the same test as the other layouts, but here it goes one way for a whole chunk.
func (s *world) Branch() { s.each(func(_ soa.Chunk, a *components) { a.Branch() }) }

func (s *world) Cull(f *spatial.Frustum) (visible int) {
	s.each(func(_ soa.Chunk, a *components) { visible += a.Cull(f) })
	return visible
}

func (s *world) Flock() {
	positions, velocities := s.position.Finder(), s.velocity.Finder()
	s.each(func(c soa.Chunk, a *components) {
		for row, i := range s.number.column.In(c) {
			force, own := vec.Vec3{}, a.position[row]
			for k := range neighbours {
				other := s.entities[neighbour(int(i), k, len(s.entities))]
				position, _ := positions.Get(other)
				velocity, _ := velocities.Get(other)
				force = pull(force, own, position, velocity)
			}
			a.force[row] = force
		}
	})
}

func (s *world) Visit(order []int32) {
	positions, velocities, shapes, radii, units := s.position.Finder(), s.velocity.Finder(), s.shape.Finder(), s.radius.Finder(), s.unit.Finder()
	for _, i := range order {
		e := s.entities[i]
		position, _ := positions.Get(e)
		velocity, _ := velocities.Get(e)
		form, _ := shapes.Get(e)
		radius, _ := radii.Get(e)
		u, _ := units.Get(e)
		s.unit.Set(e, unit{u.flying, appraise(position, velocity, form, radius, u.flying)})
	}
}
