package main

import (
	"image/color"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

var coat = [...]color.NRGBA{prey: gfx.Tint(0x7fd66b), predator: gfx.Tint(0xff4d3d)}

// addDying settles the bites. Only the first on each prey kills, so none is eaten twice.
func (s *savanna) addDying(schedule *systems.Schedule, bites, kills *systems.Event[bite]) {
	var q soa.Query
	q.With(s.animal)
	bitten := bites.Inbox(q.Access(), func(b *bite) soa.Entity { return b.Prey })
	killing, commands := kills.Publisher(q.Access()), q.Access().Commands()
	schedule.Each("die", &q, func(_ systems.Context, c soa.Chunk) {
		for _, e := range c.Entities() {
			if wounds := bitten.For(e); len(wounds) > 0 {
				killing.For(c).Publish(wounds[0])
				commands.For(c).Despawn(e)
			}
		}
	})
}

// addLiving feeds the killers, burns energy, and lets animals starve and breed.
func (s *savanna) addLiving(schedule *systems.Schedule, kills *systems.Event[bite]) {
	var q soa.Query
	animals, position := soa.Write(&q, s.animal), soa.Read(&q, s.Position)
	meals := kills.Inbox(q.Access(), func(b *bite) soa.Entity { return b.Predator })
	commands := q.Access().Commands()
	schedule.Each("live", &q, func(ctx systems.Context, c soa.Chunk) {
		all, at, out := animals.In(c), position.In(c), commands.For(c)
		for i, e := range c.Entities() {
			a := &all[i]
			a.Energy += float32(s.Meal*float32(len(meals.For(e)))) - float32(s.Hunger*ctx.Dt())
			switch {
			case a.Energy <= 0:
				out.Despawn(e)
			case a.Energy >= 2:
				a.Energy--
				r := ctx.Rand(e, breeding)
				s.spawn(out, animal{Species: a.Species, Energy: 1}, at.At(i), &r)
			}
		}
	})
}

// spawn makes an animal with a random heading.
func (s *savanna) spawn(out *soa.Buffer, a animal, at vec.Vec3, r *vec.Rand) {
	v := r.UnitVec2().Scale(speed[a.Species])
	out.Spawn(
		s.animal.With(a),
		s.Position.With(at),
		s.Velocity.With(vec.Vec3{X: v.X, Y: v.Y}),
		s.Renderable.With(visibility.Renderable{Mesh: gfx.Cube}),
		s.Radius.With(0.5),
		s.Tint.With(coat[a.Species]),
	)
}
