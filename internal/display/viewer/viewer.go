// Package viewer is the cameras, keys and live profile of a window on a simulation.
package viewer

import (
	"fmt"
	"image/png"
	"io"
	"os"
	"time"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/display/screen"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// Config is what a viewer controls.
type Config struct {
	Screen   *screen.Screen
	Schedule *systems.Schedule
	Clock    *systems.Clock
	Resize   func(factor float64) error
	Quit     func()
}

// Viewer takes a window's events, and adds to its frames.
//
// A simulation that reads input is a game. That gets the keys and the mouse, unless the
// viewer's own camera is in use, and the viewer answers only to function keys.
type Viewer struct {
	Config
	mode    mode
	camera  Camera
	down    [256]bool
	pointer vec.Vec2

	frozen   gfx.View
	frustum  spatial.Frustum
	toggled  struct{ help, overlay bool } // from what suits a game or a simulation
	overlay  overlay
	notice   string
	noticeAt time.Time
}

type mode uint8

const (
	worldCamera mode = iota
	orbiting
	flying
)

// New returns a viewer.
func New(config Config) *Viewer { return &Viewer{Config: config} }

func (v *Viewer) playing() bool { return v.Schedule.ReadsInput() && v.mode == worldCamera }

// Handle takes the events of a frame that lasts some seconds.
func (v *Viewer) Handle(events []window.Event, seconds float32) {
	for _, e := range events {
		key := systems.Key(e.Key)
		if v.playing() && (key < systems.KeyF1 || key > systems.KeyF12) {
			screen.Forward(e, v.Schedule.Device())
		}
		switch e.Kind {
		case window.Press:
			v.down[key] = true
			v.press(key)
		case window.Release:
			v.down[key] = false
		case window.Move:
			v.move(vec.Vec2{X: e.X, Y: e.Y})
		case window.Scroll:
			if v.steer(orbiting) {
				v.camera.Zoom(e.Y)
			}
		case window.LoseFocus:
			clear(v.down[:])
		case window.Close:
			v.Quit()
		default:
		}
	}
	if by := Flight(&v.down); by != (vec.Vec3{}) && v.steer(flying) {
		v.mode = flying
		v.camera.Fly(by.Scale(min(seconds, 0.25)))
	}
}

// Flight returns the velocity that the keys that are down ask for.
func Flight(down *[256]bool) vec.Vec3 {
	axis := func(less, more systems.Key) (x float32) {
		if down[less] {
			x--
		}
		if down[more] {
			x++
		}
		return x
	}
	return vec.Vec3{X: axis(systems.KeyA, systems.KeyD), Y: axis(systems.KeyQ, systems.KeyE), Z: axis(systems.KeyW, systems.KeyS)}.Scale(0.6 + 2*axis(0, systems.KeyLeftShift))
}

// steer reports whether the camera may be moved, and takes it over if need be.
func (v *Viewer) steer(first mode) bool {
	if !v.playing() && v.mode == worldCamera {
		v.setMode(first)
	}
	return v.mode != worldCamera
}

func (v *Viewer) setMode(m mode) {
	if list := &v.Screen.List; v.mode == worldCamera {
		if list.View.Camera.Check() != nil { // no frame has been drawn
			return
		}
		v.camera.Adopt(list)
		v.Schedule.Device().LoseFocus()
	}
	if v.mode, v.Screen.Target.View = m, &v.camera.View; m == worldCamera {
		v.Screen.Target.View = nil
	}
}

func (v *Viewer) move(to vec.Vec2) {
	drag, turning := to.Sub(v.pointer).Scale(1/max(1, v.Screen.List.Canvas.Size().Y)), v.down[systems.MouseLeft]
	v.pointer = to
	if !turning && !v.down[systems.MouseRight] && !v.down[systems.MouseMiddle] || !v.steer(orbiting) {
		return
	}
	switch {
	case !turning || v.camera.Flat():
		v.camera.Pan(drag)
	case v.mode == flying:
		v.camera.Look(drag)
	default:
		v.camera.Orbit(drag)
	}
}

var commands = []struct {
	plain, function systems.Key
	do              func(v *Viewer)
}{
	{systems.KeyH, systems.KeyF1, func(v *Viewer) { v.toggled.help = !v.toggled.help }},
	{systems.KeyO, systems.KeyF2, func(v *Viewer) { v.toggled.overlay = !v.toggled.overlay }},
	{systems.KeyC, systems.KeyF3, func(v *Viewer) { v.setMode((v.mode + 1) % 3) }},
	{systems.KeyG, systems.KeyF4, func(v *Viewer) { v.Screen.List.Guides = !v.Screen.List.Guides }},
	{systems.KeySpace, systems.KeyF5, func(v *Viewer) { v.Clock.SetPaused(!v.Clock.Paused()) }},
	{systems.KeyPeriod, systems.KeyF6, func(v *Viewer) { v.Clock.StepOnce() }},
	{systems.KeyLeftBracket, systems.KeyF7, func(v *Viewer) { v.Clock.SetScale(max(v.Clock.Scale()/2, 1.0/64)) }},
	{systems.KeyRightBracket, systems.KeyF8, func(v *Viewer) { v.Clock.SetScale(min(v.Clock.Scale()*2, 64)) }},
	{systems.KeyF, systems.KeyF9, (*Viewer).freeze},
	{0, systems.KeyF12, (*Viewer).save},
	{systems.KeyMinus, 0, func(v *Viewer) { v.report(v.Resize(0.5)) }},
	{systems.KeyEqual, 0, func(v *Viewer) { v.report(v.Resize(2)) }},
	{systems.KeyEscape, 0, func(v *Viewer) { v.Quit() }},
}

const (
	help     = "Drag orbit   Wheel zoom   WASD QE fly   C camera   Space pause   . step   [ ] speed   - + entities   G grid   F freeze culling   O overlay   H help   F12 picture   Esc quit"
	gameHelp = "F1 help   F2 overlay   F3 camera   F4 grid   F5 pause   F6 step   F7 F8 speed   F9 freeze culling   F12 picture"
)

func (v *Viewer) press(key systems.Key) {
	for _, c := range commands {
		if key == c.function || key == c.plain && !v.Schedule.ReadsInput() {
			c.do(v)
		}
	}
}

func (v *Viewer) freeze() {
	if target := &v.Screen.Target; target.Frustum != nil {
		target.Frustum = nil
	} else if v.frozen = v.Screen.List.View; v.frozen.Camera.Check() == nil {
		v.frustum, target.Frustum = visibility.Frustum(v.frozen), &v.frustum
	}
}

// save writes the last frame, overlay and all, under a name that is not taken.
func (v *Viewer) save() {
	var name string
	for n, taken := 1, true; taken; n++ {
		name = fmt.Sprintf("skein-%d.png", n)
		_, err := os.Lstat(name)
		taken = err == nil
	}
	v.notice, v.noticeAt = "saved "+name, time.Now()
	v.report(safefile.Write(name, func(w io.Writer) error { return png.Encode(w, v.Screen.Image()) }))
}

func (v *Viewer) report(err error) {
	if err != nil {
		v.notice, v.noticeAt = err.Error(), time.Now()
	}
}

// Decorate adds the viewer's own lines and text to the screen's list.
func (v *Viewer) Decorate() {
	list, game := &v.Screen.List, v.Schedule.ReadsInput()
	if v.camera.Aspect = list.View.Aspect; list.Guides && len(list.Lines) == 0 {
		Ground(list)
	}
	if v.Screen.Target.Frustum != nil && v.mode != worldCamera {
		Outline(list, v.frozen, v.frozen.Camera.Far, gfx.Tint(0xff3050))
	}
	if v.toggled.overlay == game {
		v.overlay.draw(v, &list.Canvas)
	}
	line, size := help, list.Canvas.Size()
	switch {
	case time.Since(v.noticeAt) < 4*time.Second:
		line = v.notice
	case v.toggled.help != game:
		return
	case game:
		line = gameHelp
	}
	list.Canvas.Rect(vec.Vec2{Y: size.Y - 24}, vec.Vec2{X: size.X, Y: 24}, panel)
	list.Canvas.Text(vec.Vec2{X: size.X / 2, Y: size.Y - 12}, line, gfx.TextStyle{Size: vec.Clamp(size.X/90, 8, 13), Color: ink, Align: vec.Vec2{X: 0.5, Y: 0.5}})
}
