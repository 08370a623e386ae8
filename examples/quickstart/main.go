// Quickstart drops balls on a floor. Try: go run ./examples/quickstart run bounce
package main

import (
	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

type params struct {
	Gravity float32 `help:"pull towards the floor"`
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

	// Asking for a column declares the access.
	var q soa.Query
	position, velocity := soa.Read(&q, motion.Position), soa.Write(&q, motion.Velocity)
	spring := soa.Read(&q, springiness)
	schedule.Each("bounce", &q, func(ctx systems.Context, c soa.Chunk) {
		y, vy, keep := position.In(c).Y, velocity.In(c).Y, spring.In(c)
		for i := range y {
			vy[i] -= float32(p.Gravity * ctx.Dt()) // the conversion keeps the bits portable
			if y[i] < 0 && vy[i] < 0 {
				vy[i] *= -keep[i]
			}
		}
	}).Before(transform.Move)
	return nil
}

func main() {
	cli.Main(skein.Define(skein.Recipe[params]{
		Name: "bounce", Description: "balls on a floor", Params: params{Gravity: 9.8}, Setup: setUp,
	}))
}
