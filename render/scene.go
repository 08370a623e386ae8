package render

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/vec"
)

var unitX, unitY, unitZ = vec.Vec3{X: 1}, vec.Vec3{Y: 1}, vec.Vec3{Z: 1}

func vec4(v vec.Vec3, w float32) mgl32.Vec4 { return mgl32.Vec4{v.X, v.Y, v.Z, w} }

func describeScene(s *rhi.Scene, list *gfx.DrawList) {
	view, camera, env, aspect := &list.View, list.View.Camera, &list.Environment, list.Aspect()
	turn := view.Rotation.Normalize()
	right, up, back := turn.Rotate(unitX), turn.Rotate(unitY), turn.Rotate(unitZ)

	half, slope := camera.Height/2, float32(0.4) // parallel rays would all meet one colour of the sky
	projection := mgl32.Ortho(-half*aspect, half*aspect, -half, half, camera.Near, camera.Far)
	if camera.Projection == gfx.Perspective {
		projection = mgl32.Perspective(camera.FOV, aspect, camera.Near, camera.Far)
		slope = 1 / projection.At(1, 1)
	}
	lights := list.Lights[:min(len(list.Lights), gfx.MaxLights)]
	*s = rhi.Scene{
		Clip: projection.Mul4(mgl32.Mat4FromRows(vec4(right, 0), vec4(up, 0), vec4(back, 0), mgl32.Vec4{3: 1})),
		Eye:  vec4(view.Position, flag(camera.Projection == gfx.Perspective)), Right: vec4(right, slope*aspect), Up: vec4(up, slope), Back: vec4(back, list.Time),
		Vertical: vec4(cmp.Or(env.Up.Normalize(), unitY), float32(len(lights))),
		Zenith:   env.Zenith, Horizon: env.Horizon, Nadir: env.Nadir, Ambient: env.Ambient, Fog: env.Fog.WithAlpha(env.FogDensity),
	}
	for i := range lights {
		s.Lights[i] = describeLight(&lights[i], view.Position)
	}
}

func describeLight(l *gfx.PlacedLight, eye vec.Vec3) rhi.Lamp {
	var perRange2 float32
	if l.Range > 0 {
		perRange2 = 1 / (l.Range * l.Range)
	}
	gain, offset := float32(0), float32(1)
	if l.Kind == gfx.SpotLight {
		gain = 1 / max(vec.Cos(l.Inner)-vec.Cos(l.Outer), 1e-3)
		offset = -gain * vec.Cos(l.Outer)
	}
	return rhi.Lamp{
		Position:  vec4(l.Position.Sub(eye), flag(l.Kind != gfx.DirectionalLight)),
		Direction: vec4(l.Direction.Normalize(), gain),
		Color:     l.Color.WithAlpha(offset),
		Falloff:   vec4(cmp.Or(l.Falloff, vec.Vec3{X: 1, Z: 1}), perRange2),
	}
}
