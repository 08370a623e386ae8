package model

import (
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

type mover struct {
	rule.Neighbour
	Velocity vec.Vec3
}

// Align is Vicsek's model.
//
//skein:rule
func Align(step rule.Step, self soa.Entity, velocity *vec.Vec3, near rule.Near[mover]) {
	sum := vec.Vec2{X: velocity.X, Y: velocity.Y}
	for other := range near.All() {
		sum.X += other.Velocity.X
		sum.Y += other.Velocity.Y
	}
	velocity.X, velocity.Y = turn(sum, step.Rand(self.ID(), 0))
}

// AlignInGo is [Align] for entity number i.
func AlignInGo(random vec.Rand, i int, near *spatial.Neighbours, velocities []vec.Vec3) vec.Vec3 {
	velocity := velocities[i]
	sum := vec.Vec2{X: velocity.X, Y: velocity.Y}
	for _, j := range near.Index {
		sum.X += velocities[j].X
		sum.Y += velocities[j].Y
	}
	velocity.X, velocity.Y = turn(sum, random)
	return velocity
}

func turn(heading vec.Vec2, random vec.Rand) (x, y float32) {
	sin, cos := vec.SinCos(random.Range(-1, 1))
	unit := heading.Normalize()
	return float32(unit.X*cos) - float32(unit.Y*sin), float32(unit.X*sin) + float32(unit.Y*cos)
}

// Weigh is the first pass of smoothed-particle hydrodynamics, within a radius of 1.
//
//skein:rule
func Weigh(density *float32, near rule.Near[rule.Neighbour]) {
	*density = 1
	for other := range near.All() {
		*density += weight(other.Distance2)
	}
}

// WeighInGo is [Weigh] for one entity.
func WeighInGo(near *spatial.Neighbours) float32 {
	density := float32(1)
	for _, distance2 := range near.Distance2 {
		density += weight(distance2)
	}
	return density
}

func weight(distance2 float32) float32 {
	gap := 1 - distance2
	return float32(gap * gap * gap)
}

type drop struct {
	rule.Neighbour
	Velocity vec.Vec3
	Density  float32
}

// Press is the second pass: pressure and viscosity.
//
//skein:rule
func Press(step rule.Step, velocity *vec.Vec3, density float32, near rule.Near[drop]) {
	var x, y float32
	for other := range near.All() {
		push, drag := interact(other.Distance2, density, other.Density)
		x += float32(drag*(other.Velocity.X-velocity.X)) - float32(push*other.Offset.X)
		y += float32(drag*(other.Velocity.Y-velocity.Y)) - float32(push*other.Offset.Y)
	}
	velocity.X += float32(x * step.Dt)
	velocity.Y += float32(y * step.Dt)
}

// PressInGo is [Press] for entity number i.
func PressInGo(dt float32, i int, near *spatial.Neighbours, velocities []vec.Vec3, densities []float32) vec.Vec3 {
	var x, y float32
	velocity, density, n := velocities[i], densities[i], len(near.Index)
	distances2, xs, ys := near.Distance2[:n], near.Offset.X[:n], near.Offset.Y[:n]
	for k, j := range near.Index {
		push, drag := interact(distances2[k], density, densities[j])
		x += float32(drag*(velocities[j].X-velocity.X)) - float32(push*xs[k])
		y += float32(drag*(velocities[j].Y-velocity.Y)) - float32(push*ys[k])
	}
	velocity.X += float32(x * dt)
	velocity.Y += float32(y * dt)
	return velocity
}

func interact(distance2, own, other float32) (push, drag float32) {
	const restDensity, stiffness = 5, 4
	distance := vec.Sqrt(distance2)
	drag = (1 - distance) / other
	return stiffness * (own + other - 2*restDensity) * drag * (1 - distance) / (distance + 1e-6), drag
}

// kickScale makes a step of a sixtieth of a second one of 0.004 in the units of Lennard-Jones.
const kickScale = 0.004 * 0.004 * 60

// Attract is a fluid of Lennard-Jones, with its energy.
//
//skein:rule
func Attract(velocity *vec.Vec3, near rule.Near[rule.Neighbour], energy *rule.Sum[float64]) {
	var force vec.Vec3
	var potential float32
	for other := range near.All() {
		push, share := pairPotential(other.Distance2)
		force = force.Sub(other.Offset.Scale(push))
		potential += share
	}
	*velocity = velocity.Add(force.Scale(kickScale))
	energy.Add(energyOf(*velocity, potential))
}

// AttractInGo is [Attract] for one entity.
func AttractInGo(velocity vec.Vec3, near *spatial.Neighbours) (after vec.Vec3, energy float64) {
	var force vec.Vec3
	var potential float32
	n := len(near.Distance2)
	xs, ys, zs := near.Offset.X[:n], near.Offset.Y[:n], near.Offset.Z[:n]
	for k, distance2 := range near.Distance2 {
		push, share := pairPotential(distance2)
		force = force.Sub(vec.Vec3{X: xs[k], Y: ys[k], Z: zs[k]}.Scale(push))
		potential += share
	}
	after = velocity.Add(force.Scale(kickScale))
	return after, energyOf(after, potential)
}

func pairPotential(distance2 float32) (push, share float32) {
	inverse2 := 1 / distance2
	inverse6 := float32(inverse2 * inverse2 * inverse2)
	return 48 * inverse6 * (inverse6 - 0.5) * inverse2, float32(2 * inverse6 * (inverse6 - 1))
}

func energyOf(velocity vec.Vec3, potential float32) float64 {
	return float64(float32(velocity.LengthSquared()*(1/(120*kickScale))) + potential)
}
