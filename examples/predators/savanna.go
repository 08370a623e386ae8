package main

import (
	"fmt"

	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

type species uint8

const (
	prey species = iota
	predator
)

// An animal starves at an energy of 0, and splits in two at 2.
type animal struct {
	Species species
	Energy  float32
	Foe     soa.Entity // the nearest of the other species in sight
}

// Streams of random numbers, one for each purpose.
const (
	placing = iota
	pouncing
	breeding
)

// A savanna is what the systems share. None of it changes after set-up.
type savanna struct {
	params
	*visibility.Visibility
	size   float32
	animal soa.Component[animal, []animal]
}

func setUp(stage *skein.Stage, p *params) error {
	if !(p.Sight > 0) {
		return fmt.Errorf("sight must be positive, not %v", p.Sight)
	}
	schedule := stage.Schedule()
	transform.Moving.Use(schedule)
	s := &savanna{
		params:     *p,
		Visibility: visibility.Module.Use(schedule),
		size:       max(vec.Sqrt(float32(stage.Entities())), 2*p.Sight), // an animal for each unit of area
		animal:     soa.Whole[animal](stage.World(), "animal"),
	}
	s.populate(stage)

	bites := systems.NewEvent[bite](schedule, "bite")
	kills := systems.NewEvent[bite](schedule, "kill")
	s.addHunting(schedule, bites)
	s.addDying(schedule, bites, kills)
	s.addLiving(schedule, kills)
	transform.Confine(schedule, "wrap", new(soa.Query).With(s.animal), transform.Box{
		Size: vec.Vec3{X: s.size, Y: s.size},
	})

	stage.AddMetric("prey", s.census(prey))
	stage.AddMetric("predators", s.census(predator))
	return nil
}

func (s *savanna) populate(stage *skein.Stage) {
	commands := stage.World().NewAccess().Commands()
	for i := range stage.Entities() {
		r := vec.NewRand(stage.Schedule().Seed(), 0, uint64(i), placing)
		a := animal{Species: prey, Energy: r.Range(0.5, 2)}
		if i%8 == 0 {
			a.Species = predator
		}
		at := vec.Vec3{X: r.Range(0, s.size), Y: r.Range(0, s.size)}
		s.spawn(commands.At(0), a, at, &r)
	}
	commands.Apply()
}

// census returns a function that counts a species.
func (s *savanna) census(of species) func() float64 {
	var q soa.Query
	animals := soa.Read(&q, s.animal)
	return func() (n float64) {
		for c := range q.Chunks() {
			for _, a := range animals.In(c) {
				if a.Species == of {
					n++
				}
			}
		}
		return n
	}
}
