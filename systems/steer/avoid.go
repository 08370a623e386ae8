package steer

import (
	"cmp"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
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
	radiusOf := func(i int) float32 { return radii.Values()[i] }
	var now systems.Context

	each := behave(s, agents, s.Avoid, func(_ systems.Context, b body, own *Avoid) {
		heading := b.velocity.Normalize()
		soonest := float32(b.velocity.Length() * cmp.Or(own.Seconds, 1))
		var away vec.Vec3
		inReach := spatial.Filter{Radius: soonest + own.Clearance, Touching: true}
		for i, offset := range index.Find(b.position, inReach) {
			reach, along := radii.Values()[i]+own.Clearance, offset.Dot(heading)
			aside := offset.Sub(heading.Scale(along))
			inside := float32(reach*reach) - aside.LengthSquared()
			if inside > 0 && along > 0 && along-vec.Sqrt(inside) < soonest {
				soonest = along - vec.Sqrt(inside)
				away = s.sidestep(aside, heading)
			}
		}
		b.Pull = b.Pull.Add(away.Scale(3 * b.MaxAcceleration * cmp.Or(own.Weight, 1)))
	})
	visit := func(w *jobs.Worker, c soa.Chunk) { each(now.On(w), c) }
	s.schedule.Run("steer.avoid", access, func(ctx systems.Context) error {
		if err := index.Build(ctx); err != nil || index.Len() == 0 {
			return err
		}
		index.SetRadii(ctx, radiusOf)
		now = ctx
		agents.Each(ctx.Worker(), visit)
		ctx.Count(agents.Count())
		return nil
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
