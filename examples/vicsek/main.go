// Vicsek runs the model of Vicsek and others (1995): each particle takes the mean heading of those near it, plus noise.
// Below some noise, order arises by itself.
//
//	go run ./examples/vicsek run vicsek --set noise=2 --steps 3000 --screenshot vicsek.png
package main

//go:generate go tool skeinc

import (
	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

type params struct {
	Density float32 `help:"particles for each unit of area; the radius is 1"`
	Noise   float32 `help:"the width of the random turn, in radians"`
	Stride  float32 `help:"how far a particle goes in a step"`
}

type other struct {
	rule.Neighbour
	Velocity vec.Vec3
}

//skein:rule
func align(
	env *params,
	step rule.Step,
	self soa.Entity,
	velocity *vec.Vec3,
	near rule.Near[other],
	sumX, sumY *rule.Sum[float32],
) {
	sum := vec.Vec2{X: velocity.X, Y: velocity.Y}
	for o := range near.All() {
		sum.X += o.Velocity.X
		sum.Y += o.Velocity.Y
	}
	random := step.Rand(self.ID(), 0)
	sin, cos := vec.SinCos(vec.Atan2(sum.Y, sum.X) + env.Noise*(random.Float32()-0.5))
	*velocity = vec.Vec3{X: cos, Y: sin}.Scale(env.Stride / step.Dt)
	sumX.Add(cos)
	sumY.Add(sin)
}

func setUp(stage *skein.Stage, p *params) error {
	schedule := stage.Schedule()
	motion := transform.Moving.Use(schedule)
	side := max(2, vec.Sqrt(float32(stage.Entities())/p.Density))
	box := transform.Box{Size: vec.Vec3{X: side, Y: side}}
	for i := range stage.Entities() {
		r := vec.NewRand(schedule.Seed(), 0, uint64(i), 1)
		at, heading := vec.Vec3{X: r.Range(0, side), Y: r.Range(0, side)}, r.UnitVec2()
		stage.World().Spawn(motion.Position.With(at), motion.Velocity.With(vec.Vec3{X: heading.X, Y: heading.Y}))
	}

	var sumX, sumY rule.Sum[float32]
	index := nearby.New(new(soa.Query), motion.Position, nearby.Config{Period: box.Period(), ReorderDeferred: true})
	search := nearby.Search{Filter: spatial.Filter{Radius: 1}}
	addAlign(schedule, index, search, p, motion.Velocity, &sumX, &sumY, motion.Velocity).Before(transform.Move)
	transform.Confine(schedule, "wrap", new(soa.Query), box)

	stage.AddMetric("order", func() float64 {
		return float64(vec.Vec2{X: sumX.Value(), Y: sumY.Value()}.Length()) / float64(max(1, index.Len()))
	})
	return nil
}

var scenario = skein.Define(skein.Recipe[params]{
	Name: "vicsek", Description: "particles that align, in a periodic plane", Entities: 20_000, BytesPerEntity: 250,
	Params: params{Density: 4, Noise: 2, Stride: 0.03}, Setup: setUp,
})

func main() { cli.Main(scenario) }
