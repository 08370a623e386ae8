package layout

import (
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

// fields has an array for each scalar, but for the matrix, which is only ever used whole.
type fields struct {
	position, velocity, scale, force vec.Vec3s
	rotation                         vec.Quats
	flying                           []uint32
	health, radius                   []float32
	matrix                           []vec.Affine
}

func newFields(n int) Store { return makeFields(n) }

func makeFields(n int) *fields {
	made := 0
	column := func() []float32 {
		made++ // each starts at another place in its page, so they do not share cache sets
		return make([]float32, n+made*48%1024)[made*48%1024:]
	}
	triple := func() vec.Vec3s { return vec.Vec3s{X: column(), Y: column(), Z: column()} }
	s := &fields{triple(), triple(), triple(), triple(), vec.Quats{X: column(), Y: column(), Z: column(), W: column()}, make([]uint32, n), column(), column(), make([]vec.Affine, n)}
	for i := range n {
		e := newEntity(i)
		s.position.Set(i, e.position)
		s.velocity.Set(i, e.velocity)
		s.scale.Set(i, e.shape.scale)
		s.rotation.Set(i, e.shape.rotation)
		s.flying[i], s.health[i], s.radius[i] = e.unit.flying, e.unit.health, e.radius
	}
	return s
}

// row and quatRow spare the copy of the slices that the methods with value receivers make.
func row(s *vec.Vec3s, i int) vec.Vec3 { return vec.Vec3{X: s.X[i], Y: s.Y[i], Z: s.Z[i]} }
func quatRow(s *vec.Quats, i int) vec.Quat {
	return vec.Quat{X: s.X[i], Y: s.Y[i], Z: s.Z[i], W: s.W[i]}
}

func (s *fields) entity(i int) entity {
	return entity{position: row(&s.position, i), unit: unit{health: s.health[i]}, matrix: s.matrix[i], force: row(&s.force, i)}
}

func (s *fields) Integrate() {
	n, p, v := len(s.position.X), &s.position, &s.velocity
	px, py, pz, vx, vy, vz := p.X, p.Y[:n], p.Z[:n], v.X[:n], v.Y[:n], v.Z[:n]
	for i := range px {
		advance(&px[i], vx[i])
		advance(&py[i], vy[i])
		advance(&pz[i], vz[i])
	}
}

func (s *fields) Transform() {
	p, v := &s.position, &s.velocity
	for i := range s.matrix {
		advance(&p.X[i], v.X[i])
		advance(&p.Y[i], v.Y[i])
		advance(&p.Z[i], v.Z[i])
		s.matrix[i] = vec.Compose(row(p, i), quatRow(&s.rotation, i), row(&s.scale, i))
	}
}

func (s *fields) Branch() {
	n := len(s.flying)
	px, py, vx, vy, health := s.position.X[:n], s.position.Y[:n], s.velocity.X[:n], s.velocity.Y[:n], s.health[:n]
	for i, flying := range s.flying {
		if flying == 0 {
			walk(&px[i], vx[i], &health[i])
		} else {
			fly(&py[i], vy[i], &health[i])
		}
	}
}

func (s *fields) Cull(f *spatial.Frustum) (visible int) {
	for i, radius := range s.radius {
		visible += count(f.Sees(row(&s.position, i), radius))
	}
	return visible
}

func (s *fields) Flock() {
	n, p, v := len(s.position.X), &s.position, &s.velocity
	px, py, pz, vx, vy, vz := p.X, p.Y[:n], p.Z[:n], v.X[:n], v.Y[:n], v.Z[:n]
	for i := range px {
		force, own := vec.Vec3{}, vec.Vec3{X: px[i], Y: py[i], Z: pz[i]}
		for k := range neighbours {
			j := neighbour(i, k, n)
			force = pull(force, own, vec.Vec3{X: px[j], Y: py[j], Z: pz[j]}, vec.Vec3{X: vx[j], Y: vy[j], Z: vz[j]})
		}
		s.force.X[i], s.force.Y[i], s.force.Z[i] = force.X, force.Y, force.Z
	}
}

func (s *fields) Visit(order []int32) {
	for _, at := range order {
		i := int(at)
		s.health[i] = appraise(row(&s.position, i), row(&s.velocity, i), shape{quatRow(&s.rotation, i), row(&s.scale, i)}, s.radius[i], s.flying[i])
	}
}
