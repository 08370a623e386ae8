package bench

import (
	"runtime"
	"sync"

	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/vec"
)

const usualName = "the usual Go program: structs, an index list per cell, a goroutine per core"

type boid struct{ position, velocity vec.Vec3 }

// usualFlock is the standard flock as it is commonly written. It allocates nothing once warm.
type usualFlock struct {
	flock.Settings
	boids, next []boid
	side        int // cells along an axis
	cells       [][]int32
}

func newUsualFlock(settings flock.Settings, boids []boid) *usualFlock {
	side := int(settings.Size.X / settings.Radius)
	return &usualFlock{settings, boids, make([]boid, len(boids)), side, make([][]int32, side*side*side)}
}

func (f *usualFlock) cell(p vec.Vec3) (x, y, z int) {
	scale := float32(f.side) / f.Size.X
	return min(int(p.X*scale), f.side-1), min(int(p.Y*scale), f.side-1), min(int(p.Z*scale), f.side-1)
}

func (f *usualFlock) step() {
	for i := range f.cells {
		f.cells[i] = f.cells[i][:0]
	}
	for i := range f.boids {
		x, y, z := f.cell(f.boids[i].position)
		cell := &f.cells[(z*f.side+y)*f.side+x]
		*cell = append(*cell, int32(i))
	}
	var wg sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for core := range cores {
		wg.Go(func() {
			for i := core * len(f.boids) / cores; i < (core+1)*len(f.boids)/cores; i++ {
				f.next[i] = f.advance(i)
			}
		})
	}
	wg.Wait()
	f.boids, f.next = f.next, f.boids
}

// across returns a cell's index within the box, and where its image lies.
func (f *usualFlock) across(cell int) (index int, shift float32) {
	switch {
	case cell < 0:
		return cell + f.side, -f.Size.X
	case cell >= f.side:
		return cell - f.side, f.Size.X
	}
	return cell, 0
}

func (f *usualFlock) advance(i int) boid {
	b := f.boids[i]
	var offset, velocity, push vec.Vec3
	n, radius2, personal2 := 0, f.Radius*f.Radius, f.Personal*f.Personal
	cx, cy, cz := f.cell(b.position)
	for dz := -1; dz <= 1; dz++ {
		z, shiftZ := f.across(cz + dz)
		for dy := -1; dy <= 1; dy++ {
			y, shiftY := f.across(cy + dy)
			for dx := -1; dx <= 1; dx++ {
				x, shiftX := f.across(cx + dx)
				from := b.position.Sub(vec.Vec3{X: shiftX, Y: shiftY, Z: shiftZ})
				for _, j := range f.cells[(z*f.side+y)*f.side+x] {
					other := &f.boids[j]
					d := other.position.Sub(from)
					if d2 := d.LengthSquared(); d2 < radius2 && int(j) != i {
						n, offset, velocity = n+1, offset.Add(d), velocity.Add(other.velocity)
						if d2 < personal2 {
							push = push.Add(d.Scale(1 - d2/personal2))
						}
					}
				}
			}
		}
	}
	v := steer(&f.Settings, b.velocity, n, offset, velocity, push)
	return boid{f.Size.Wrap(b.position.Add(v.Scale(dt))), v}
}

// steer turns the sums over n neighbours into a new velocity.
func steer(s *flock.Settings, v vec.Vec3, n int, offset, velocity, push vec.Vec3) vec.Vec3 {
	if n > 0 {
		share := 1 / float32(n)
		a := offset.Scale(s.Cohesion * share).Add(velocity.Scale(share).Sub(v).Scale(s.Alignment)).Sub(push.Scale(s.Separation))
		v = v.Add(a.Scale(dt))
	}
	if speed := v.Length(); speed > 0 {
		return v.Scale(vec.Clamp(speed, s.MinSpeed, s.MaxSpeed) / speed)
	}
	return v
}
