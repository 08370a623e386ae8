package main

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

const (
	agility = 6   // how hard an animal turns
	pounces = 0.7 // a second, for a predator with prey in sight and no rival
)

var speed = [...]float32{prey: 1, predator: 1.3}

type bite struct{ Predator, Prey soa.Entity }

// addHunting adds the neighbour rule: predators chase and bite the nearest prey, and prey
// flee the nearest predator. Both get less to eat among their own kind, which damps the cycles.
func (s *savanna) addHunting(schedule *systems.Schedule, bites *systems.Event[bite]) {
	var q soa.Query
	// Keeping neighbours near in memory pays from about 50,000 animals.
	index := nearby.New(&q, s.Position, nearby.Config{Period: vec.Vec3{X: s.size, Y: s.size}, ReorderDeferred: true})
	animals := nearby.Gather(index, soa.Write(&q, s.animal))
	velocities := nearby.Gather(index, soa.Write(&q, s.Velocity))
	biting := bites.Publisher(q.Access())

	visit := func(ctx systems.Context, b *nearby.Block) {
		all, velocity, dt := animals.Values(), velocities.Values(), ctx.Dt()
		for i, near := range b.Neighbours() {
			a := all[i]
			kin, foe := survey(a.Species, near, all)
			share := dt / float32(1+kin)
			if a.Species == prey {
				a.Energy += float32(s.Grazing * share)
				animals.Set(i, a)
			}
			if foe < 0 {
				continue
			}
			turn := near.OffsetAt(foe).Normalize().Scale(agility * dt)
			if a.Species == prey {
				turn = turn.Scale(-1)
			} else if r := ctx.Rand(index.Entity(i), pouncing); r.Float32() < pounces*share {
				biting.At(b.Index()).Publish(bite{index.Entity(i), index.Entity(int(near.Index[foe]))})
			}
			velocities.Set(i, velocity[i].Add(turn).Normalize().Scale(speed[a.Species]))
		}
	}
	schedule.Run("hunt", q.Access(), func(ctx systems.Context) error {
		if err := index.Build(ctx); err != nil {
			return err
		}
		index.Each(ctx, s.Sight, visit)
		return nil
	}).Before(transform.Move)
}

// survey returns how many neighbours are of a species, and the place in near of the nearest
// that is not, or -1.
func survey(own species, near *spatial.Neighbours, all []animal) (kin, foe int) {
	foe = -1
	for k, j := range near.Index {
		switch {
		case all[j].Species == own:
			kin++
		case foe < 0 || near.Distance2[k] < near.Distance2[foe]:
			foe = k
		}
	}
	return kin, foe
}
