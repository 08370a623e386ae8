package flock

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

func addWrapping(f *Flock) {
	q := f.query()
	confiner := transform.NewConfiner(q, transform.PosesOf(f.schedule.World()))
	settings := soa.ReadSingleton(q.Access(), f.Settings)
	events := f.Wrapped.Publisher(q.Access())
	transform.DeclareBox(f.schedule, func() transform.Box { return f.Settings.Get().box() })

	f.schedule.Each(Wrap, q, func(_ systems.Context, c soa.Chunk) {
		if settings.Get().Boundary == Open {
			return
		}
		outbox := events.For(c)
		confiner.Apply(c, settings.Get().box(), func(boid soa.Entity, jump vec.Vec3) {
			outbox.Publish(Wrapped{Boid: boid, Jump: jump})
		})
	}).After(transform.Move).Fusible()
}

// box returns the region that the boids are kept in.
func (s Settings) box() transform.Box {
	if s.Boundary == Open {
		return transform.Box{}
	}
	walls := s.Boundary == Reflect
	return transform.Box{Size: vec.Vec3(s.Size), ReflectX: walls, ReflectY: walls, ReflectZ: walls}
}

// Wrap returns the image of p inside the box.
func (b Box) Wrap(p vec.Vec3) vec.Vec3 {
	p.X, p.Y = vec.Wrap(p.X, b.X), vec.Wrap(p.Y, b.Y)
	if b.Z > 0 {
		p.Z = vec.Wrap(p.Z, b.Z)
	}
	return p
}
