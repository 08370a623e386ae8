package main

//go:generate go tool skeinc

import (
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
)

// neighbour is what a firefly sees of another.
type neighbour struct {
	rule.Neighbour
	Phase float32
}

//skein:rule
func nudge(env *settings, step rule.Step, phase *float32, near rule.Near[neighbour]) {
	var pull, count float32
	for other := range near.All() {
		pull += lead(other.Phase, *phase)
		count++
	}
	*phase += env.Coupling * step.Dt * pull / (1 + count)
}

// nudgeByRule does what nudgeByLoop does, in vector code.
func (flies swarm) nudgeByRule(schedule *systems.Schedule, set *settings) {
	index := nearby.New(new(soa.Query), flies.position, nearby.Config{})
	within1 := nearby.Search{Filter: spatial.Filter{Radius: 1}}
	addNudge(schedule, index, within1, set, flies.phase, flies.phase) // its own phase, and its neighbours'
}
