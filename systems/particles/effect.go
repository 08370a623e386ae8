package particles

import (
	"cmp"
	"errors"
	"image/color"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// Effects is the kind of asset that an [Effect] is. A missing one emits nothing.
var Effects = asset.NewKind(asset.KindConfig[Effect]{Name: "effect", Prepare: (*Effect).prepare, Builtin: builtinEffects})

func builtinEffects() map[string]*Effect { return map[string]*Effect{"": {}, "missing": {}} }

// Effect describes particles. Zero fields mean defaults.
type Effect struct {
	Burst uint32  `soa:"range=0..1e7"` // at the start
	Rate  float32 `soa:"range=0..1e9"` // in each second after that

	// Each particle draws its own from between the two.
	Life  [2]float32 `soa:"range=0..1e6"` // in seconds; the default is 1
	Speed [2]float32 `soa:"range=0..1e9"`

	Direction vec.Vec3 // in the emitter's space; the default is all ways
	Spread    float32  `soa:"range=0..3.1416"` // the most that a particle strays from that, in radians
	Radius    float32  `soa:"range=0..1e9"`    // of the ball that they start in
	Gravity   float32  // along -Y, so smoke has a negative one
	Drag      float32  `soa:"range=0..1e6"` // in a second, speed falls by about this share

	// These go from the first to the second as a particle ages.
	Size  [2]float32     // the default is 0.1
	Color [2]color.NRGBA // the default is white

	Glow     float32                 `soa:"range=0..1e4"` // if above 0, the default material adds so much light
	Mesh     asset.Ref[gfx.Mesh]     // the default is a quad
	Material asset.Ref[gfx.Material] // the default is a soft dot that faces the camera
}

func (e *Effect) prepare() error {
	e.Life, e.Size, e.Mesh = cmp.Or(e.Life, [2]float32{1, 1}), cmp.Or(e.Size, [2]float32{0.1, 0.1}), cmp.Or(e.Mesh, gfx.Quad)
	e.Color = cmp.Or(e.Color, [2]color.NRGBA{gfx.Tint(0xffffff), gfx.Tint(0xffffff)})
	if usable := e.Life[0] >= 1e-3 && e.Life[1] >= e.Life[0] && e.Speed[1] >= e.Speed[0] && e.Speed[1] <= 1e9 && e.Rate >= 0 && e.Rate <= 1e9; !usable {
		return errors.New("its life and speed must each be the least and then the most, with life at least 0.001, and its rate must be from 0 to 1e9")
	}
	return nil
}

// heading returns a direction, uniform over the cap of a sphere.
func (e *Effect) heading(r *vec.Rand, cosSpread float32) vec.Vec3 {
	if e.Direction == (vec.Vec3{}) {
		return r.UnitVec3()
	}
	along, around := r.Range(cosSpread, 1), r.UnitVec2()
	around = around.Scale(vec.Sqrt(1 - float32(along*along)))
	return vec.Vec3{X: around.X, Y: around.Y, Z: -along}
}
