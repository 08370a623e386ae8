package flow

//go:generate go tool skeinc

import (
	"math"

	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/compiled"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

func (f *Flows) addFollowing(schedule *systems.Schedule, s *steer.Steering) {
	view := new(View)

	followers := new(soa.Query)
	f.Read(followers.Access(), view)
	following := newFollow(followers, view, f.Follow, s.Position, s.Velocity, s.Agent)
	compiled.Add(schedule, "flow.follow", following).After(Build).Before(steer.Apply)

	colliders := new(soa.Query).WithAny(f.Follow, f.Collider)
	f.Read(colliders.Access(), view)
	colliding := newCollide(colliders, view, s.Position, s.Velocity)
	compiled.Add(schedule, Collide, colliding).After(steer.Apply).Late().Before(transform.Move)
}

//skein:rule
func follow(env *View, own Follow, position, velocity vec.Vec3, agent *steer.Agent) {
	cell, inside := env.cellAt(position)
	index := env.inFlow(own.Flow, cell)
	desired := env.heading[index].direction().Scale(agent.MaxSpeed)
	if !inside {
		desired = env.inward(position).Scale(agent.MaxSpeed)
	} else if distance := env.distance[index]; distance < math.MaxFloat32 { // which it is not in a wall
		// It goes no faster than half its acceleration could stop it. Where cells are cheap, the way is longer than
		// its cost.
		left := max(0, distance-own.Within) / max(min(env.cost.Values[cell], 1), 1/Blocked)
		desired = desired.ClampLength(vec.Sqrt(agent.MaxAcceleration * left))
	}
	// As the other behaviours do, it asks for what would reach that in a quarter of a second.
	pull := desired.Sub(velocity).Scale(4).ClampLength(agent.MaxAcceleration)
	if own.Weight != 0 {
		pull = pull.Scale(own.Weight)
	}
	agent.Pull = agent.Pull.Add(pull)
}

//skein:rule
func collide(env *View, step rule.Step, position vec.Vec3, velocity *vec.Vec3) {
	*velocity = env.Slide(position, *velocity, step.Dt)
}
