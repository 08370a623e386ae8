package bench

import "github.com/skein/skein/vec"

const plainLoopName = "the plain loop: position += velocity*dt over two slices of structs"

// plainLoop is the yardstick for work on entities, because no store can beat it with
// scalar code.
type plainLoop struct{ positions, velocities []vec.Vec3 }

func velocityOf(i int) vec.Vec3 { return vec.Vec3{X: float32(i % 7), Y: float32(i%11) - 5, Z: 1} }

func newPlainLoop(n int) *plainLoop {
	p := &plainLoop{make([]vec.Vec3, n), make([]vec.Vec3, n)}
	for i := range n {
		p.velocities[i] = velocityOf(i)
	}
	return p
}

// Both sides of a comparison run this very code, so that its alignment favours neither.
//
//go:noinline
func (l *plainLoop) run() {
	positions := l.positions
	velocities := l.velocities[:len(positions)]
	for i := range positions {
		p, v := &positions[i], &velocities[i]
		p.X += float32(v.X * dt)
		p.Y += float32(v.Y * dt)
		p.Z += float32(v.Z * dt)
	}
}

func plainSide() side { return side{run: newPlainLoop(population).run} }
