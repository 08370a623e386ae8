package flock

//go:generate go tool skeinc

import (
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// forces is the settings, in the form that the rules use.
type forces struct {
	personal2           float32 // the square of the reach of separation
	cohesion, alignment float32
	repulsion           float32 // the weight of separation, over personal2
	minSpeed, maxSpeed  float32
	noise               float32
	flat                bool

	// If narrow, a neighbour at d counts only if (d·v)|d·v| ≥ cone |v|² |d|². With cone the
	// cosine times its own magnitude, that is the field of view without a square root.
	narrow bool
	cone   float32
}

type boid struct {
	rule.Neighbour
	Velocity vec.Vec3
}

// steer is the standard flock.
//
//skein:rule
func steer(env *forces, step rule.Step, velocity *vec.Vec3, near rule.Near[boid], met *rule.Sum[int]) {
	var seen survey
	for other := range near.All() {
		seen.add(env, other)
	}
	met.Add(int(seen.count))
	*velocity = env.limit(seen.accelerate(env, *velocity, step.Dt))
}

// steerWithOptions also has a field of view and noise. It is a rule of its own, so that the standard flock does not
// fetch each boid's entity for nothing.
//
//skein:rule
func steerWithOptions(
	env *forces, step rule.Step, self soa.Entity, velocity *vec.Vec3, near rule.Near[boid], met *rule.Sum[int],
) {
	var seen survey
	if env.narrow {
		cone := velocity.LengthSquared() * env.cone
		for other := range near.All() {
			if ahead := other.Offset.Dot(*velocity); ahead*vec.Abs(ahead) >= other.Distance2*cone {
				seen.add(env, other)
			}
		}
	} else {
		for other := range near.All() {
			seen.add(env, other)
		}
	}
	met.Add(int(seen.count))
	steered := seen.accelerate(env, *velocity, step.Dt)
	if env.noise > 0 {
		steered = steered.Add(env.kick(step, self))
	}
	*velocity = env.limit(steered)
}

// A survey is the sums over a boid's neighbours.
type survey struct {
	offset, velocity, push vec.Vec3
	count                  int32
}

func (s *survey) add(env *forces, other boid) {
	s.offset = s.offset.Add(other.Offset)
	s.velocity = s.velocity.Add(other.Velocity)
	s.count++
	var crowding float32
	if depth := env.personal2 - other.Distance2; depth > 0 {
		crowding = depth
	}
	s.push.X = vec.FMA(-crowding, other.Offset.X, s.push.X)
	s.push.Y = vec.FMA(-crowding, other.Offset.Y, s.push.Y)
	s.push.Z = vec.FMA(-crowding, other.Offset.Z, s.push.Z)
}

// accelerate returns a velocity after cohesion, alignment and separation.
func (s *survey) accelerate(env *forces, velocity vec.Vec3, dt float32) vec.Vec3 {
	if s.count == 0 {
		return velocity
	}
	share := 1 / float32(s.count)
	cohesion := s.offset.Scale(share).Scale(env.cohesion)
	alignment := s.velocity.Scale(share).Sub(velocity).Scale(env.alignment)
	separation := s.push.Scale(env.repulsion)
	return velocity.Add(cohesion.Add(alignment).Add(separation).Scale(dt))
}

// kick returns a boid's random change of velocity.
func (env *forces) kick(step rule.Step, self soa.Entity) vec.Vec3 {
	const stream = 0xb01d + 1
	random := step.Rand(self.ID(), stream)
	kick := vec.Vec3{X: random.Normal(), Y: random.Normal()}
	if !env.flat {
		kick.Z = random.Normal()
	}
	return kick.Scale(env.noise * vec.Sqrt(step.Dt))
}

// limit returns a velocity whose speed is within the bounds, unless it has no direction.
func (env *forces) limit(velocity vec.Vec3) vec.Vec3 {
	if speed := velocity.Length(); speed > 0 {
		return velocity.Scale(vec.Clamp(speed, env.minSpeed, env.maxSpeed) / speed)
	}
	return velocity
}
