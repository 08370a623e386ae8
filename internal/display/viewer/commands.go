package viewer

import (
	"fmt"
	"image/png"
	"io"
	"os"
	"time"

	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
)

// A command has one key or two.
type command struct {
	plain    systems.Key // works unless the simulation is a game
	function systems.Key // always works
	do       func(v *Viewer)
}

var commands = []command{
	{plain: systems.KeyH, function: systems.KeyF1, do: (*Viewer).toggleHelp},
	{plain: systems.KeyO, function: systems.KeyF2, do: (*Viewer).toggleOverlay},
	{plain: systems.KeyC, function: systems.KeyF3, do: (*Viewer).nextCamera},
	{plain: systems.KeyG, function: systems.KeyF4, do: (*Viewer).toggleGuides},
	{plain: systems.KeySpace, function: systems.KeyF5, do: (*Viewer).togglePause},
	{plain: systems.KeyPeriod, function: systems.KeyF6, do: (*Viewer).stepOnce},
	{plain: systems.KeyLeftBracket, function: systems.KeyF7, do: (*Viewer).slowDown},
	{plain: systems.KeyRightBracket, function: systems.KeyF8, do: (*Viewer).speedUp},
	{plain: systems.KeyF, function: systems.KeyF9, do: (*Viewer).toggleFrozenCulling},
	{function: systems.KeyF12, do: (*Viewer).savePicture},
	{plain: systems.KeyMinus, do: func(v *Viewer) { v.report(v.Resize(0.5)) }},
	{plain: systems.KeyEqual, do: func(v *Viewer) { v.report(v.Resize(2)) }},
	{plain: systems.KeyEscape, do: func(v *Viewer) { v.Quit() }},
}

const (
	simulationHelp = "Drag orbit   Wheel zoom   WASD QE fly   C camera   Space pause   . step   [ ] speed   " +
		"- + entities   G grid   F freeze culling   O overlay   H help   F12 picture   Esc quit"
	gameHelp = "F1 help   F2 overlay   F3 camera   F4 grid   F5 pause   F6 step   F7 F8 speed   " +
		"F9 freeze culling   F12 picture"
)

// maxSpeed is the most times faster or slower than real time that the keys make the clock.
const maxSpeed = 64.0

func (v *Viewer) runCommand(key systems.Key) {
	for _, c := range commands {
		if key == c.function || key == c.plain && !v.isGame() {
			c.do(v)
		}
	}
}

func (v *Viewer) toggleHelp()    { v.helpToggled = !v.helpToggled }
func (v *Viewer) toggleOverlay() { v.overlayToggled = !v.overlayToggled }
func (v *Viewer) nextCamera()    { v.setMode((v.mode + 1) % cameraModes) }
func (v *Viewer) toggleGuides()  { v.Screen.List.Guides = !v.Screen.List.Guides }
func (v *Viewer) togglePause()   { v.Clock.SetPaused(!v.Clock.Paused()) }
func (v *Viewer) stepOnce()      { v.Clock.StepOnce() }
func (v *Viewer) slowDown()      { v.Clock.SetScale(max(v.Clock.Scale()/2, 1/maxSpeed)) }
func (v *Viewer) speedUp()       { v.Clock.SetScale(min(v.Clock.Scale()*2, maxSpeed)) }

// toggleFrozenCulling makes the present view go on culling while the camera moves, to show what that leaves out.
func (v *Viewer) toggleFrozenCulling() {
	target := &v.Screen.Target
	if target.Frustum != nil {
		target.Frustum = nil
		return
	}
	view := v.Screen.List.View
	if view.Camera.Check() != nil { // no frame has been drawn
		return
	}
	v.frozenView = view
	v.frozenFrustum = visibility.Frustum(view)
	target.Frustum = &v.frozenFrustum
}

// savePicture writes the last frame, overlay and all.
func (v *Viewer) savePicture() {
	name := freePictureName()
	v.notify("saved " + name)
	v.report(safefile.Write(name, func(w io.Writer) error { return png.Encode(w, v.Screen.Image()) }))
}

func freePictureName() string {
	for n := 1; ; n++ {
		name := fmt.Sprintf("skein-%d.png", n)
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}

func (v *Viewer) notify(text string) {
	v.notice = text
	v.noticeAt = time.Now()
}

// report shows an error, if there is one.
func (v *Viewer) report(err error) {
	if err != nil {
		v.notify(err.Error())
	}
}
