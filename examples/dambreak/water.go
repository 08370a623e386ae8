package main

//go:generate go tool skeinc

import (
	"github.com/skein/skein/rule"
	"github.com/skein/skein/vec"
)

// Lengths are in units of the radius within which drops act on each other.
const (
	spacing     = 0.4
	restDensity = 2.24 // of drops on a square lattice with that spacing
	soundSpeed  = 15   // sound must not cross much of the radius in a step
)

type tank struct {
	width, gravity, viscosity float32
}

// A fluid is what the first pass finds out for the second.
type fluid struct{ Density, Push float32 }

type fluids struct{ Density, Push []float32 }

//skein:rule
func weigh(own *fluid, near rule.Near[rule.Neighbour], densest *rule.Greatest[float32]) {
	own.Density = 1
	for other := range near.All() {
		gap := 1 - vec.Sqrt(other.Distance2)
		own.Density += gap * gap * gap
	}
	pressure := soundSpeed * soundSpeed * max(own.Density-restDensity, 0)
	own.Push = pressure / (own.Density * own.Density)
	densest.Add(own.Density / restDensity)
}

type drop struct {
	rule.Neighbour
	Velocity vec.Vec3
	Fluid    fluid
}

//skein:rule
func press(
	env *tank, step rule.Step, position vec.Vec3, velocity *vec.Vec3, own fluid, near rule.Near[drop],
	front *rule.Greatest[float32], heights *rule.Sum[float64],
) {
	force := vec.Vec3{X: wall(position.X) - wall(env.width-position.X), Y: wall(position.Y) - env.gravity}
	for other := range near.All() {
		distance := vec.Sqrt(other.Distance2)
		gap := 1 - distance
		force = force.Sub(other.Offset.Scale((own.Push + other.Fluid.Push) * 3 * gap * gap / (distance + 1e-6)))
		force = force.Add(other.Velocity.Sub(*velocity).Scale(env.viscosity * gap))
	}
	velocity.X += force.X * step.Dt
	velocity.Y += force.Y * step.Dt
	front.Add(position.X)
	heights.Add(float64(position.Y))
}

// wall is the push of a side of the tank, a stiff spring, on a drop at some distance from it.
func wall(distance float32) float32 { return 600 * max(spacing/2-distance, 0) }
