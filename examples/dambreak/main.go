// Dambreak lets a column of water collapse in a tank, by smoothed-particle hydrodynamics (SPH). It shows two rules on
// one build of an index: the first finds each drop's density, and the second the forces that follow from it.
//
//	go run ./examples/dambreak run dam --steps 3300 --screenshot dam.png
package main

import (
	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems/compiled"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// fallSpeed is √(gravity × the column's height). Far below the speed of sound, it keeps the water from being squeezed.
const fallSpeed = soundSpeed / 8.0

type params struct {
	Viscosity float32 `help:"how strongly drops share their velocities"`
}

func setUp(stage *skein.Stage, p *params) error {
	world, schedule := stage.World(), stage.Schedule()
	motion := transform.Moving.Use(schedule)
	state := soa.Split[fluid, fluids](world, "fluid")
	across := max(1, int(vec.Sqrt(float32(stage.Entities()))))
	for i := range stage.Entities() {
		at := vec.Vec3{X: float32(i%across) + 0.5, Y: float32(i/across) + 0.5}.Scale(spacing)
		world.Spawn(motion.Position.With(at), motion.Velocity.Zero(), state.Zero())
	}
	height := float32(across) * spacing
	env := &tank{width: 4 * height, gravity: fallSpeed * fallSpeed / height, viscosity: p.Viscosity}

	var densest, front rule.Greatest[float32]
	var heights rule.Sum[float64]
	index := nearby.New(new(soa.Query), motion.Position, nearby.Config{ReorderDeferred: true})
	search := nearby.Search{Filter: spatial.Filter{Radius: 1}}
	compiled.Add(schedule, "water",
		newWeigh(index, search, state, &densest),
		newPress(index, search, env, motion.Position, motion.Velocity, state, &front, &heights, motion.Velocity, state),
	).Before(transform.Move)

	// Lengths are reported in heights of the column.
	stage.AddMetric("front", func() float64 { return greatest(&front) / float64(height) })
	stage.AddMetric("mean-height", func() float64 {
		return heights.Value() / float64(max(1, index.Len())) / float64(height)
	})
	stage.AddMetric("densest", func() float64 { return greatest(&densest) })
	return nil
}

func greatest(total *rule.Greatest[float32]) float64 {
	value, _ := total.Value()
	return float64(value)
}

var scenario = skein.Define(skein.Recipe[params]{
	Name: "dam", Description: "a column of water that collapses", Entities: 10_000, BytesPerEntity: 250,
	Params: params{Viscosity: 0.5}, Setup: setUp,
})

func main() { cli.Main(scenario) }
