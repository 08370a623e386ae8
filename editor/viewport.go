//go:build editor

package editor

import (
	"cmp"
	"image"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/display/screen"
	"github.com/skein/skein/internal/display/viewer"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// The viewport is a clear panel over the part of the window where the world is drawn.
type viewport struct {
	plot
	camera  viewer.Camera
	aimed   bool
	hovered bool
	gizmo   gizmo
}

// showsGame reports whether the scene has the camera and the input. A pause gives them back.
func (*viewport) showsGame(e *editor) bool { return e.doc.Playing() && !e.doc.Clock.Paused() }

func (v *viewport) pixels(scale float32) image.Rectangle {
	lo, hi := v.corner.Scale(scale), v.corner.Add(v.size).Scale(scale)
	return image.Rect(int(lo.X), int(lo.Y), int(hi.X), int(hi.Y))
}

// aim starts from the scene's own view, or if that is empty from above the origin.
func (v *viewport) aim(list *gfx.DrawList) {
	v.camera.Adopt(list)
	v.camera.Camera, v.camera.Up, v.aimed = gfx.Camera{FOV: 0.9}, vec.Vec3{Y: 1}, true
	pivot := v.camera.Position.Add(v.camera.Rotation.Rotate(vec.Vec3{Z: -v.camera.Distance}))
	if len(list.Runs) == 0 {
		pivot, v.camera.Distance, v.camera.Rotation = vec.Vec3{}, 12, vec.LookAlong(vec.Vec3{X: -0.45, Y: -0.55, Z: -1}, v.camera.Up)
	}
	v.camera.Focus(pivot, v.camera.Distance)
}

func (v *viewport) feed(e *editor, event window.Event) {
	pointing := event.Kind == window.Scroll || systems.Key(event.Key) >= systems.MouseLeft
	if event.Kind == window.Move {
		event.X, event.Y = event.X-v.corner.X, event.Y-v.corner.Y
	}
	if taken := e.gui.io.WantTextInput() || pointing && !v.hovered; v.showsGame(e) && (!taken || event.Kind == window.Release) {
		screen.Forward(event, e.doc.Schedule.Device())
	}
}

// pointer returns where the mouse is, from 0, 0 to 1, 1.
func (v *viewport) pointer() vec.Vec2 {
	return place(imgui.MousePos()).Sub(v.corner).Mul(vec.Vec2{X: 1 / v.size.X, Y: 1 / v.size.Y})
}

// project returns where a point of the world is in the window, unless it is behind the camera.
func (v *viewport) project(p vec.Vec3) (vec.Vec2, bool) {
	at, distance := v.camera.Project(p)
	return v.corner.Add(at.Mul(v.size)), distance > v.camera.Camera.Near
}

type ray struct{ from, way vec.Vec3 }

func (v *viewport) ray(at vec.Vec2) ray {
	return ray{v.camera.Position, v.camera.Unproject(at, v.camera.Distance).Sub(v.camera.Position).Normalize()}
}

// meet returns where the ray crosses a plane.
func (r ray) meet(on, normal vec.Vec3) (vec.Vec3, bool) {
	along := on.Sub(r.from).Dot(normal) / r.way.Dot(normal)
	return r.from.Add(r.way.Scale(along)), along > 0 && along < 1e9
}

// groundAt returns the ground that is seen at a place, or if that is far off a point in the air.
func (v *viewport) groundAt(at vec.Vec2) vec.Vec3 {
	p, ok := v.ray(at).meet(vec.Vec3{}, vec.Vec3{Y: 1})
	if p.Y = 0; !ok || p.Sub(v.camera.Position).Length() > 4*v.camera.Distance {
		p = v.camera.Unproject(at, v.camera.Distance)
	}
	return vec.Vec3{X: snapped(p.X, 0.125), Y: snapped(p.Y, 0.125), Z: snapped(p.Z, 0.125)}
}

func (e *editor) showViewport(node *imgui.DockNode, seconds float32) {
	v := &e.viewport
	v.corner, v.size = place(node.Pos()), vec.Vec2{X: max(node.Size().X, 16), Y: max(node.Size().Y, 16)}
	v.camera.Aspect = v.size.X / v.size.Y
	imgui.SetNextWindowPos(point(v.corner.Add(vec.Vec2{X: 2, Y: 2}))) // clear of the docks' splitters
	imgui.SetNextWindowSize(point(v.size.Sub(vec.Vec2{X: 4, Y: 4})))
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{})
	imgui.BeginV("Viewport", nil, imgui.WindowFlagsNoDecoration|imgui.WindowFlagsNoBackground|imgui.WindowFlagsNoDocking|imgui.WindowFlagsNoMove|imgui.WindowFlagsNoScrollWithMouse|imgui.WindowFlagsNoFocusOnAppearing)
	imgui.PopStyleVar()
	defer imgui.End()
	clicked := imgui.InvisibleButtonV("view", point(v.size), imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonRight|imgui.ButtonFlagsMouseButtonMiddle)
	e.gui.mark("viewport")
	if v.hovered = imgui.IsItemHovered(); v.showsGame(e) || !v.aimed {
		return
	}
	if c := e.dropped(); c != nil && c.path != "" {
		e.place(c.path)
	}
	held := v.gizmo.axis != 0
	e.steerCamera(seconds)
	marker := cmp.Or(e.showMarkers(), e.showFlowMarkers())
	if e.showGizmo(); clicked && !held && imgui.IsMouseReleased(0) && e.gui.io.MouseDragMaxDistanceSqr()[0] < 16 {
		e.choose(e.pick(marker))
	}
}

// place puts a model or a scene where it was dropped.
func (e *editor) place(file string) {
	entity, err := e.doc.Place(file, e.viewport.groundAt(e.viewport.pointer()))
	if err != nil {
		e.report(err)
		return
	}
	e.choose(entity)
}

func (e *editor) steerCamera(seconds float32) {
	v, io := &e.viewport, e.gui.io
	if drag := place(io.MouseDelta()).Scale(1 / v.size.Y); imgui.IsItemActive() && v.gizmo.axis == 0 {
		switch {
		case imgui.IsMouseDown(imgui.MouseButtonRight):
			v.camera.Look(drag)
		case imgui.IsMouseDown(imgui.MouseButtonMiddle):
			v.camera.Pan(drag)
		case imgui.IsMouseDraggingV(0, 4):
			v.camera.Orbit(drag)
		}
	}
	if io.WantTextInput() || io.KeyCtrl() || !v.hovered && !imgui.IsItemActive() {
		return
	}
	if v.camera.Fly(viewer.Flight(&e.gui.down).Scale(min(seconds, 0.25))); io.MouseWheel() != 0 {
		v.camera.Zoom(io.MouseWheel())
	}
	for i := range imgui.Key(3) {
		if imgui.IsKeyPressedBool(imgui.Key1+i) && v.gizmo.axis == 0 {
			v.gizmo.tool = tool(i)
		}
	}
}

// markerReach is how near to a marker a click must be, in units of the panels.
const markerReach = 11

// showMarkers draws the lights and cameras, and returns any that the pointer is on.
func (e *editor) showMarkers() (pointed soa.Entity) {
	v, list := &e.viewport, imgui.WindowDrawList()
	for _, s := range []soa.Schema{e.doc.Light.Schema, e.doc.Camera.Schema} {
		for _, entity := range new(soa.Query).With(s, e.doc.Position).AppendEntities(nil) {
			m := e.doc.World(entity)
			at, ahead := v.project(m.Origin)
			if !ahead {
				continue
			}
			tip, _ := v.project(m.Origin.Sub(m.Z.Normalize().Scale(m.Origin.Sub(v.camera.Position).Length() / 14)))
			if box := (vec.Vec2{X: 9, Y: 6}); s == e.doc.Camera.Schema {
				list.AddRectFilled(point(at.Sub(box)), point(at.Add(box)), ink)
				list.AddLineV(point(at), point(tip), ink, 2)
			} else if light, _ := e.doc.Light.Get(entity); light.Kind != gfx.PointLight {
				list.AddLineV(point(at), point(tip), amber, 2)
			}
			if s == e.doc.Light.Schema {
				list.AddCircleFilled(point(at), 5, amber)
				list.AddCircleV(point(at), 9, amber, 0, 1.5)
			}
			if at.Sub(place(imgui.MousePos())).Length() < markerReach {
				pointed = entity
			}
		}
	}
	return pointed
}
