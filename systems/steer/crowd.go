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
	addCrowd(s, s.Apart, func(a *Apart) float32 { return a.Distance }, func(all []Apart, i int, near *spatial.Neighbours) (pull vec.Vec3) {
		for k, j := range near.Index {
			away := near.Offset.At(k).Normalize().Scale(-1)
			if near.Distance2[k] == 0 { // they part along X, by their numbers
				away.X = float32(cmp.Compare(i, int(j)))
			}
			pull = pull.Add(away.Scale(max(0, 1-vec.Sqrt(near.Distance2[k])/all[i].Distance)))
		}
		return pull.Scale(cmp.Or(all[i].Weight, 1))
	})
	addCrowd(s, s.Team, func(t *Team) float32 { return t.Range }, func(all []Team, i int, near *spatial.Neighbours) (pull vec.Vec3) {
		own, count := &all[i], 0
		for k, j := range near.Index {
			if near.Distance2[k] < own.Range*own.Range {
				side := near.Offset.At(k)
				if count++; all[j].ID != own.ID {
					side = side.Scale(-1)
				}
				pull = pull.Add(side)
			}
		}
		return pull.Scale(cmp.Or(own.Weight, 1) / (own.Range * float32(max(count, 1))))
	})
}

// addCrowd adds a behaviour whose pull, as a share of the most acceleration, depends on neighbours.
func addCrowd[T any](s *Steering, c soa.Component[T, []T], reach func(*T) float32, pull func(all []T, i int, near *spatial.Neighbours) vec.Vec3) {
	q := new(soa.Query)
	index := nearby.New(q, s.Position, nearby.Config{Period: s.settings.Period})
	agents, own := nearby.Gather(index, soa.Write(q, s.Agent)), nearby.Gather(index, soa.Read(q, c))
	visit := func(_ systems.Context, b *nearby.Block) {
		for i, near := range b.Neighbours() {
			if a := agents.Values()[i]; len(near.Index) > 0 && reach(&own.Values()[i]) > 0 {
				a.Pull = a.Pull.Add(pull(own.Values(), i, near).Scale(a.MaxAcceleration))
				agents.Set(i, a)
			}
		}
	}
	s.schedule.Run("steer."+c.Name(), q.Access(), func(ctx systems.Context) error {
		err := index.Build(ctx)
		var radius float32
		for i := range own.Values() {
			radius = max(radius, reach(&own.Values()[i]))
		}
		for _, period := range [...]float32{s.settings.Period.X, s.settings.Period.Y, s.settings.Period.Z} {
			if period > 0 {
				radius = min(radius, period/2)
			}
		}
		if err == nil && radius > 0 {
			index.Each(ctx, radius, visit)
		}
		return err
	}).Before(Apply)
}
