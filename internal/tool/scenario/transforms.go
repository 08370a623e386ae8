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
		Name:           "transforms",
		Description:    "moving, spinning objects in hierarchies, blended and culled",
		Params:         transformsParams{Family: 10, Children: 3},
		Entities:       20_000,
		BytesPerEntity: 950,
		Setup:          setUpTransforms,
	})
}

func setUpTransforms(stage *skein.Stage, p *transformsParams) error {
	if p.Family < 1 || p.Children < 1 {
		return fmt.Errorf("family is %d and children is %d, and both must be at least 1", p.Family, p.Children)
	}
	s := stage.Schedule()
	reach := 2 * vec.Cbrt(float32(stage.Entities()+1))
	transform.Moving.Use(s)
	v := addOrbitingCamera(stage, orbit{Distance: reach, Rise: 0.3})
	spin := addSpinning(stage)
	look := visibility.Renderable{Mesh: gfx.Cube}

	var family []soa.Entity
	for i := range stage.Entities() {
		r := vec.NewRand(s.Seed(), 0, uint64(i), 0)
		pose := transform.At(r.UnitVec3())
		// A root has a velocity, and a child has a parent in its place.
		motion := v.Velocity.With(r.UnitVec3().Scale(reach / 4))
		if i%p.Family == 0 {
			family = family[:0]
			pose.Position = pose.Position.Scale(reach * r.Float32())
		} else {
			motion = v.Parent.With(family[(len(family)-1)/p.Children])
			pose.Scale = pose.Scale.Scale(0.6)
		}
		turn := vec.AxisAngle(r.UnitVec3(), r.Range(0.5, 3)/float32(1/s.Dt()))
		e := v.Spawn(pose, motion, spin.With(turn), v.Renderable.With(look), v.DrawnPose.Zero())
		family = append(family, e)
	}

	var swinging soa.Query
	position := soa.Read(&swinging, v.Position)
	velocity := soa.Write(&swinging, v.Velocity)
	s.Each("swing", &swinging, func(ctx systems.Context, c soa.Chunk) {
		velocity.In(c).AddScaled(position.In(c), -0.2*ctx.Dt())
	}).Before(transform.Move)
	return nil
}
