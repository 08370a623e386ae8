//go:build editor && gl

package editor

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/desktop"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/systems"
)

func TestLevelIsBuiltWithRealDrags(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "gate.obj", triangle), "new.json", &window.Config{Title: "under-test", Width: 1280, Height: 720})
	desktop.Xdotool(t, "search --name under-test windowmove 0 0 windowfocus --sync")
	r.blind = true // Mesa would take a second for each frame
	r.send = func(events ...window.Event) {
		for _, e := range events {
			way, name := map[window.Kind]string{window.Press: "down", window.Release: "up"}[e.Kind], map[systems.Key]string{ctrl: "ctrl", systems.KeyS: "s"}[systems.Key(e.Key)]
			switch {
			case e.Kind == window.Move:
				desktop.Xdotool(t, fmt.Sprintf("mousemove %.0f %.0f", e.X, e.Y))
			case e.Kind == window.Type:
				desktop.Xdotool(t, "type", string(e.Char))
			case name == "":
				desktop.Xdotool(t, "mouse"+way, "1")
			default:
				desktop.Xdotool(t, "key"+way, name)
			}
		}
		r.idle(4)
	}
	buildLevel(r)
	r.blind = false
	r.idle(1)
}

func TestShortcutsFollowTheKeyboardLayout(t *testing.T) {
	setLayout := func(name string) { simtest.Must(t, exec.Command("setxkbmap", name).Run()) }
	defer setLayout("us")
	r := newRig(t, simtest.NewFolder(t), "new.json", &window.Config{Title: "under-test", Width: 1280, Height: 720})
	desktop.Xdotool(t, "search --name under-test windowmove 0 0 windowfocus --sync")
	r.blind = true

	// These are X's codes for the keys that a US keyboard has Q, W, Y, Z and / on.
	const q, w, y, z, slash = "24", "25", "29", "52", "61"
	withControl := func(code string, entities int) {
		desktop.Xdotool(t, "keydown 37 key", code, "keyup 37")
		done := func() bool { return len(r.doc.Entities()) == entities }
		simtest.Until(t, fmt.Sprint("Ctrl and the key ", code), func() { r.idle(1) }, done)
		r.idle(8)
	}
	r.doc.Create("it")
	for _, c := range []struct{ layout, undo, redo string }{
		{"us", z, y}, {"de", y, z}, {"ru", z, y}, {"dvorak", slash, "28"}, {"fr", w, y},
	} {
		setLayout(c.layout)
		withControl(c.undo, 0)
		withControl(c.redo, 1)
	}
	desktop.Xdotool(t, "keydown 37 key", q, "keyup 37") // A, in French
	withControl(w, 0)
	simtest.Equal(t, "whether it quits", r.quit || r.dialog.active(), false)
}

func TestOpensAndClosesThirtyTimesAndLeaksNothing(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	f := simtest.NewFolder(t, "gate.obj", triangle, "a.json", `{"format": "skein scene", "version": 1, "entities": [{"components": {"prefab": "gate.obj"}}]}`)
	config := Config{File: filepath.Join(f.Dir, "a.json"), Log: f.Log().Handler()}
	for range 29 {
		e, err := start(config, &window.Config{Width: 160, Height: 120})
		simtest.Must(t, err)
		for range 3 {
			size, scale := e.window.Size()
			simtest.Must(t, e.frame(e.window.Poll(), 1, size, scale))
		}
		simtest.Must(t, e.close()) // the renderer counts what it has not freed
	}
	ended, end := context.WithCancel(t.Context())
	end()
	simtest.Fails(t, Run(ended, config), "canceled")
	f.Logged()
}
