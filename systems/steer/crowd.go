package steer

//go:generate go tool skeinc

import (
	"cmp"
	"slices"

	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/compiled"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/vec"
)

// Apart pushes away from other agents that have it too, the more the nearer they are.
type Apart struct {
	Distance float32 `soa:"range=0..1e9"`
	Weight   float32
}

// Team draws towards the agents in range that have the same ID, and away from the others.
type Team struct {
	ID     uint32
	Range  float32 `soa:"range=0..1e9"`
	Weight float32
}

func (s *Steering) addCrowds() {
	addCrowd(s, s.Apart, func(a *Apart) float32 { return a.Distance }, func(index *nearby.Index) *compiled.Pass {
		return newKeepApart(index, nearby.Search{}, s.Apart, s.Agent)
	})
	addCrowd(s, s.Team, func(t *Team) float32 { return t.Range }, func(index *nearby.Index) *compiled.Pass {
		return newJoinTeam(index, nearby.Search{}, s.Team, s.Agent, s.Team)
	})
}

type bystander struct {
	rule.Neighbour
	Entity soa.Entity
}

//skein:rule
func keepApart(self soa.Entity, own Apart, agent *Agent, near rule.Near[bystander]) {
	var pull vec.Vec3
	var stacked bool
	perDistance := 1 / own.Distance
	for other := range near.All() {
		if other.Distance2 == 0 {
			stacked = true
			continue
		}
		// The push falls from 1 to 0 over the distance. Dividing once costs less than making a unit vector first.
		pull = pull.Sub(other.Offset.Scale(max(0, 1/vec.Sqrt(other.Distance2)-perDistance)))
	}
	if stacked {
		pull.X += unstack(self, near)
	}
	if own.Weight != 0 {
		pull = pull.Scale(own.Weight)
	}
	agent.Pull = agent.Pull.Add(pull.Scale(agent.MaxAcceleration))
}

// unstack returns the push along X that parts an agent from those on the very same point.
func unstack(self soa.Entity, near rule.Near[bystander]) (push float32) {
	for other := range near.All() {
		switch {
		case other.Distance2 != 0:
		case self.ID() < other.Entity.ID():
			push--
		default:
			push++
		}
	}
	return push
}

type member struct {
	rule.Neighbour
	Team Team
}

//skein:rule
func joinTeam(own Team, agent *Agent, near rule.Near[member]) {
	var pull vec.Vec3
	var count float32
	for other := range near.All() {
		side := other.Offset
		if other.Team.ID != own.ID {
			side = side.Scale(-1)
		}
		pull = pull.Add(side)
		count++
	}
	if count > 0 {
		pull = pull.Scale(cmp.Or(own.Weight, 1) / (own.Range * count))
		agent.Pull = agent.Pull.Add(pull.Scale(agent.MaxAcceleration))
	}
}

// addCrowd adds a system that runs a pass over the agents with a component, each within its own reach.
func addCrowd[T comparable](
	s *Steering,
	c soa.Component[T, []T],
	reach func(*T) float32,
	newPass func(*nearby.Index) *compiled.Pass,
) {
	q := new(soa.Query)
	index := nearby.New(q, s.Position, nearby.Config{Period: s.settings.Period, ReorderDeferred: s.settings.Reorder})
	own := nearby.Gather(index, soa.Read(q, c))
	furthest := s.settings.furthest()
	radiusOf := func(i int) float32 {
		if radius := reach(&own.Values()[i]); radius > 0 {
			return min(radius, furthest)
		}
		return -1
	}
	pass := newPass(index)
	s.schedule.Run("steer."+c.Name(), q.Access(), func(ctx systems.Context) error {
		if err := index.Build(ctx); err != nil {
			return err
		}
		pass.Search = nearby.Search{RadiusOf: radiusOf}
		// One radius for all finds the same neighbours, and spares a call for each agent.
		if index.Len() > 0 && radiusOf(0) > 0 && allEqual(own.Values()) {
			pass.Search = nearby.Search{Filter: spatial.Filter{Radius: radiusOf(0)}}
		}
		return pass.Run(ctx)
	}).Before(Apply)
}

func allEqual[T comparable](values []T) bool { return slices.Equal(values[1:], values[:len(values)-1]) }

// furthest returns how far an agent can see without meeting another twice, once on each side of a seam.
func (s Settings) furthest() float32 {
	radius := float32(1e18)
	for _, period := range [...]float32{s.Period.X, s.Period.Y, s.Period.Z} {
		if period > 0 {
			radius = min(radius, period/2)
		}
	}
	return radius
}
