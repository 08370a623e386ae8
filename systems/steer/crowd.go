package steer

import (
	"cmp"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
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
	addCrowd(s, s.Apart, func(a *Apart) float32 { return a.Distance }, keepApart)
	addCrowd(s, s.Team, func(t *Team) float32 { return t.Range }, joinTeam)
}

// A crowdRule returns the pull on agent i, as a share of its most acceleration.
type crowdRule[T any] func(all []T, i int, near *spatial.Neighbours) vec.Vec3

func keepApart(all []Apart, i int, near *spatial.Neighbours) (pull vec.Vec3) {
	for k, j := range near.Index {
		away := near.OffsetAt(k).Normalize().Scale(-1)
		if near.Distance2[k] == 0 { // they part along X, by their numbers
			away.X = float32(cmp.Compare(i, int(j)))
		}
		pull = pull.Add(away.Scale(max(0, 1-vec.Sqrt(near.Distance2[k])/all[i].Distance)))
	}
	return pull.Scale(cmp.Or(all[i].Weight, 1))
}

func joinTeam(all []Team, i int, near *spatial.Neighbours) (pull vec.Vec3) {
	own := &all[i]
	for k, j := range near.Index {
		side := near.OffsetAt(k)
		if all[j].ID != own.ID {
			side = side.Scale(-1)
		}
		pull = pull.Add(side)
	}
	return pull.Scale(cmp.Or(own.Weight, 1) / (own.Range * float32(len(near.Index))))
}

// addCrowd adds a behaviour whose pull depends on the neighbours within each agent's own reach.
func addCrowd[T any](s *Steering, c soa.Component[T, []T], reach func(*T) float32, pull crowdRule[T]) {
	q := new(soa.Query)
	index := nearby.New(q, s.Position, nearby.Config{Period: s.settings.Period, ReorderDeferred: s.settings.Reorder})
	agents := nearby.Gather(index, soa.Write(q, s.Agent))
	own := nearby.Gather(index, soa.Read(q, c))
	furthest := s.settings.furthest()
	search := nearby.Search{RadiusOf: func(i int) float32 {
		if radius := reach(&own.Values()[i]); radius > 0 {
			return min(radius, furthest)
		}
		return -1
	}}
	visit := func(_ systems.Context, b *nearby.Block) {
		for i, near := range b.Neighbours() {
			if len(near.Index) > 0 {
				a := agents.Values()[i]
				a.Pull = a.Pull.Add(pull(own.Values(), i, near).Scale(a.MaxAcceleration))
				agents.Set(i, a)
			}
		}
	}
	s.schedule.Run("steer."+c.Name(), q.Access(), func(ctx systems.Context) error {
		if err := index.Build(ctx); err != nil {
			return err
		}
		index.Search(ctx, search, visit)
		return nil
	}).Before(Apply)
}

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
