// Quickstart drops balls on a floor. Try: go run ./examples/quickstart run bounce
package main

//go:generate go tool skeinc

import (
	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

type params struct {
	Gravity float32 `help:"pull towards the floor"`
}

// A pointer is a component that the rule writes, and a value one that it reads.
//
//skein:rule
func bounce(env *params, step rule.Step, position vec.Vec3, velocity *vec.Vec3, spring float32) {
	velocity.Y -= env.Gravity * step.Dt
	if position.Y < 0 && velocity.Y < 0 {
		velocity.Y *= -spring
	}
}

func setUp(stage *skein.Stage, p *params) error {
	world, schedule := stage.World(), stage.Schedule()
	motion := transform.Moving.Use(schedule)
	springiness := soa.Whole[float32](world, "springiness")
	for i := range stage.Entities() {
		r := vec.NewRand(schedule.Seed(), 0, uint64(i), 0)
		world.Spawn(motion.Position.With(vec.Vec3{Y: r.Range(1, 10)}),
			motion.Velocity.With(r.UnitVec3()), springiness.With(r.Range(0.5, 1)))
	}

	addBounce(schedule, new(soa.Query), p, motion.Position, motion.Velocity, springiness).Before(transform.Move)
	return nil
}

func main() {
	cli.Main(skein.Define(skein.Recipe[params]{
		Name: "bounce", Description: "balls on a floor", Params: params{Gravity: 9.8}, Setup: setUp,
		BytesPerEntity: 150,
	}))
}
