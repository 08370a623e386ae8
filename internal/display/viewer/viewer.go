// Package viewer is the cameras, keys and live profile of a window on a simulation.
//
// A [Viewer] has two turns in each frame:
//
//	window events ─▶ Handle ─▶ steps, and the frame phase ─▶ Decorate ─▶ draw
//	                   ├─ a game's input                       ├─ guides   (guides.go)
//	                   ├─ the camera    (camera.go)            ├─ profile  (overlay.go)
//	                   └─ commands      (commands.go)          └─ a line of help
package viewer

import (
	"time"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/display/screen"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// Config is what a viewer controls.
type Config struct {
	Screen   *screen.Screen
	Schedule *systems.Schedule
	Clock    *systems.Clock
	Resize   func(factor float64) error // multiplies the number of entities
	Quit     func()
}

// Viewer takes a window's events, and adds to its frames.
//
// A simulation that reads input is a game. That gets the keys and the mouse, unless the
// viewer's own camera is in use, and the viewer answers only to function keys.
type Viewer struct {
	Config
	mode    cameraMode
	camera  Camera    // in use unless the mode is worldCamera
	down    [256]bool // by systems.Key
	pointer vec.Vec2  // where it last was, in units of the canvas

	frozenView    gfx.View        // what culls while culling is frozen
	frozenFrustum spatial.Frustum // of that view; the screen's target then points here

	// The help and the overlay start out shown for a simulation, and hidden for a game.
	helpToggled, overlayToggled bool
	overlay                     overlay

	notice   string // takes the place of the help for a while
	noticeAt time.Time
}

type cameraMode uint8

const (
	worldCamera cameraMode = iota
	orbiting
	flying
	cameraModes // how many there are
)

var cameraNames = [cameraModes]string{worldCamera: "scene", orbiting: "orbit", flying: "free"}

const noticeLasts = 4 * time.Second

// New returns a viewer.
func New(config Config) *Viewer { return &Viewer{Config: config} }

func (v *Viewer) isGame() bool { return v.Schedule.ReadsInput() }

func (v *Viewer) gameHasInput() bool { return v.isGame() && v.mode == worldCamera }

// Handle takes the events of a frame that lasts some seconds.
func (v *Viewer) Handle(events []window.Event, seconds float32) {
	for _, e := range events {
		v.handle(e)
	}
	velocity := Flight(&v.down)
	if velocity == (vec.Vec3{}) {
		return
	}
	v.takeCamera(flying)
	if v.mode != worldCamera {
		v.mode = flying
		v.camera.Fly(velocity.Scale(min(seconds, 0.25))) // a stall must not throw the camera far
	}
}

func (v *Viewer) handle(e window.Event) {
	key := systems.Key(e.Key)
	isFunctionKey := key >= systems.KeyF1 && key <= systems.KeyF12
	if v.gameHasInput() && !isFunctionKey {
		screen.Forward(e, v.Schedule.Device())
	}
	switch e.Kind {
	case window.Press:
		v.down[key] = true
		if shortcut := Shortcut(e); shortcut != 0 && !Flies(key) {
			v.runCommand(shortcut)
		}
	case window.Release:
		v.down[key] = false
	case window.Move:
		v.movePointer(vec.Vec2{X: e.X, Y: e.Y})
	case window.Scroll:
		v.takeCamera(orbiting)
		if v.mode != worldCamera {
			v.camera.Zoom(e.Y)
		}
	case window.LoseFocus:
		clear(v.down[:])
	case window.Close:
		v.Quit()
	default:
	}
}

// takeCamera leaves the world's camera for a mode of the viewer's own, unless a game is using the input.
func (v *Viewer) takeCamera(mode cameraMode) {
	if v.mode == worldCamera && !v.isGame() {
		v.setMode(mode)
	}
}

func (v *Viewer) setMode(mode cameraMode) {
	if v.mode == worldCamera {
		if v.Screen.List.View.Camera.Check() != nil { // no frame has been drawn, so there is no view to start from
			return
		}
		v.camera.Adopt(&v.Screen.List)
		v.Schedule.Device().LoseFocus() // a game would not see its held keys come up
	}
	v.mode = mode
	if mode == worldCamera {
		v.Screen.Target.View = nil
	} else {
		v.Screen.Target.View = &v.camera.View
	}
}

// movePointer turns the camera in a drag with the left button, and pans it in one with another.
func (v *Viewer) movePointer(to vec.Vec2) {
	drag := to.Sub(v.pointer).Scale(1 / max(1, v.Screen.List.Canvas.Size().Y))
	v.pointer = to
	turning := v.down[systems.MouseLeft]
	if !turning && !v.down[systems.MouseRight] && !v.down[systems.MouseMiddle] {
		return
	}
	v.takeCamera(orbiting)
	switch {
	case v.mode == worldCamera:
	case !turning || v.camera.Flat():
		v.camera.Pan(drag)
	case v.mode == flying:
		v.camera.Look(drag)
	default:
		v.camera.Orbit(drag)
	}
}

// Decorate adds the viewer's own lines and text to the screen's list.
func (v *Viewer) Decorate() {
	list := &v.Screen.List
	v.camera.Aspect = list.View.Aspect
	if list.Guides && len(list.Lines) == 0 { // the world has drawn no guides of its own
		Ground(list)
	}
	if v.Screen.Target.Frustum != nil && v.mode != worldCamera {
		outline(list, v.frozenView, gfx.Tint(0xff3050))
	}
	if v.shows(v.overlayToggled) {
		v.overlay.draw(v, &list.Canvas)
	}
	switch {
	case time.Since(v.noticeAt) < noticeLasts:
		drawFooter(&list.Canvas, v.notice)
	case !v.shows(v.helpToggled):
	case v.isGame():
		drawFooter(&list.Canvas, gameHelp)
	default:
		drawFooter(&list.Canvas, simulationHelp)
	}
}

// shows reports whether the help or the overlay is on, given whether it has been toggled.
func (v *Viewer) shows(toggled bool) bool {
	if v.isGame() {
		return toggled
	}
	return !toggled
}

func drawFooter(canvas *gfx.Canvas, text string) {
	const height = 24
	size := canvas.Size()
	canvas.Rect(vec.Vec2{Y: size.Y - height}, vec.Vec2{X: size.X, Y: height}, panelColor)
	style := gfx.TextStyle{Size: vec.Clamp(size.X/90, 8, 13), Color: textColor, Align: vec.Vec2{X: 0.5, Y: 0.5}}
	canvas.Text(vec.Vec2{X: size.X / 2, Y: size.Y - height/2}, text, style)
}
