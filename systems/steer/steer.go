package steer

import (
	"cmp"
	"errors"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/compiled"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// Apply is the name of the system that changes velocities. Systems that add to [Agent.Pull]
// should run before it.
const Apply = "steer.apply"

// Module installs the behaviours.
var Module = systems.NewModule("steer", Settings{}, install)

// Settings describe the world.
type Settings struct {
	Period vec.Vec3 // makes each axis for which it is not 0 wrap around, as a flock's box does
	Plane  vec.Vec3 // if set, agents steer only at right angles to it

	// Reorder keeps agents with [Apart] or [Team] that are near in space near in memory, which
	// pays from about 50,000. It moves a few rows at the end of each step. See ReorderDeferred in
	// package nearby.
	Reorder bool
}

// Agent is something that steers.
type Agent struct {
	MaxSpeed, MaxAcceleration float32  `soa:"range=0..1e9"`
	Pull                      vec.Vec3 `soa:"hidden"` // the acceleration asked for so far in this step
}

// responseTime is the seconds in which a behaviour aims to reach the velocity that it wants.
const responseTime = 0.25

// toward asks for the acceleration that would reach a velocity within the response time.
func (a *Agent) toward(desired, velocity vec.Vec3, weight float32) {
	pull := desired.Sub(velocity).Scale(1 / responseTime).ClampLength(a.MaxAcceleration)
	a.Pull = a.Pull.Add(pull.Scale(cmp.Or(weight, 1)))
}

// Steering is the components of the behaviours.
type Steering struct {
	transform.Motion
	Agent    soa.Component[Agent, []Agent]
	Seek     soa.Component[Seek, []Seek]
	Flee     soa.Component[Flee, []Flee]
	Arrive   soa.Component[Arrive, []Arrive]
	Pursue   soa.Component[Pursue, []Pursue]
	Wander   soa.Component[Wander, []Wander]
	Follow   soa.Component[Follow, []Follow]
	Waypoint soa.Component[soa.Entity, []soa.Entity] // the next one of a path
	Avoid    soa.Component[Avoid, []Avoid]
	Obstacle soa.Component[float32, []float32] // the radius of a sphere to avoid
	Apart    soa.Component[Apart, []Apart]
	Team     soa.Component[Team, []Team]

	schedule *systems.Schedule
	settings Settings
}

func install(schedule *systems.Schedule, settings Settings) (*Steering, error) {
	if p := settings.Period; !(min(p.X, p.Y, p.Z) >= 0 && max(p.X, p.Y, p.Z) <= 1e9) { // NaN is outside
		return nil, errors.New("each side of period must be from 0 to 1e9")
	}
	w := schedule.World()
	settings.Plane = settings.Plane.Normalize()
	s := &Steering{
		Motion: transform.Moving.Use(schedule), Agent: soa.Whole[Agent](w, "agent"), Seek: soa.Whole[Seek](w, "seek"), Flee: soa.Whole[Flee](w, "flee"),
		Arrive: soa.Whole[Arrive](w, "arrive"), Pursue: soa.Whole[Pursue](w, "pursue"), Wander: soa.Whole[Wander](w, "wander"),
		Follow: soa.Whole[Follow](w, "follow"), Waypoint: soa.Whole[soa.Entity](w, "waypoint"), Avoid: soa.Whole[Avoid](w, "avoid"),
		Obstacle: soa.Whole[float32](w, "obstacle"), Apart: soa.Whole[Apart](w, "apart"), Team: soa.Whole[Team](w, "team"),
		schedule: schedule, settings: settings,
	}
	s.Agent.SetDefault(Agent{MaxSpeed: 4, MaxAcceleration: 12})
	s.addGoals()
	s.addAvoiding()
	s.addCrowds()

	compiled.Add(schedule, Apply, newApply(new(soa.Query), &s.settings, s.Agent, s.Velocity)).Before(transform.Move)
	return s, nil
}

func (s *Steering) level(v vec.Vec3) vec.Vec3 { return s.settings.level(v) }

// between returns the shortest way that an agent can go from one point to another.
func (s *Steering) between(from, to vec.Vec3) vec.Vec3 {
	d, p := to.Sub(from), s.settings.Period
	shortest := func(x, period float32) float32 {
		if period == 0 {
			return x
		}
		return vec.Wrap(x+period/2, period) - period/2
	}
	return s.level(vec.Vec3{X: shortest(d.X, p.X), Y: shortest(d.Y, p.Y), Z: shortest(d.Z, p.Z)})
}

// A body is one agent, as a behaviour sees it.
type body struct {
	*Agent
	entity             soa.Entity
	position, velocity vec.Vec3
}

// behave returns what runs a behaviour for the agents of one chunk.
func behave[T any](s *Steering, q *soa.Query, c soa.Component[T, []T], act func(ctx systems.Context, b body, own *T)) func(systems.Context, soa.Chunk) {
	agent, behaviour, position, velocity := soa.Write(q, s.Agent), soa.Write(q, c), soa.Read(q, s.Position), soa.Read(q, s.Velocity)
	return func(ctx systems.Context, c soa.Chunk) {
		agents, own, positions, velocities := agent.In(c), behaviour.In(c), position.In(c), velocity.In(c)
		for i, e := range c.Entities() {
			act(ctx, body{&agents[i], e, positions.At(i), velocities.At(i)}, &own[i])
		}
	}
}
