package visibility

import (
	"cmp"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// addLights puts the most important first, as a frame has room for only so many: those
// with no position, and then the nearest.
func (k *culler) addLights(list *gfx.DrawList) {
	none := true
	for c := range k.lights.query.Chunks() {
		for i, light := range k.lights.column.In(c) {
			position, rotation := k.lights.at(c, i)
			if none = false; light.Kind == gfx.DirectionalLight || light.Range <= 0 || k.frustum.Sees(position, light.Range) {
				list.Lights = append(list.Lights, gfx.PlacedLight{Light: light, Position: position, Direction: rotation.Rotate(vec.Vec3{Z: -1})})
			}
		}
	}
	if none {
		addHeadlight(list)
	}
	distance := func(l *gfx.PlacedLight) float32 {
		if l.Kind == gfx.DirectionalLight {
			return -1
		}
		return l.Position.Sub(k.view.Position).LengthSquared()
	}
	if len(list.Lights) > gfx.MaxLights {
		slices.SortStableFunc(list.Lights, func(a, b gfx.PlacedLight) int { return cmp.Compare(distance(&a), distance(&b)) })
	}
}

// addHeadlight shines over the camera's left shoulder.
func addHeadlight(list *gfx.DrawList) {
	list.Lights = append(list.Lights, gfx.PlacedLight{Light: gfx.Light{Color: gfx.White.Scale(0.85)}, Direction: list.View.Rotation.Rotate(vec.Vec3{X: 0.4, Y: -0.5, Z: -1})})
}
