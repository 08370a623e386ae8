//go:build editor

package editor

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// A command is in a menu, and may have a shortcut.
type command struct {
	name, keys string
	chord      imgui.Key
	enabled    bool
	do         func()
}

type menu struct {
	name     string
	commands []command
}

func (e *editor) menus() []menu {
	const ctrl, shift = imgui.ModCtrl, imgui.ModShift
	d, chosen, editing := e.doc, e.doc.Has(e.selected), !e.doc.Playing()
	undo, redo := d.CanUndo()
	shape := func(name string, mesh visibility.Renderable) command {
		return e.creator(name, vec.IdentityQuat(), d.Renderable.With(mesh))
	}
	down := vec.LookAlong(vec.Vec3{X: -0.4, Y: -1, Z: -0.6}, vec.Vec3{Y: 1})
	return []menu{
		{"File", []command{
			{"New", "Ctrl+N", ctrl | imgui.KeyN, true, func() { e.unlessUnsaved(func() { e.report(e.open(e.options(""))) }) }},
			{"Open...", "Ctrl+O", ctrl | imgui.KeyO, true, func() { e.unlessUnsaved(e.askOpen) }},
			{"Save", "Ctrl+S", ctrl | imgui.KeyS, editing, func() { e.save(func() {}) }},
			{"Save as...", "Ctrl+Shift+S", ctrl | shift | imgui.KeyS, editing, func() { e.askSave(func() {}) }},
			{"Pack...", "", 0, editing, e.askPack},
			{"Quit", "Ctrl+Q", ctrl | imgui.KeyQ, true, func() { e.unlessUnsaved(func() { e.quit = true }) }},
		}},
		{"Edit", []command{
			{"Undo", "Ctrl+Z", ctrl | imgui.KeyZ, undo, d.Undo},
			{"Redo", "Ctrl+Y", ctrl | imgui.KeyY, redo, d.Redo},
			{"", "", ctrl | shift | imgui.KeyZ, redo, d.Redo},
			{"Rename", "F2", imgui.KeyF2, chosen, func() { e.inspector.renaming = true }},
			{"Duplicate", "Ctrl+D", ctrl | imgui.KeyD, chosen, func() { e.choose(d.Duplicate(e.selected)) }},
			{"Delete", "Delete", imgui.KeyDelete, chosen, func() { d.Delete(e.selected) }},
			{"Focus", "F", imgui.KeyF, chosen && !e.viewport.showsGame(e), e.focus},
			{"", "", imgui.KeyF5, true, e.togglePlay},
			{"", "", imgui.KeyF6, !editing, d.Clock.StepOnce},
		}},
		{"Create", []command{
			e.creator("Empty", vec.IdentityQuat()),
			shape("Cube", visibility.Renderable{Mesh: gfx.Cube}), shape("Sphere", visibility.Renderable{Mesh: gfx.Sphere}), shape("Plane", visibility.Renderable{Mesh: gfx.Plane}),
			e.creator("Sun", down, d.Light.Default()),
			e.creator("Lamp", down, d.Light.With(gfx.Light{Kind: gfx.PointLight, Color: gfx.White.Scale(8), Inner: 0.4, Outer: 0.6})),
			{"Camera", "", 0, true, func() {
				view := e.viewport.camera.View
				e.choose(d.Create("Camera", d.Position.With(view.Position), d.Rotation.With(view.Rotation), d.Camera.Default()))
			}},
		}},
	}
}

// creator makes an entity in the middle of the view.
func (e *editor) creator(name string, rotation vec.Quat, values ...soa.Value) command {
	return command{name, "", 0, true, func() {
		d, pose := e.doc, transform.At(e.viewport.groundAt(vec.Vec2{X: 0.5, Y: 0.5}))
		e.choose(d.Create(name, append(values, d.Position.With(pose.Position), d.Rotation.With(rotation), d.Scale.With(pose.Scale))...))
	}}
}

func (e *editor) choose(entity soa.Entity) { e.selected, e.hierarchy.reveal = entity, true }

func (e *editor) togglePlay() {
	if e.doc.Playing() {
		e.doc.Stop()
	} else {
		e.report(e.doc.Play())
	}
}

func (e *editor) layOut(seconds float32) {
	menus := e.menus()
	if imgui.BeginMainMenuBar() {
		for _, m := range menus {
			e.showMenu(m)
		}
		e.showToolbar()
		imgui.EndMainMenuBar()
	}
	for _, m := range menus {
		for _, c := range m.commands {
			if c.enabled && c.chord != 0 && !e.gui.io.WantTextInput() && !e.dialog.active() && imgui.IsKeyChordPressed(imgui.KeyChord(c.chord)) {
				e.later = append(e.later, c.do)
			}
		}
	}
	e.showViewport(e.dock(), seconds)
	for _, panel := range []struct {
		name string
		show func()
	}{{"Hierarchy", e.showHierarchy}, {"Inspector", e.showInspector}, {"Assets", e.showAssets}, {"Profiler", e.showProfiler}, {"Log", e.lines.show}} {
		if e.gui.reveal == panel.name && imgui.FrameCount() > 2 { // at first, the newest tab takes the front
			e.gui.reveal = ""
			imgui.SetNextWindowFocus()
		}
		if imgui.BeginV(panel.name, nil, imgui.WindowFlagsNoFocusOnAppearing) {
			panel.show()
		}
		imgui.End()
	}
	e.showDialog()
	e.showCargo()
}

func (e *editor) showMenu(m menu) {
	open := imgui.BeginMenu(m.name)
	if !open {
		e.gui.mark(m.name)
		return
	}
	defer imgui.EndMenu()
	for _, c := range m.commands {
		if c.name == "" {
			continue
		}
		if imgui.MenuItemBoolV(c.name, c.keys, false, c.enabled) {
			e.later = append(e.later, c.do)
		}
		e.gui.mark(m.name + "/" + c.name)
	}
}

func (e *editor) showToolbar() {
	d := e.doc
	toggle := func(name string, on, enabled bool, do func()) {
		if imgui.MenuItemBoolV(name, "", on, enabled) {
			e.later = append(e.later, do)
		}
		e.gui.mark(name)
	}
	imgui.Separator()
	for i, name := range []string{"Move (1)", "Rotate (2)", "Scale (3)"} {
		toggle(name, e.viewport.gizmo.tool == tool(i), true, func() { e.viewport.gizmo.tool = tool(i) })
	}
	toggle("Snap", e.viewport.gizmo.snap, true, func() { e.viewport.gizmo.snap = !e.viewport.gizmo.snap })
	imgui.Separator()
	toggle("Play", d.Playing() && !d.Clock.Paused(), true, func() { e.report(d.Play()) })
	toggle("Pause", d.Playing() && d.Clock.Paused(), d.Playing(), func() { d.Clock.SetPaused(!d.Clock.Paused()) })
	toggle("Step", false, d.Playing(), d.Clock.StepOnce)
	toggle("Stop", false, d.Playing(), d.Stop)
	imgui.Separator()
	title := d.Title()
	if d.Dirty() {
		title += " *"
	}
	if d.Playing() {
		title += "   (playing: changes are lost at Stop)"
	}
	imgui.TextUnformatted(title)
}

// dock returns the place that the panels leave free in the middle.
func (e *editor) dock() *imgui.DockNode {
	id := imgui.DockSpaceOverViewportV(0, imgui.MainViewport(), imgui.DockNodeFlagsPassthruCentralNode|imgui.DockNodeFlagsNoDockingOverCentralNode, new(imgui.WindowClass))
	if rest := id; !e.gui.laidOut {
		split := func(side imgui.Dir, share float32, panels ...string) {
			var part imgui.ID
			imgui.InternalDockBuilderSplitNode(rest, side, share, &part, &rest)
			for _, name := range panels {
				imgui.InternalDockBuilderDockWindow(name, part)
			}
		}
		split(imgui.DirRight, 0.26, "Inspector")
		split(imgui.DirDown, 0.28, "Assets", "Profiler", "Log")
		split(imgui.DirLeft, 0.23, "Hierarchy")
		imgui.InternalDockBuilderFinish(id)
		e.gui.laidOut, e.gui.reveal = true, "Assets"
	}
	return imgui.InternalDockBuilderGetCentralNode(id)
}
