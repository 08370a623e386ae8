package scenario

import (
	_ "embed"
	"fmt"
	"image/color"

	"github.com/skein/skein"
	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

//go:embed stripes.glsl
var stripes string

// Materials returns the scenario that shows every material and light.
func Materials() *skein.Scenario {
	return skein.Define(skein.Recipe[struct{}]{
		Name:           "materials",
		Description:    "every kind of material and light, with fog and bloom",
		Entities:       12,
		BytesPerEntity: 600,
		Setup:          setUpMaterials,
	})
}

// An exhibit is a material on show, with the mesh that suits it.
type exhibit struct {
	label    string
	mesh     asset.Ref[gfx.Mesh]
	material gfx.Material
}

func chequers(store *asset.Store, a, b color.NRGBA) gfx.Map {
	squares := gfx.Paint(128, 128, func(x, y int) color.NRGBA { return [2]color.NRGBA{a, b}[(x/32+y/32)%2] })
	return gfx.Map{Texture: gfx.Textures.MustAdd(store, fmt.Sprint("chequers ", a, b), squares)}
}

func exhibits(store *asset.Store) []exhibit {
	gloss := gfx.White.Scale(0.9)
	mask := chequers(store, gfx.Tint(0xffffff), gfx.Tint(0))
	shader := gfx.Shaders.MustAdd(store, "stripes", &gfx.Shader{File: "stripes.glsl", Source: stripes})
	return []exhibit{
		{label: "unlit", mesh: gfx.Sphere, material: gfx.Material{Color: gfx.Hex(0xe8833a), Unlit: true}},
		{label: "matt", mesh: gfx.Sphere, material: gfx.Material{Color: gfx.Hex(0xd9d4c7)}},
		{label: "glossy", mesh: gfx.Sphere, material: gfx.Material{
			Color: gfx.Hex(0xb3202c), Specular: gloss, Shininess: 90,
		}},
		{label: "diffuse map", mesh: gfx.Cube, material: gfx.Material{
			DiffuseMap: chequers(store, gfx.Tint(0xf2c14e), gfx.Tint(0x2d6a9f)),
		}},
		{label: "specular map", mesh: gfx.Sphere, material: gfx.Material{
			Color: gfx.Hex(0x30343c), Specular: gloss, SpecularMap: mask, Shininess: 5, Tiling: vec.Vec2{X: 4, Y: 2},
		}},
		{label: "emission map", mesh: gfx.Cube, material: gfx.Material{
			Color: gfx.Hex(0x202020), Emission: gfx.Hex(0xff7a1a).Scale(4), EmissionMap: mask,
		}},
		{label: "translucent", mesh: gfx.Sphere, material: gfx.Material{
			Color: gfx.Hex(0x5fc78a), Translucency: 1, Specular: gloss.Scale(0.3),
		}},
		{label: "blended", mesh: gfx.Sphere, material: gfx.Material{
			Color: gfx.Hex(0x7cc4ff).WithAlpha(0.4), Blend: gfx.Blended, Specular: gloss.Scale(3), Shininess: 60,
		}},
		{label: "masked", mesh: gfx.Cube, material: gfx.Material{
			DiffuseMap: chequers(store, gfx.Tint(0xc9a0ff), color.NRGBA{}),
			Blend:      gfx.Masked,
			Cutoff:     0.5,
			TwoSided:   true,
		}},
		{label: "additive sprite", mesh: gfx.Quad, material: gfx.Material{
			Color:      gfx.Hex(0xff4fa3).Scale(3),
			DiffuseMap: gfx.Map{Texture: gfx.Dot},
			Blend:      gfx.Additive,
			Unlit:      true,
			Billboard:  true,
		}},
		{label: "two-sided", mesh: gfx.Bird, material: gfx.Material{
			Color: gfx.Hex(0xf0f0f0), TwoSided: true, Translucency: 0.6,
		}},
		{label: "own GLSL", mesh: gfx.Sphere, material: gfx.Material{
			Color: gfx.Hex(0x24506b), Shader: shader, Params: [4]float32{5},
		}},
	}
}

func setUpMaterials(stage *skein.Stage, _ *struct{}) error {
	const perRow, apart = 6, 1.75
	store := stage.Assets()
	v := visibility.Module.Use(stage.Schedule())
	spin := addSpinning(stage)
	all := exhibits(store)
	place := func(i int) vec.Vec3 {
		return vec.Vec3{X: apart * (float32(i%perRow) - 2.5), Y: 0.85, Z: -4.2 * float32(i/perRow)}
	}
	for i := range stage.Entities() {
		e := &all[i%len(all)]
		if i < len(all) {
			gfx.Materials.MustAdd(store, e.label, &e.material)
		}
		pose := transform.At(place(i))
		pose.Rotation = vec.AxisAngle(vec.Vec3{X: 0.6, Y: 1}, 0.7)
		if e.mesh != gfx.Cube {
			pose.Scale = pose.Scale.Scale(1.35)
		}
		look := visibility.Renderable{Mesh: e.mesh, Material: gfx.Materials.Named(e.label)}
		turn := vec.AxisAngle(vec.Vec3{Y: 1}, 0.5/float32(1/stage.Schedule().Dt()))
		v.Spawn(pose, v.Renderable.With(look), spin.With(turn), v.DrawnPose.Zero())
	}
	addSurroundings(store, v)
	v.Draw("labels", nil, func(_ systems.Context, list *gfx.DrawList) {
		style := gfx.TextStyle{Size: list.Canvas.Size().Y / 48, Color: gfx.Tint(0xffffff), Align: vec.Vec2{X: 0.5}}
		for i := range min(len(all), stage.Entities()) {
			foot := place(i).Mul(vec.Vec3{X: 1, Z: 1}).Add(vec.Vec3{Y: 0.01, Z: 0.5})
			list.Line(foot.Sub(vec.Vec3{X: 0.6}), foot.Add(vec.Vec3{X: 0.6}), style.Color)
			if at, distance := list.View.Project(foot); distance > 0 {
				list.Canvas.Text(at.Mul(list.Canvas.Size()), all[i].label, style)
			}
		}
	})
	return nil
}

// addSurroundings adds the floor, the lights, the air and the camera.
func addSurroundings(store *asset.Store, v *visibility.Visibility) {
	floor := transform.At(vec.Vec3{})
	floor.Scale = vec.Vec3{X: 200, Y: 1, Z: 200}
	tiles := gfx.Materials.MustAdd(store, "floor", &gfx.Material{
		DiffuseMap: chequers(store, gfx.Tint(0x666a72), gfx.Tint(0x585c64)),
		Tiling:     vec.Vec2{X: 50, Y: 50},
		Specular:   gfx.White.Scale(0.05),
	})
	v.Spawn(floor, v.Static.Zero(), v.Renderable.With(visibility.Renderable{Mesh: gfx.Plane, Material: tiles}))

	spawnSun(v, gfx.Hex(0xfff0dc).Scale(0.55), vec.Vec3{X: 0.5, Y: -0.8, Z: -0.7})

	bulb := transform.At(vec.Vec3{X: -4.6, Y: 1.3, Z: -6.4})
	bulb.Scale = bulb.Scale.Scale(0.25)
	glow := gfx.Hex(0xffc98a).Scale(9)
	glass := gfx.Materials.MustAdd(store, "bulb", &gfx.Material{Color: glow, Unlit: true})
	v.Spawn(bulb,
		v.Light.With(gfx.Light{Kind: gfx.PointLight, Color: glow, Range: 14}),
		v.Renderable.With(visibility.Renderable{Mesh: gfx.Sphere, Material: glass}))

	spot := transform.At(vec.Vec3{X: 4, Y: 6, Z: 3})
	spot.Rotation = vec.LookAlong(vec.Vec3{X: -2.2, Y: -6, Z: -3.4}, vec.Vec3{Y: 1})
	beam := gfx.Light{Kind: gfx.SpotLight, Color: gfx.Hex(0x9cc4ff).Scale(60), Inner: 0.25, Outer: 0.36}
	v.Spawn(spot, v.Light.With(beam))

	haze := gfx.Hex(0x283044)
	v.Environment.Set(gfx.Environment{
		Zenith:     gfx.Hex(0x0b1020),
		Horizon:    haze,
		Nadir:      haze,
		Ambient:    gfx.Hex(0x4a5468),
		Fog:        haze,
		FogDensity: 0.04,
		Bloom:      0.8,
		Vignette:   0.4,
		ToneMap:    gfx.Filmic,
	})
	eye := transform.At(vec.Vec3{Y: 6.2, Z: 8.2})
	eye.Rotation = vec.LookAlong(vec.Vec3{Y: -5.5, Z: -10.3}, vec.Vec3{Y: 1})
	v.Spawn(eye, v.Camera.With(gfx.Camera{FOV: 0.66, Near: 0.1, Far: 200}))
}
