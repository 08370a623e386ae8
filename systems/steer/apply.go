package steer

import (
	"github.com/skein/skein/rule"
	"github.com/skein/skein/vec"
)

//skein:rule
func apply(env *Settings, step rule.Step, agent *Agent, velocity *vec.Vec3) {
	change := env.level(agent.Pull).ClampLength(agent.MaxAcceleration).Scale(step.Dt)
	*velocity = velocity.Add(change).ClampLength(agent.MaxSpeed)
	agent.Pull = vec.Vec3{}
}

// level takes out of a vector what leaves the plane.
func (s *Settings) level(v vec.Vec3) vec.Vec3 { return v.Sub(s.Plane.Scale(v.Dot(s.Plane))) }
