package bench

import "github.com/skein/skein/vec"

const plainLoopName = "the plain loop: position += velocity*dt over two slices of structs"

// plainLoop is the yardstick for work on entities, because no store can beat it with
// scalar code.
type plainLoop struct{ positions, velocities []vec.Vec3 }

// velocityOf repeats itself after this many entities.
const velocityPeriod = 7 * 11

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

// plainSide returns the plain loop over n entities, with a check of where they end.
func plainSide(n int) side {
	loop, runs := newPlainLoop(n), 0
	run := func() {
		loop.run()
		runs++
	}
	return side{run: run, check: func() error { return loop.check(runs) }}
}

func (l *plainLoop) check(runs int) (err error) {
	var want [velocityPeriod]vec.Vec3
	for i := range want {
		for range runs {
			want[i] = want[i].Add(velocityOf(i).Scale(dt))
		}
	}
	for i := 0; i < len(l.positions) && err == nil; i++ {
		err = agree("a position in the plain loop", l.positions[i], want[i%velocityPeriod])
	}
	return err
}
