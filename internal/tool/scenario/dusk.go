package scenario

import (
	"github.com/skein/skein"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// boidAppearance returns what boids need to be seen.
func boidAppearance(stage *skein.Stage, settings flock.Settings) []soa.Value {
	feathers := gfx.Material{
		Color:        gfx.Hex(0x24202c),
		Specular:     gfx.Hex(0xffc890).Scale(0.2),
		Shininess:    8,
		Translucency: 0.5,
		TwoSided:     true,
	}
	v := visibility.Module.Use(stage.Schedule())
	radius := settings.Radius / 9
	if settings.Size.Z == 0 {
		feathers.Color = gfx.Hex(0xffe2b8)
		radius = settings.Radius / 4
	}
	material := gfx.Materials.MustAdd(stage.Assets(), "feathers", &feathers)
	look := visibility.Renderable{Mesh: gfx.Bird, Material: material}
	return []soa.Value{v.DrawnPoint.Zero(), v.Radius.With(radius), v.Renderable.With(look)}
}

// addDusk puts a flock in an evening sky, or if it is flat on a dark ground.
func addDusk(stage *skein.Stage, f *flock.Flock) {
	size := vec.Vec3(f.Settings.Get().Size)
	v := visibility.Module.Use(stage.Schedule())
	side := max(size.X, size.Y, size.Z)
	sky := gfx.Environment{
		Zenith:     gfx.Hex(0x3a62a8),
		Horizon:    gfx.Hex(0xffb070).Scale(1.7),
		Nadir:      gfx.Hex(0x2b1c3c),
		Ambient:    gfx.Hex(0x7a86c0),
		Fog:        gfx.Hex(0x5a4468),
		FogDensity: 0.7 / side,
		Bloom:      0.4,
		Vignette:   0.45,
		ToneMap:    gfx.Filmic,
		Exposure:   -0.3,
	}
	if size.Z > 0 {
		addOrbitingCamera(stage, orbit{Center: size.Scale(0.5), Distance: 0.72 * side, Rise: -0.3})
	} else {
		ground := gfx.Hex(0x141c2e)
		sky = gfx.Environment{
			Up:      vec.Vec3{Z: 1},
			Zenith:  ground,
			Horizon: ground,
			Nadir:   ground,
			Ambient: gfx.Hex(0xa0a8c8),
		}
		camera := gfx.Camera{Projection: gfx.Orthographic, Height: 1.02 * max(size.Y, size.X*9/16), Far: 2 * side}
		v.Spawn(transform.At(size.Scale(0.5).Add(vec.Vec3{Z: side})), v.Camera.With(camera))
	}
	v.Environment.Set(sky)
	spawnSun(v, gfx.Hex(0xffb27a).Scale(2), vec.Vec3{X: -0.8, Y: -0.15, Z: -0.5})
}
