package main

import (
	"fmt"

	"github.com/skein/skein"
	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// art is how each side looks.
type art struct {
	archers [2]asset.Ref[gfx.Model]
	arrows  [2]visibility.Renderable
}

func newArt(store *asset.Store) (a art) {
	liveries := [...]gfx.Color{west: gfx.Hex(0x3c74d0), east: gfx.Hex(0xc83c2c)}
	flames := [...]gfx.Color{west: gfx.Hex(0x68b8ff), east: gfx.Hex(0xff8c30)}
	skeleton := newSkeleton()
	cloth := gfx.Materials.MustAdd(store, "cloth", &gfx.Material{})
	streak := newFigure(nil)
	streak.face(0, gfx.White, xyz(0, 0, 1.6), xyz(0.04, 0, 0), xyz(0, 0, -0.15), xyz(-0.04, 0, 0))
	streak.face(0, gfx.White, xyz(0, 0, 1.6), xyz(0, 0.04, 0), xyz(0, 0, -0.15), xyz(0, -0.04, 0))
	arrowMesh := gfx.Meshes.MustAdd(store, "arrow", &streak.Mesh)

	for own, livery := range liveries {
		name := func(what string) string { return fmt.Sprint(what, " ", own) }
		near := gfx.Meshes.MustAdd(store, name("near archer"), nearArcher(skeleton, livery))
		far := gfx.Meshes.MustAdd(store, name("far archer"), farArcher(skeleton, livery))
		speck := gfx.Materials.MustAdd(store, name("speck"), &gfx.Material{Color: livery.Scale(0.6)})
		a.archers[own] = gfx.Models.MustAdd(store, name("archer"), &gfx.Model{
			Parts: []gfx.Part{{Mesh: near, Material: cloth}},
			Levels: []gfx.DetailLevel{
				{Below: 28, Parts: []gfx.Part{{Mesh: far, Material: cloth}}},
				{Below: 5, Parts: []gfx.Part{{Mesh: gfx.Speck, Material: speck}}},
			},
		})
		fire := gfx.Material{Color: flames[own].Scale(5), Unlit: true, TwoSided: true}
		a.arrows[own].Mesh = arrowMesh
		a.arrows[own].Material = gfx.Materials.MustAdd(store, name("fire"), &fire)
	}
	return a
}

// addScenery adds the evening sky, the ground, the ruins, and a camera at one end of the front.
func (b *battle) addScenery(stage *skein.Stage) {
	haze := gfx.Hex(0xf09058)
	b.Environment.Set(gfx.Environment{
		Zenith:     gfx.Hex(0x0c1850),
		Horizon:    haze,
		Nadir:      haze,
		Ambient:    gfx.Hex(0x8890c0),
		Fog:        haze,
		FogDensity: 1.0 / 600,
		Bloom:      0.6,
		Vignette:   0.5,
		Exposure:   -0.5,
		ToneMap:    gfx.Filmic,
	})
	looking := func(from, along vec.Vec3) transform.Pose {
		pose := transform.At(from)
		pose.Rotation = vec.LookAlong(along, xyz(0, 1, 0))
		return pose
	}
	b.Spawn(looking(vec.Vec3{}, xyz(0.7, -0.45, -0.25)), b.Light.With(gfx.Light{Color: gfx.Hex(0xffc088).Scale(1.5)}))
	lens := gfx.Camera{FOV: 0.8, Near: 0.5, Far: 20_000}
	b.Spawn(looking(xyz(-8, 15, b.extent.Z-8), xyz(0.12, -0.27, -1)), b.Camera.With(lens))

	grass := gfx.Materials.MustAdd(stage.Assets(), "grass", &gfx.Material{Color: gfx.Hex(0x56603a)})
	ground := transform.At(vec.Vec3{})
	ground.Scale = xyz(20_000, 1, 20_000)
	b.Spawn(ground, b.Renderable.With(visibility.Renderable{Mesh: gfx.Plane, Material: grass}))

	stone := gfx.Materials.MustAdd(stage.Assets(), "stone", &gfx.Material{Color: gfx.Hex(0x9a9084)})
	r := vec.NewRand(stage.Schedule().Seed(), 0, 0, building)
	for row := range b.abreast {
		for column := range 3 {
			if r.Float32() < b.Ruins {
				middle := xyz(float32(column-1), 0, float32(2*row+1-b.abreast)/2).Scale(plot)
				b.addRuin(middle, &r, visibility.Renderable{Mesh: gfx.Cube, Material: stone})
			}
		}
	}
}

// addRuin adds a broken wall with a tower at one end. Each block is an obstacle, which scales and turns with it.
func (b *battle) addRuin(middle vec.Vec3, r *vec.Rand, look visibility.Renderable) {
	const blocks, length = 7, 1.6
	rotation := vec.AxisAngle(xyz(0, 1, 0), r.Range(-0.9, 0.9))
	for i := range blocks {
		size := xyz(1.4, r.Range(1.5, 3.5), length)
		if i == 0 {
			size = xyz(2.8, r.Range(4.5, 8), 2.8)
		}
		at := middle.Add(rotation.Rotate(xyz(0, size.Y/2, float32(i-blocks/2)*length)))
		pose := transform.Pose{Position: at, Rotation: rotation, Scale: size}
		b.Spawn(pose, b.Renderable.With(look), b.Box.With(xyz(1, 1, 1)), b.Static.Zero())
	}
}
