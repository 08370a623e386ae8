package steer

import (
	"cmp"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// Avoid keeps an agent out of obstacles. If the way that its other behaviours want is blocked, it takes the nearest
// free way on the side to which it is going already, and so follows a wall. If it cannot turn in time, it slides along
// the surface. It sees only what is near: to get out of a dead end, use package flow.
type Avoid struct {
	Clearance float32 // kept from an obstacle's surface
	Seconds   float32 // how far ahead to look; the default is 1
	Weight    float32 // from 1 up, its turn overrides the other behaviours
}

func (s *Steering) addAvoiding() {
	// Each is late, so as to see what all other systems have asked for.
	s.addWithObstacles("steer.avoid", (*obstacles).turn).Late().Before(Apply)
	s.addWithObstacles("steer.slide", (*obstacles).slide).Late().After(Apply).Before(transform.Move)
}

// obstacles is those of the world, as one system sees them.
type obstacles struct {
	*Steering
	index *nearby.Index
	radii *nearby.Copy[float32, []float32]
}

// addWithObstacles adds a system that calls act, with the step's seconds, for each agent that avoids obstacles.
func (s *Steering) addWithObstacles(name string, act func(*obstacles, *body, Avoid, float32)) *systems.System {
	access := s.schedule.World().NewAccess()
	spheres := access.Query()
	o := &obstacles{Steering: s, index: nearby.New(spheres, s.Position, nearby.Config{Period: s.settings.Period})}
	o.radii = nearby.Gather(o.index, soa.Read(spheres, s.Obstacle))
	radiusOf := func(i int) float32 { return o.radii.Values()[i] }

	q := access.Query()
	agent, velocity := soa.Write(q, s.Agent), soa.Write(q, s.Velocity)
	avoid, position := soa.Read(q, s.Avoid), soa.Read(q, s.Position)
	var dt float32
	var bodies jobs.Scratch[body]
	visit := func(w *jobs.Worker, c soa.Chunk) {
		b := bodies.Get(w)
		defer bodies.Put(w, b)
		agents, positions, velocities := agent.In(c), position.In(c), velocity.In(c)
		for i, own := range avoid.In(c) {
			*b = body{Agent: &agents[i], entity: c.Entities()[i], position: positions.At(i), velocity: velocities.At(i)}
			act(o, b, own, dt)
			velocities.Set(i, b.velocity)
		}
	}
	return s.schedule.Run(name, access, func(ctx systems.Context) error {
		if q.Count() == 0 {
			return nil
		}
		if err := o.index.Build(ctx); err != nil || o.index.Len() == 0 {
			return err
		}
		o.index.SetRadii(ctx, radiusOf)
		dt = ctx.Dt()
		q.Each(ctx.Worker(), visit)
		ctx.Count(q.Count())
		return nil
	})
}

func within(distance float32) spatial.Filter { return spatial.Filter{Radius: distance, Touching: true} }

// turn replaces an agent's pull, if that leads into an obstacle.
func (o *obstacles) turn(b *body, own Avoid, dt float32) {
	// With any less, it would head for gaps at which the slide stops it.
	own.Clearance = own.margin(b, 2*dt)
	asked := o.level(b.Pull).ClampLength(b.MaxAcceleration)
	wanted := o.level(b.velocity).Add(asked.Scale(responseTime)).ClampLength(b.MaxSpeed)
	f := fan{
		ahead: wanted.Normalize(),
		reach: float32(max(wanted.Length(), b.velocity.Length()) * cmp.Or(own.Seconds, 1)),
	}
	aside, blocked := o.firstAhead(b, own.Clearance, &f)
	if !blocked {
		return
	}
	f.side = o.sidestep(aside, f.ahead)
	for i, offset := range o.index.Find(b.position, within(f.reach+own.Clearance)) {
		f.block(offset, o.radii.Values()[i]+own.Clearance)
	}
	desired := f.freeWay(b.velocity).Scale(wanted.Length())
	needed := desired.Sub(b.velocity).Scale(1 / responseTime)
	b.Pull = b.Pull.Lerp(needed, min(cmp.Or(own.Weight, 1), 1))
}

// firstAhead finds the first obstacle on a fan's first ray, and returns how its centre lies off that line.
func (o *obstacles) firstAhead(b *body, clearance float32, f *fan) (aside vec.Vec3, found bool) {
	heading, reach := f.ahead, f.reach
	if !(reach > 0) {
		return aside, false
	}
	soonest := reach
	for i, offset := range o.index.Find(b.position, within(reach+clearance)) {
		radius, along := o.radii.Values()[i]+clearance, offset.Dot(heading)
		off := offset.Sub(heading.Scale(along))
		halfChord2 := float32(radius*radius) - off.LengthSquared()
		if halfChord2 > 0 && along > 0 && along-vec.Sqrt(halfChord2) < soonest {
			soonest = along - vec.Sqrt(halfChord2)
			aside = off
			found = true
		}
	}
	return aside, found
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
