package main

//go:generate go tool skeinc

import (
	"github.com/skein/skein/rule"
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

type sighting struct {
	rule.Neighbour
	Entity soa.Entity
	Animal animal
}

// hunt makes predators chase and bite the nearest prey, and prey flee the nearest predator.
// Both get less to eat among their own kind, which damps the cycles.
//
//skein:rule
func hunt(
	env *params,
	step rule.Step,
	self soa.Entity,
	a *animal,
	velocity *vec.Vec3,
	near rule.Near[sighting],
	bites *rule.Mark,
) {
	var kin int32
	foe := sighting{Neighbour: rule.Neighbour{Distance2: env.Sight * env.Sight}}
	for other := range near.All() {
		if other.Animal.Species == a.Species {
			kin++
		} else if other.Distance2 < foe.Distance2 {
			foe = other
		}
	}
	a.Foe = foe.Entity
	share := step.Dt / float32(1+kin)
	turn := foe.Offset.Normalize().Scale(agility * step.Dt)
	if a.Species == prey {
		a.Energy += env.Grazing * share
		turn = turn.Scale(-1)
	} else if random := step.Rand(self.ID(), pouncing); a.Foe != (soa.Entity{}) {
		*bites = random.Float32() < pounces*share
	}
	*velocity = velocity.Add(turn).Normalize().Scale(speed[a.Species])
}

func (s *savanna) addHunting(schedule *systems.Schedule, bites *systems.Event[bite]) {
	var q soa.Query
	animals, biting := soa.Read(&q, s.animal), bites.Publisher(q.Access())
	publish := func(_ systems.Context, predators []soa.Row) error {
		for _, row := range predators {
			biting.Publish(bite{Predator: row.Entity(), Prey: animals.Get(row).Foe})
		}
		return nil
	}
	// Keeping neighbours near in memory pays from about 50,000 animals.
	index := nearby.New(&q, s.Position, nearby.Config{Period: vec.Vec3{X: s.size, Y: s.size}, ReorderDeferred: true})
	search := nearby.Search{Filter: spatial.Filter{Radius: s.Sight}}
	addHunt(schedule, index, search, &s.params, s.animal, s.Velocity, publish, s.animal).Before(transform.Move)
}
