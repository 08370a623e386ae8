// Argon is a fluid of Lennard-Jones atoms, which conserves its energy. Lengths are in diameters of an atom, and
// energies in depths of the potential's well.
//
//	go run ./examples/argon run argon --steps 2000 --series energy.csv
//	go run ./examples/argon run argon --set density=0.15 --set temperature=0.01 --steps 20000 --screenshot argon.png
package main

//go:generate go tool skeinc

import (
	"math"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

const (
	cutoff = 2.5
	mass   = 1 / 0.09 // which makes a step of a sixtieth of a second the usual 0.005 of the model's unit of time

	// The potential is raised by its value at the cutoff, so that the energy does not jump there.
	inverse6AtCutoff = 1 / (cutoff * cutoff * cutoff * cutoff * cutoff * cutoff)
	atCutoff         = 4 * inverse6AtCutoff * (inverse6AtCutoff - 1)
)

// attract is the kick of the leapfrog method. The velocity is half a step out of time with the position, so the energy
// takes the mean of that before and after.
//
//skein:rule
func attract(
	step rule.Step,
	velocity *vec.Vec3,
	near rule.Near[rule.Neighbour],
	kinetic, potential *rule.Sum[float64],
) {
	var force vec.Vec3
	var shared float32
	for other := range near.All() {
		inverse2 := 1 / other.Distance2
		inverse6 := inverse2 * inverse2 * inverse2
		force = force.Sub(other.Offset.Scale(48 * inverse6 * (inverse6 - 0.5) * inverse2))
		shared += 4*inverse6*(inverse6-1) - atCutoff
	}
	kick := force.Scale(step.Dt / mass)
	kinetic.Add(float64(mass / 2 * velocity.Add(kick.Scale(0.5)).LengthSquared()))
	potential.Add(float64(shared / 2))
	*velocity = velocity.Add(kick)
}

type params struct {
	Density     float32 `help:"atoms for each unit of volume"`
	Temperature float32 `help:"at the start, when the atoms are on a lattice"`
}

func setUp(stage *skein.Stage, p *params) error {
	schedule, atoms := stage.Schedule(), stage.Entities()
	motion := transform.Moving.Use(schedule)
	side := max(2*cutoff, vec.Cbrt(float32(atoms)/p.Density))
	box := transform.Box{Size: vec.Vec3{X: side, Y: side, Z: side}}
	v := visibility.Module.Use(schedule)
	ball, size := v.Renderable.With(visibility.Renderable{Mesh: gfx.Sphere}), v.Radius.With(0.5)
	across := int(math.Ceil(float64(vec.Cbrt(float32(atoms)))))
	for i := range atoms {
		r := vec.NewRand(schedule.Seed(), 0, uint64(i), 0)
		site := vec.Vec3{X: float32(i % across), Y: float32(i / across % across), Z: float32(i / across / across)}
		velocity := vec.Vec3{X: r.Normal(), Y: r.Normal(), Z: r.Normal()}.Scale(vec.Sqrt(p.Temperature / mass))
		at := site.Scale(side / float32(across))
		stage.World().Spawn(motion.Position.With(at), motion.Velocity.With(velocity), ball, size)
	}

	var kinetic, potential rule.Sum[float64]
	index := nearby.New(new(soa.Query), motion.Position, nearby.Config{Period: box.Period(), ReorderDeferred: true})
	search := nearby.Search{Filter: spatial.Filter{Radius: cutoff}}
	addAttract(schedule, index, search, motion.Velocity, &kinetic, &potential).Before(transform.Move)
	transform.Confine(schedule, "wrap", new(soa.Query), box)

	count := float64(max(1, atoms))
	stage.AddMetric("energy", func() float64 { return (kinetic.Value() + potential.Value()) / count })
	stage.AddMetric("temperature", func() float64 { return kinetic.Value() / count * 2 / 3 })
	return nil
}

var scenario = skein.Define(skein.Recipe[params]{
	Name: "argon", Description: "a Lennard-Jones fluid in a periodic box", Entities: 8000, BytesPerEntity: 250,
	Params: params{Density: 0.8, Temperature: 1}, Setup: setUp,
})

func main() { cli.Main(scenario) }
