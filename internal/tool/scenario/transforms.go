package scenario

import (
	"fmt"

	"github.com/skein/skein"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

type transformsParams struct {
	Family   int `help:"objects in each hierarchy"`
	Children int `help:"children of each object, until the family is full"`
}

// Transforms returns the scenario of spinning hierarchies.
func Transforms() *skein.Scenario {
	return skein.Define(skein.Recipe[transformsParams]{
		Name: "transforms", Description: "moving, spinning objects in hierarchies, blended and culled",
		Params: transformsParams{Family: 10, Children: 3}, Entities: 20_000, BytesPerEntity: 500, Setup: setUpTransforms,
	})
}

func setUpTransforms(stage *skein.Stage, p *transformsParams) error {
	if p.Family < 1 || p.Children < 1 {
		return fmt.Errorf("family is %d and children is %d, and both must be at least 1", p.Family, p.Children)
	}
	s, reach := stage.Schedule(), 2*vec.Cbrt(float32(stage.Entities()+1))
	transform.Moving.Use(s)
	v, spin := addOrbitingCamera(stage, orbit{Distance: reach, Rise: 0.3}), addSpinning(stage)

	var family []soa.Entity
	for i := range stage.Entities() {
		r := vec.NewRand(s.Seed(), 0, uint64(i), 0)
		pose, link := transform.At(r.UnitVec3()), v.Velocity.With(r.UnitVec3().Scale(reach/4))
		if i%p.Family == 0 {
			family, pose.Position = family[:0], pose.Position.Scale(reach*r.Float32())
		} else {
			link, pose.Scale = v.Parent.With(family[(len(family)-1)/p.Children]), pose.Scale.Scale(0.6)
		}
		turn := vec.AxisAngle(r.UnitVec3(), r.Range(0.5, 3)/float32(s.Rate()))
		family = append(family, v.Spawn(pose, link, spin.With(turn), v.Renderable.With(visibility.Renderable{Mesh: gfx.Cube}), v.DrawnPose.Zero()))
	}

	var swinging soa.Query
	position, velocity := soa.Read(&swinging, v.Position), soa.Write(&swinging, v.Velocity)
	s.Each("swing", &swinging, func(ctx systems.Context, c soa.Chunk) {
		velocity.In(c).AddScaled(position.In(c), -0.2*ctx.Dt())
	}).Before(transform.Move)
	return nil
}
