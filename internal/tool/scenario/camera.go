package scenario

import (
	"math"

	"github.com/skein/skein"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// orbit carries a camera round a point, and looks at it.
type orbit struct {
	Center   vec.Vec3
	Distance float32 // from the centre, leaving height aside
	Angle    float32 // about Y, in radians
	Rise     float32 // its height over its distance
}

func (o orbit) pose() transform.Pose {
	sin, cos := vec.SinCos(o.Angle)
	offset := vec.Vec3{X: sin, Y: o.Rise, Z: cos}.Scale(o.Distance)
	pose := transform.At(o.Center.Add(offset))
	pose.Rotation = vec.LookAlong(offset.Scale(-1), vec.Vec3{Y: 1})
	return pose
}

// addOrbitingCamera adds a camera that goes round in half a minute.
func addOrbitingCamera(stage *skein.Stage, start orbit) *visibility.Visibility {
	const turnRate = 2 * math.Pi / 30
	v := visibility.Module.Use(stage.Schedule())
	path := soa.Whole[orbit](stage.World(), "orbit")
	camera := gfx.Camera{FOV: math.Pi / 3, Near: start.Distance / 100, Far: 4 * start.Distance}
	v.Spawn(start.pose(), path.With(start), v.Camera.With(camera), v.DrawnPose.Zero())

	var q soa.Query
	orbits := soa.Write(&q, path)
	position := soa.Write(&q, v.Position)
	rotation := soa.Write(&q, v.Rotation)
	stage.Schedule().Each("camera.orbit", &q, func(ctx systems.Context, c soa.Chunk) {
		for i := range c.Len() {
			o := &orbits.In(c)[i]
			o.Angle = vec.Wrap(o.Angle+float32(turnRate*ctx.Dt()), 2*math.Pi)
			pose := o.pose()
			position.In(c).Set(i, pose.Position)
			rotation.In(c).Set(i, pose.Rotation)
		}
	})
	return v
}
