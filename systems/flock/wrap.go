package flock

import (
	"math"

	"github.com/skein/skein/internal/grid/index"
	"github.com/skein/skein/internal/kernel/columns"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

func addWrapping(f *Flock) {
	q := f.query()
	position, velocity, settings := soa.Write(q, f.Position), soa.Write(q, f.Velocity), soa.ReadSingleton(q.Access(), f.Settings)
	drawn := soa.WriteOptional(q, transform.PosesOf(f.schedule.World()).DrawnPoint)
	events := f.Wrapped.Publisher(q.Access())

	f.schedule.Each(Wrap, q, func(_ systems.Context, c soa.Chunk) {
		p, s, outbox := position.In(c), settings.Get(), events.For(c)
		for axis, column := range index.Columns(p) {
			side := s.Size.sides()[axis]
			if side == 0 {
				continue
			}
			// Few boids are outside, so a kernel skips to each.
			last := math.Nextafter32(side, 0)
			for i := columns.FirstOutside(column, 0, last); i < len(column); i += 1 + columns.FirstOutside(column[i+1:], 0, last) {
				switch from := p.At(i); {
				case from.Sub(from) != vec.Vec3{}: // not finite: left as it is, for the grid to report
				case s.Boundary == Reflect:
					bounce(&column[i], &index.Columns(velocity.In(c))[axis][i], side)
				default:
					to := s.Size.Wrap(from)
					if p.Set(i, to); drawn.Present(c) {
						drawn.In(c).Shift(i, to.Sub(from))
					}
					outbox.Publish(Wrapped{c.Entities()[i], to.Sub(from)})
				}
			}
		}
	}).After(transform.Move)
}

// bounce mirrors a coordinate back into [0, side), as often as that takes.
func bounce(x, velocity *float32, side float32) {
	if *x < 0 {
		*x, *velocity = -*x, -*velocity
	}
	if *x = vec.Wrap(*x, side+side); *x >= side {
		*x, *velocity = min(side+side-*x, math.Nextafter32(side, 0)), -*velocity
	}
}

// Wrap returns the image of p inside the box.
func (b Box) Wrap(p vec.Vec3) vec.Vec3 {
	p.X, p.Y = vec.Wrap(p.X, b.X), vec.Wrap(p.Y, b.Y)
	if b.Z > 0 {
		p.Z = vec.Wrap(p.Z, b.Z)
	}
	return p
}
