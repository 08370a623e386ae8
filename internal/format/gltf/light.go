package gltf

import (
	"math"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// light keeps the file's candela and lux, until exposeLights has seen them all.
func (r *reader) light(from *light) *gfx.Light {
	c := r.numbers("color", from.Color, 1, 1, 1)
	kind := slices.Index(gfx.LightKind(0).EnumNames(), from.Type)
	if kind < 0 {
		r.fail("there is no type of light %.20q", from.Type)
	}
	return &gfx.Light{
		Kind:    gfx.LightKind(kind),
		Color:   gfx.Color{R: c[0], G: c[1], B: c[2], A: 1}.Scale(valueOr(from.Intensity, 1)),
		Falloff: vec.Vec3{X: 1e-4, Z: 1},
		Range:   vec.Clamp(from.Range, 0, 1e9),
		Inner:   vec.Clamp(from.Spot.InnerConeAngle, 0, 3),
		Outer:   vec.Clamp(valueOr(from.Spot.OuterConeAngle, math.Pi/4), 0, 3),
	}
}

// exposeLights dims all of a file's lights alike, if they would wash its model out.
//
// A light of 1 shows a surface in its own colour, and glTF leaves the exposure to the viewer. No fixed one will do:
// three.js writes about 1 for a sun, Blender 683, and real daylight is 100,000 lux.
func (r *reader) exposeLights() {
	const washedOut = 8 // lux
	lux := r.model.Illuminance()
	if lux <= washedOut {
		return
	}
	_, stops := math.Frexp(float64(lux)) // Whole stops scale exactly.
	for _, n := range r.model.Nodes {
		if n.Light != nil {
			n.Light.Color = n.Light.Color.Scale(float32(math.Ldexp(1, -stops)))
		}
	}
}
