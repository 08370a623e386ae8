package layout

import (
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

const blockSize = 16

type triple struct{ x, y, z [blockSize]float32 }

func (t *triple) at(l uint) vec.Vec3 { return vec.Vec3{X: t.x[l], Y: t.y[l], Z: t.z[l]} }

func (t *triple) set(l uint, v vec.Vec3) { t.x[l], t.y[l], t.z[l] = v.X, v.Y, v.Z }

type block struct {
	position, velocity, axis, scale, force triple
	w, health, radius                      [blockSize]float32
	flying                                 [blockSize]uint32
	matrix                                 [blockSize]vec.Affine
}

func (b *block) rotation(l uint) vec.Quat {
	return vec.Quat{X: b.axis.x[l], Y: b.axis.y[l], Z: b.axis.z[l], W: b.w[l]}
}

func (b *block) move(l uint) {
	advance(&b.position.x[l], b.velocity.x[l])
	advance(&b.position.y[l], b.velocity.y[l])
	advance(&b.position.z[l], b.velocity.z[l])
}

// blocks updates the idle lanes of its last block too, which is harmless.
type blocks struct {
	blocks []block
	n      int
}

func newBlocks(n int) Store {
	s := &blocks{make([]block, (n+blockSize-1)/blockSize), n}
	for i := range n {
		e := newEntity(i)
		b, l := s.find(i)
		q := e.shape.rotation
		b.position.set(l, e.position)
		b.velocity.set(l, e.velocity)
		b.scale.set(l, e.shape.scale)
		b.axis.set(l, vec.Vec3{X: q.X, Y: q.Y, Z: q.Z})
		b.w[l], b.health[l], b.radius[l], b.flying[l] = q.W, e.unit.health, e.radius, e.unit.flying
	}
	return s
}

func (s *blocks) find(i int) (b *block, lane uint) {
	return &s.blocks[uint(i)/blockSize], uint(i) % blockSize
}

func (s *blocks) entity(i int) entity {
	b, l := s.find(i)
	return entity{position: b.position.at(l), unit: unit{health: b.health[l]}, matrix: b.matrix[l], force: b.force.at(l)}
}

func (s *blocks) Integrate() {
	for i := range s.blocks {
		p, v := &s.blocks[i].position, &s.blocks[i].velocity
		for l := range blockSize {
			advance(&p.x[l], v.x[l])
			advance(&p.y[l], v.y[l])
			advance(&p.z[l], v.z[l])
		}
	}
}

func (s *blocks) Transform() {
	for i := range s.n {
		b, l := s.find(i)
		b.move(l)
		b.matrix[l] = vec.Compose(b.position.at(l), b.rotation(l), b.scale.at(l))
	}
}

func (s *blocks) Branch() {
	for i := range s.blocks {
		b := &s.blocks[i]
		for l := range blockSize {
			if b.flying[l] == 0 {
				walk(&b.position.x[l], b.velocity.x[l], &b.health[l])
			} else {
				fly(&b.position.y[l], b.velocity.y[l], &b.health[l])
			}
		}
	}
}

func (s *blocks) Cull(f *spatial.Frustum) (visible int) {
	for i := range s.n {
		b, l := s.find(i)
		visible += count(f.Sees(b.position.at(l), b.radius[l]))
	}
	return visible
}

func (s *blocks) Flock() {
	for i := range s.n {
		b, l := s.find(i)
		force, own := vec.Vec3{}, b.position.at(l)
		for k := range neighbours {
			other, lane := s.find(neighbour(i, k, s.n))
			force = pull(force, own, other.position.at(lane), other.velocity.at(lane))
		}
		b.force.set(l, force)
	}
}

func (s *blocks) Visit(order []int32) {
	for _, i := range order {
		b, l := s.find(int(i))
		b.health[l] = appraise(b.position.at(l), b.velocity.at(l), shape{b.rotation(l), b.scale.at(l)}, b.radius[l], b.flying[l])
	}
}
