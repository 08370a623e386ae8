// Package manual holds the code that docs/rules.md shows, since a test file cannot hold a rule.
package manual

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

type boid struct {
	rule.Neighbour
	Velocity vec.Vec3
}

//skein:rule
func align(velocity *vec.Vec3, near rule.Near[boid]) {
	sum := *velocity
	for other := range near.All() {
		sum = sum.Add(other.Velocity)
	}
	*velocity = sum.Normalize()
}

// AlignWithinOne adds the rule as a system of its own.
func AlignWithinOne(schedule *systems.Schedule, motion transform.Motion) {
	index := nearby.New(new(soa.Query), motion.Position, nearby.Config{ReorderDeferred: true})
	search := nearby.Search{Filter: spatial.Filter{Radius: 1}}
	addAlign(schedule, index, search, motion.Velocity, motion.Velocity) // its own, and its neighbours'
}

// AlignWithin runs the rule with a radius that may change from step to step.
func AlignWithin(schedule *systems.Schedule, motion transform.Motion, sight soa.Singleton[float32]) {
	index := nearby.New(new(soa.Query), motion.Position, nearby.Config{})
	access := index.Query().Access()
	radius := soa.ReadSingleton(access, sight)
	pass := newAlign(index, nearby.Search{}, motion.Velocity, motion.Velocity)
	schedule.Run("align", access, func(ctx systems.Context) error {
		if err := index.Build(ctx); err != nil {
			return err
		}
		pass.Search.Radius = radius.Get()
		return pass.Run(ctx)
	})
}
