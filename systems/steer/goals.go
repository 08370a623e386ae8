package steer

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// Goal is a point, or if Target is set the position of that entity plus the point. A
// behaviour whose target has gone does nothing.
type Goal struct {
	Target soa.Entity
	Point  vec.Vec3
}

// Seek heads for a goal at full speed.
type Seek struct {
	Goal   Goal
	Weight float32
}

// Flee heads away from a goal at full speed.
type Flee struct {
	Goal   Goal
	Range  float32 // if above 0, a goal further than this is no threat
	Weight float32
}

// Arrive heads for a goal, and brakes so as to stop there.
type Arrive struct {
	Goal   Goal
	Weight float32
}

// Pursue heads for where a moving target will be.
type Pursue struct {
	Target soa.Entity
	Weight float32
}

// Wander follows a heading that drifts at random.
type Wander struct {
	Rate    float32 // how far the heading drifts in a second, in radians
	Weight  float32
	Heading vec.Vec3 `soa:"hidden"`
}

// Follow goes from waypoint to waypoint, and stops at the last. A path may be a loop.
type Follow struct {
	Next   soa.Entity
	Reach  float32 // how near is near enough
	Weight float32
}

// A finder looks goals up for one system.
type finder struct {
	*Steering
	position, velocity soa.Lookup[vec.Vec3]
	next               soa.Lookup[soa.Entity]
}

func (f finder) offset(b body, g Goal) (vec.Vec3, bool) {
	at, alive := f.position.Get(g.Target)
	return f.between(b.position, at.Add(g.Point)), alive || g.Target == soa.Entity{}
}

func addGoal[T any](s *Steering, c soa.Component[T, []T], act func(f *finder, ctx systems.Context, b body, own *T)) {
	q := new(soa.Query)
	f := &finder{s, soa.ReadLookup(q.Access(), s.Position), soa.ReadLookup(q.Access(), s.Velocity), soa.ReadLookup(q.Access(), s.Waypoint)}
	s.schedule.Each("steer."+c.Name(), q, behave(s, q, c, func(ctx systems.Context, b body, own *T) { act(f, ctx, b, own) })).Before(Apply)
}

func (b body) seek(offset vec.Vec3, weight float32) {
	b.toward(offset.Normalize().Scale(b.MaxSpeed), b.velocity, weight)
}

// arrive goes no faster than half its acceleration could stop it, and eases in at the end.
func (b body) arrive(offset vec.Vec3, weight float32) {
	distance := offset.Length()
	b.toward(offset.Normalize().Scale(min(b.MaxSpeed, vec.Sqrt(b.MaxAcceleration*distance), distance)), b.velocity, weight)
}

func (s *Steering) addGoals() {
	addGoal(s, s.Seek, func(f *finder, _ systems.Context, b body, own *Seek) {
		if offset, ok := f.offset(b, own.Goal); ok {
			b.seek(offset, own.Weight)
		}
	})
	addGoal(s, s.Flee, func(f *finder, _ systems.Context, b body, own *Flee) {
		if offset, ok := f.offset(b, own.Goal); ok && (own.Range <= 0 || offset.Length() < own.Range) {
			b.seek(offset.Scale(-1), own.Weight)
		}
	})
	addGoal(s, s.Arrive, func(f *finder, _ systems.Context, b body, own *Arrive) {
		if offset, ok := f.offset(b, own.Goal); ok {
			b.arrive(offset, own.Weight)
		}
	})
	addGoal(s, s.Pursue, pursue)
	addGoal(s, s.Wander, wander)
	addGoal(s, s.Follow, follow)
}

func pursue(f *finder, _ systems.Context, b body, own *Pursue) {
	if at, ok := f.position.Get(own.Target); ok {
		offset := f.between(b.position, at)
		velocity, _ := f.velocity.Get(own.Target)
		b.seek(offset.Add(velocity.Scale(offset.Length()/max(b.MaxSpeed, velocity.Length(), 1e-9))), own.Weight)
	}
}

func wander(f *finder, ctx systems.Context, b body, own *Wander) {
	const stream = 0x57ee7
	r := ctx.Rand(b.entity, stream)
	if own.Heading == (vec.Vec3{}) {
		own.Heading = b.velocity.Normalize()
	}
	own.Heading = f.level(own.Heading.Add(r.UnitVec3().Scale(max(own.Rate, 1e-3) * vec.Sqrt(ctx.Dt())))).Normalize()
	b.seek(own.Heading, own.Weight)
}

func follow(f *finder, _ systems.Context, b body, own *Follow) {
	at, ok := f.position.Get(own.Next)
	if !ok {
		return
	}
	offset := f.between(b.position, at)
	if next, _ := f.next.Get(own.Next); !f.position.Has(next) {
		b.arrive(offset, own.Weight)
	} else if b.seek(offset, own.Weight); offset.Length() <= max(own.Reach, b.MaxSpeed/8) {
		own.Next = next
	}
}
