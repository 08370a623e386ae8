package flock

import (
	"image/color"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// showGrid draws the box, and the cells of the grid on three of its sides, whenever a draw
// list asks for guides.
func (f *Flock) showGrid(v *visibility.Visibility) {
	access := f.schedule.World().NewAccess()
	settings := soa.ReadSingleton(access, f.Settings)
	v.Draw("flock.guides", access, func(_ systems.Context, list *gfx.DrawList) {
		if !list.Guides {
			return
		}
		size := settings.Get().Size
		var corners [8]vec.Vec3
		for i := range corners {
			corners[i] = vec.Vec3(size).Mul(vec.Vec3{X: float32(i & 1), Y: float32(i >> 1 & 1), Z: float32(i >> 2)})
		}
		list.Box(corners, cellColor)
		for axis, side := range size.sides() {
			for wall := range f.steering.index.CellBoundaries(axis) {
				if wall > 0 && wall < side {
					at := corners[1<<axis].Scale(wall / side)
					list.Line(at, at.Add(corners[1<<((axis+1)%3)]), cellColor)
					list.Line(at, at.Add(corners[1<<((axis+2)%3)]), cellColor)
				}
			}
		}
	})
}

var cellColor = color.NRGBA{R: 20, G: 150, B: 200, A: 200}
