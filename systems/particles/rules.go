package particles

//go:generate go tool skeinc

import "github.com/skein/skein/vec"

// In both rules, env is the length of the step.

//skein:rule slices
func age(env *float32, life *float32, ageing float32, climb *float32, fall float32) {
	*life += ageing * *env
	*climb += fall * *env
}

//skein:rule slices
func slow(env *float32, velocity *vec.Vec3, drag float32) {
	*velocity = velocity.Scale(1 / (1 + drag**env))
}
