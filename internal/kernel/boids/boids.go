// Package boids holds the kernels of the standard flock.
//
// Each vector lane is one boid, and candidates are broadcast one at a time. So there
// is no sum across lanes, and a boid adds up its neighbours in the same order at any
// vector width.
package boids

import (
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/kernel/grid"
)

type lanes = [grid.Lanes]float32

// Rules are the flock's columns and settings, in the form that the kernels use.
type Rules struct {
	Positions, Velocities *grid.Points

	Radius2, Personal2  float32
	Cohesion, Alignment float32
	Repulsion           float32 // the weight of separation, over Personal2
	MinSpeed, MaxSpeed  float32
	Dt                  float32

	// The kernels work out a candidate's closeness, Personal2 less its squared distance, since that is
	// also the weight of separation. A neighbour's is above this: Personal2 less Radius2.
	LeastCloseness float32

	// If Narrow, a neighbour at d counts only if (d·v)|d·v| ≥ Cone |v|² |d|². With Cone the
	// cosine times its own magnitude, that is the field of view without a square root.
	Cone   float32
	Narrow bool
}

// sums is what a group of boids has gathered from its neighbours. Each boid has also
// met itself.
type sums struct {
	offset, velocity, push [3]lanes
	count                  [grid.Lanes]int32
}

// Group is up to [grid.Lanes] boids that are consecutive in the columns.
// What the kernels leave in its other lanes means nothing.
//
// It has no pointers, so one from new starts on a cache line and no vector in it straddles two.
type Group struct {
	sums       sums
	Kick       [3]lanes          // added to each velocity before its length is limited; -0 changes no bit
	Steered    [3]lanes          // the new velocities
	Neighbours [grid.Lanes]int32 // how many each boid had

	First, Len int

	twin twin
}

// Gather adds a batch of the candidates, which must not be empty, to the group's sums.
func (g *Group) Gather(rules *Rules, slots []int32, batch *grid.Batch) {
	switch set := kernel.Active(); {
	case set == kernel.Go:
		g.gatherInGo(rules, slots[batch.Lo:batch.Hi], batch)
	case rules.Narrow:
		gatherAhead(set, g, rules, slots, batch)
	case batch.Other != [3]float32{}:
		gatherAcross(set, g, rules, slots, batch)
	default:
		gather(set, g, rules, slots, batch)
	}
}

// Steer turns the sums into new velocities, and clears them for the next group.
func (g *Group) Steer(rules *Rules) {
	if set := kernel.Active(); set != kernel.Go {
		steer(set, g, rules)
	} else {
		g.steerInGo(rules)
	}
}
