//go:build editor

package editor

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/flow"
	"github.com/skein/skein/vec"
)

// showFlowMarkers draws the goals and boxes of flows, which have no look of their own, and returns any that the
// pointer is on.
func (e *editor) showFlowMarkers() (pointed soa.Entity) {
	d, v := e.doc, &e.viewport
	flows, ok := flow.Module.Installed(d.Schedule)
	if !ok {
		return pointed
	}
	marked := new(soa.Query).With(d.Position).WithAny(flows.Goal, flows.Box)
	for _, entity := range marked.AppendEntities(nil) {
		m := d.World(entity)
		at, ahead := v.project(m.Origin)
		if !ahead {
			continue
		}
		if goal, ok := flows.Goal.Get(entity); ok {
			v.drawRing(m.Origin, goal.Radius)
		}
		if size, ok := flows.Box.Get(entity); ok && entity == e.selected {
			v.drawBox(m, size)
		}
		if d.Renderable.Has(entity) || d.Model.Has(entity) || d.Scenes.Prefab.Has(entity) {
			continue // it can be picked by its look
		}
		imgui.WindowDrawList().AddCircleFilledV(point(at), 7, green, 4)
		if at.Sub(place(imgui.MousePos())).Length() < markerReach {
			pointed = entity
		}
	}
	return pointed
}

func (v *viewport) drawLine(from, to vec.Vec3) {
	start, startAhead := v.project(from)
	end, endAhead := v.project(to)
	if startAhead && endAhead {
		imgui.WindowDrawList().AddLineV(point(start), point(end), green, 1.5)
	}
}

// drawRing draws a level circle.
func (v *viewport) drawRing(center vec.Vec3, radius float32) {
	const sides = 32
	corner := func(i int) vec.Vec3 {
		turn := vec.AxisAngle(vec.Vec3{Y: 1}, 2*math.Pi*float32(i)/sides)
		return center.Add(turn.Rotate(vec.Vec3{X: radius}))
	}
	for i := range sides {
		v.drawLine(corner(i), corner(i+1))
	}
}

// drawBox draws the edges of a box around the origin of a matrix.
func (v *viewport) drawBox(m vec.Affine, size vec.Vec3) {
	corner := func(i int) vec.Vec3 { // bits 0, 1 and 2 give its side along each axis
		side := vec.Vec3{X: float32(i&1) - 0.5, Y: float32(i>>1&1) - 0.5, Z: float32(i>>2) - 0.5}
		return m.Point(side.Mul(size))
	}
	for i := range 8 {
		for _, axis := range []int{1, 2, 4} {
			if i&axis == 0 {
				v.drawLine(corner(i), corner(i|axis))
			}
		}
	}
}
