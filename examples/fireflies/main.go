// Fireflies simulates a swarm that flashes in unison.
package main

import (
	"math"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

const cycle = 2 * math.Pi

type settings struct {
	Coupling float32 `help:"how strongly a firefly follows its neighbours"`
	Scatter  float32 `help:"the part of a cycle over which the phases start"`
}

// swarm holds the components of a firefly.
type swarm struct {
	position soa.Component[vec.Vec3, vec.Vec3s]
	phase    soa.Component[float32, []float32] // in radians; it flashes at 0
	rate     soa.Component[float32, []float32] // in radians a second
}

func setUp(stage *skein.Stage, set *settings) error {
	world, schedule := stage.World(), stage.Schedule()
	flies := swarm{
		position: transform.MotionOf(world).Position,
		phase:    soa.Whole[float32](world, "phase"),
		rate:     soa.Whole[float32](world, "rate"),
	}
	side := vec.Sqrt(float32(stage.Entities()) / 8) // 8 for each unit of area
	random := vec.NewRand(schedule.Seed(), 0, 0, 0) // for set-up; systems use ctx.Rand
	for range stage.Entities() {
		world.Spawn(
			flies.position.With(vec.Vec3{X: random.Range(0, side), Y: random.Range(0, side)}),
			flies.phase.With(cycle*set.Scatter*random.Float32()),
			flies.rate.With(random.Range(5, 7)),
		)
	}
	flies.tick(schedule)
	stage.AddMetric("unison", flies.unison)
	flies.nudgeByRule(schedule, set)
	return nil
}

var scenario = skein.Define(skein.Recipe[settings]{
	Name:        "swarm",
	Description: "fireflies that follow their neighbours",
	Params:      settings{Coupling: 4},
	Setup:       setUp,
})

func main() { cli.Main(scenario) }
