package main

import (
	"errors"
	"math"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/audio"
	"github.com/skein/skein/systems/particles"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// art is the assets, which stay loaded for the whole run.
type art struct {
	models                   [kinds]asset.Ref[gfx.Mesh]
	grave, cross, tree, arch asset.Ref[gfx.Mesh]
	spirit                   asset.Ref[gfx.Material]
	spark, blast             asset.Ref[particles.Effect]
	swirls                   [2]asset.Ref[particles.Effect]
	bought, hit, boom, end   asset.Ref[audio.Sound]
}

func loadAll[T any](store *asset.Store, kind *asset.Kind[T], files map[string]*asset.Ref[T]) (failures error) {
	for name, ref := range files {
		var err error
		*ref, _, err = kind.Load(store, name)
		failures = errors.Join(failures, err)
	}
	return failures
}

func (a *art) load(store *asset.Store) error {
	scene.AddFormats(store)
	a.spirit = gfx.Materials.MustAdd(store, "spirit", &gfx.Material{Emission: gfx.White.Scale(0.14), Specular: gfx.White.Scale(0.2)})
	return errors.Join(
		loadAll(store, gfx.Meshes, map[string]*asset.Ref[gfx.Mesh]{
			"fighter.glb": &a.models[swarm], "tank.glb": &a.models[tank], "cannon.glb": &a.models[cannon],
			"grave.glb": &a.grave, "cross.glb": &a.cross, "tree.glb": &a.tree, "portal.glb": &a.arch,
		}),
		loadAll(store, particles.Effects, map[string]*asset.Ref[particles.Effect]{
			"spark.particles": &a.spark, "blast.particles": &a.blast, "blue.particles": &a.swirls[0], "red.particles": &a.swirls[1],
		}),
		loadAll(store, audio.Sounds, map[string]*asset.Ref[audio.Sound]{"buy.wav": &a.bought, "hit.wav": &a.hit, "boom.wav": &a.boom, "end.wav": &a.end}))
}

func (g *game) place(mesh asset.Ref[gfx.Mesh], material asset.Ref[gfx.Material], at vec.Vec3, yaw float32, scale vec.Vec3, others ...soa.Value) {
	pose := transform.Pose{Position: at, Rotation: vec.AxisAngle(vec.Vec3{Y: 1}, yaw), Scale: scale}
	g.Spawn(pose, append(others, g.Static.Zero(), g.Renderable.With(visibility.Renderable{Mesh: mesh, Material: material}))...)
}

// furnish makes the graveyard, its air and its camera.
func (g *game) furnish() {
	store, one, scale := g.Assets(), vec.Vec3{X: 1, Y: 1, Z: 1}, g.reach/23
	matt := gfx.Materials.MustAdd(store, "matt", &gfx.Material{})
	g.place(gfx.Plane, matt, vec.Vec3{Y: -0.06 * scale}, 0, one.Scale(400*scale), g.Tint.With(gfx.Tint(0x33463c)))
	for lane := range g.lanes {
		g.place(gfx.Plane, matt, vec.Vec3{Z: g.laneAt(lane)}, 0, vec.Vec3{X: float32(2*g.reach) - 8, Y: 1, Z: laneWidth}, g.Tint.With(gfx.Tint(0x7a7468)))
	}
	for side := range uint8(2) {
		at, glow := vec.Vec3{X: -forward(side) * (g.reach + 0.5)}, gfx.Hex(sideColors[side])
		g.place(gfx.Plane, matt, vec.Vec3{X: -forward(side) * (g.reach - 1.5), Y: -0.02}, 0, vec.Vec3{X: 7, Y: 1, Z: laneWidth - float32(2*g.laneAt(0))}, g.Tint.With(gfx.Tint(0x5c5a56)))
		g.place(g.arch, matt, at, forward(side)*(math.Pi/2-0.35), one)
		at.Y = 2.6
		g.place(gfx.Sphere, gfx.Materials.MustAdd(store, []string{"blue gate", "red gate"}[side], &gfx.Material{Color: glow.Scale(1.6), Unlit: true}),
			at, forward(side)*(math.Pi/2-0.35), vec.Vec3{X: 5.2, Y: 5.2, Z: 0.3}, g.particles.Emitter.With(particles.Emitter{Effect: g.swirls[side]}))
		g.Spawn(transform.At(at.Add(vec.Vec3{X: 3 * forward(side), Y: 1})), g.Light.With(gfx.Light{Kind: gfx.PointLight, Color: glow.Scale(45), Range: 22}))
	}
	g.scatterGraves(matt)

	moon, eye, haze := transform.At(vec.Vec3{}), transform.At(vec.Vec3{Y: 25, Z: 34}.Scale(scale)), gfx.Hex(0x46566c)
	moon.Rotation, eye.Rotation = vec.LookAlong(vec.Vec3{X: 0.4, Y: -0.8, Z: -0.5}, vec.Vec3{Y: 1}), vec.LookAlong(vec.Vec3{Y: -23, Z: -32}, vec.Vec3{Y: 1})
	g.Spawn(moon, g.Light.With(gfx.Light{Color: gfx.Hex(0xc4d4ff).Scale(0.75)}))
	g.Spawn(eye, g.Camera.With(gfx.Camera{FOV: 0.76, Near: scale, Far: 300 * scale}))
	g.Environment.Set(gfx.Environment{
		Zenith: haze, Horizon: haze, Nadir: haze, Ambient: gfx.Hex(0x56607a), Fog: haze, FogDensity: 0.0135 / scale, Bloom: 0.9, Vignette: 0.7, ToneMap: gfx.Filmic,
	})
	g.addEffects()
}

func (g *game) scatterGraves(material asset.Ref[gfx.Material]) {
	r := vec.NewRand(1, 0, 0, 0)
	for i := 0; i < 520 && g.Armies == 0; i++ {
		at := vec.Vec3{X: r.Range(-48, 48), Z: r.Range(-36, 18)}
		between, mesh, yaw := vec.Abs(vec.Abs(at.Z)-3.6) < 0.8 && vec.Abs(at.X) < g.reach-7, g.grave, r.Range(-0.35, 0.35)
		switch {
		case vec.Abs(at.Z) < 10.5 && vec.Abs(at.X) < g.reach+5 && !between:
			continue
		case i%9 == 0 && at.Z < -10:
			mesh, yaw = g.tree, 20*yaw
		case i%3 == 0:
			mesh = g.cross
		}
		g.place(mesh, material, at, yaw, vec.Vec3{X: 1, Y: 1, Z: 1}.Scale(r.Range(0.85, 1.35)))
	}
}

// addEffects shows and sounds the first few blows and fates of each step.
func (g *game) addEffects() {
	const most = 24
	access := g.Stage.World().NewAccess()
	blows, fates, cues, commands := g.blows.Inbox(access, nil), g.fates.Inbox(access, nil), g.audio.Cue.Publisher(access), access.Commands()
	g.Schedule().Run("effects", access, func(ctx systems.Context) error {
		r := ctx.Rand(soa.Entity{}, 1)
		show := func(at vec.Vec3, big bool) {
			effect, cue := g.spark, audio.Cue{Sound: g.hit.ID(), Volume: 0.25, Pitch: r.Range(0.8, 1.3), Position: at, MinDistance: 30}
			if big {
				effect, cue.Sound, cue.Volume = g.blast, g.boom.ID(), 0.8
			}
			commands.At(0).Spawn(g.Position.With(at.Add(vec.Vec3{Y: 0.6})), g.particles.Emitter.With(particles.Emitter{Effect: effect, Once: true}))
			cues.Publish(cue)
		}
		for _, b := range blows.All()[:min(most, len(blows.All()))] {
			show(b.At, b.From == cannon)
		}
		for _, f := range fates.All()[:min(most, len(fates.All()))] {
			show(f.At, f.Kind != swarm)
		}
		return nil
	})
}
