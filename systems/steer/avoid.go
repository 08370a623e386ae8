package steer

import (
	"cmp"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/vec"
)

// Avoid turns away from the first obstacle that lies ahead.
type Avoid struct {
	Clearance float32 // kept from its surface
	Seconds   float32 // how far ahead to look; the default is 1
	Weight    float32
}

func (s *Steering) addAvoiding() {
	access := s.schedule.World().NewAccess()
	agents, obstacles := access.Query(), access.Query()
	index := nearby.New(obstacles, s.Position, nearby.Config{Period: s.settings.Period})
	radii := nearby.Gather(index, soa.Read(obstacles, s.Obstacle))
	var largest float32
	var now systems.Context

	each := behave(s, agents, s.Avoid, func(_ systems.Context, b body, own *Avoid) {
		heading, ahead := b.velocity.Normalize(), b.velocity.Length()*cmp.Or(own.Seconds, 1)
		soonest, away := float32(ahead), vec.Vec3{}
		for i, offset := range index.Near(b.position, soonest+largest+own.Clearance) {
			reach, along := radii.Values()[i]+own.Clearance, offset.Dot(heading)
			aside := offset.Sub(heading.Scale(along))
			if inside := float32(reach*reach) - aside.LengthSquared(); inside > 0 && along > 0 && along-vec.Sqrt(inside) < soonest {
				soonest, away = along-vec.Sqrt(inside), s.sidestep(aside, heading)
			}
		}
		b.Pull = b.Pull.Add(away.Scale(3 * b.MaxAcceleration * cmp.Or(own.Weight, 1)))
	})
	visit := func(w *jobs.Worker, c soa.Chunk) { each(now.On(w), c) }
	s.schedule.Run("steer.avoid", access, func(ctx systems.Context) error {
		err := index.Build(ctx)
		if _, largest = vec.MinMax(radii.Values()); err == nil && index.Len() > 0 {
			now = ctx
			agents.Each(ctx.Worker(), visit)
			ctx.Count(agents.Count())
		}
		return err
	}).Before(Apply)
}

// sidestep returns the way round an obstacle whose centre is to one side, or dead ahead.
func (s *Steering) sidestep(aside, heading vec.Vec3) vec.Vec3 {
	for _, way := range [...]vec.Vec3{aside.Scale(-1), heading.Cross(vec.Vec3{Y: 1}), heading.Cross(vec.Vec3{Z: 1}), heading.Cross(vec.Vec3{X: 1})} {
		if way = s.level(way); way.LengthSquared() > 1e-8 {
			return way.Normalize()
		}
	}
	return vec.Vec3{}
}
