package main

import (
	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/audio"
	"github.com/skein/skein/systems/particles"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/systems/ui"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// A plane is what the level says of one, and what has become of it.
type plane struct {
	Player  bool
	Speed   float32 `soa:"range=0..500"`
	Agility float32 `soa:"range=0..10"` // in radians a second
	Armour  int32   `soa:"range=0..1000"`

	Damage       int32    `soa:"hidden"`
	Bank, Reload float32  `soa:"hidden"`
	Down         bool     `soa:"hidden"`
	Home, Facing vec.Vec3 `soa:"hidden"` // where each round starts
}

// controls are set by the keys, or by the script.
type controls struct {
	Turn, Climb float32 `soa:"range=-1..1"` // to the right, and up
	Fire        bool
}

// kit is the assets that the rules use. The level names them.
type kit struct {
	Tracer             asset.Ref[gfx.Material]
	Spark, Fire, Smoke asset.Ref[particles.Effect]
	Shot, Crash        asset.Ref[audio.Sound]
}

type round struct {
	Page           uint32  `soa:"hidden"`
	Score, Enemies int32   `soa:"hidden"`
	Health         float32 `soa:"hidden"`
}

type game struct {
	*visibility.Visibility
	schedule  *systems.Schedule
	transient soa.Value
	physics   *physics.Physics
	particles *particles.Particles
	audio     *audio.Audio
	ui        *ui.UI
	quit      func()

	plane    soa.Component[plane, []plane]
	controls soa.Component[controls, []controls]
	fuse     soa.Component[float32, []float32] // the seconds that a shot has left
	kit      soa.Singleton[kit]
	round    soa.Singleton[round]
}

var rules = systems.NewModule("dogfight", struct{}{}, func(s *systems.Schedule, _ struct{}) (*game, error) {
	w := s.World()
	g := &game{
		Visibility: visibility.Module.Use(s), schedule: s, transient: scene.Module.Use(s).Transient.Zero(), quit: func() {},
		physics: physics.Module.Use(s), particles: particles.Module.Use(s), audio: audio.Module.Use(s), ui: ui.Module.Use(s),
		plane: soa.Whole[plane](w, "plane"), controls: soa.Whole[controls](w, "controls"), fuse: soa.Whole[float32](w, "fuse", soa.Hidden),
		kit: soa.NewSingleton(w, "kit", kit{}), round: soa.NewSingleton(w, "round", round{}, soa.Hidden),
	}
	g.addFlying()
	g.addReferee()
	g.addChaseCamera()
	g.addHUD()
	return g, nil
})

var up, ahead = vec.Vec3{Y: 1}, vec.Vec3{Z: -1}
