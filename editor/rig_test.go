//go:build editor

package editor

import (
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// A rig is an editor with no window, whose input is injected.
type rig struct {
	*editor
	*simtest.Folder
	t    *testing.T
	send func(events ...window.Event)
}

type gadget struct {
	Share  float32 `soa:"range=0..1"`
	Serial int32   `soa:"readonly"`
	Secret int32   `soa:"hidden"`
	Count  uint8
	Label  string
	On     bool
	Owner  soa.Entity
}

var gadgets = systems.NewModule("gadgets", struct{}{}, func(s *systems.Schedule, _ struct{}) (soa.Component[gadget, []gadget], error) {
	soa.List[soa.Entity](s.World(), "friends")
	soa.List[gadget](s.World(), "spares")
	return soa.Whole[gadget](s.World(), "gadget"), nil
})

const triangle = "v -1 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n"

func newRig(t *testing.T, f *simtest.Folder, file string, shape *window.Config) *rig {
	e, err := start(Config{File: filepath.Join(f.Dir, file), Modules: append(scenario.Modules(), gadgets), Log: f.Log().Handler()}, shape)
	simtest.Must(t, err)
	t.Cleanup(func() { simtest.Must(t, e.close()) })
	r := &rig{editor: e, Folder: f, t: t}
	e.blind, e.gui.marks = shape == nil, map[string][2]vec.Vec2{}
	r.send = func(events ...window.Event) {
		simtest.Must(t, e.frame(events, time.Second/20, image.Pt(1280, 720), 1))
		r.idle(2)
	}
	r.idle(4)
	return r
}

func (r *rig) idle(frames int) {
	for range frames {
		var events []window.Event
		if r.window != nil {
			events = r.window.Poll()
		}
		simtest.Must(r.t, r.frame(events, time.Second/20, image.Pt(1280, 720), 1))
	}
}

func (r *rig) at(name string) vec.Vec2 {
	r.t.Helper()
	box, ok := r.gui.marks[name]
	if !ok {
		r.picture("failure")
		r.t.Fatalf("there is no %q on the screen", name)
	}
	return box[0].Lerp(box[1], 0.5)
}

func (r *rig) moveTo(p vec.Vec2) { r.send(window.Event{Kind: window.Move, X: p.X, Y: p.Y}) }

func (r *rig) hold(kind window.Kind, keys ...systems.Key) {
	for _, key := range keys {
		r.send(window.Event{Kind: kind, Key: uint8(key)})
	}
}

func (r *rig) press(keys ...systems.Key) {
	r.hold(window.Press, keys...)
	r.hold(window.Release, keys...)
}

func (r *rig) click(names ...string) {
	r.t.Helper()
	for _, name := range names {
		r.moveTo(r.at(name))
		r.press(systems.MouseLeft)
	}
}

func (r *rig) drag(from, to vec.Vec2) {
	r.moveTo(from)
	r.hold(window.Press, systems.MouseLeft)
	r.moveTo(from.Lerp(to, 0.5))
	r.moveTo(to)
	r.hold(window.Release, systems.MouseLeft)
}

func (r *rig) write(text string) {
	for _, char := range text {
		r.send(window.Event{Kind: window.Type, Char: char})
	}
}

func (r *rig) named(name string) soa.Entity {
	r.t.Helper()
	for _, e := range r.doc.Entities() {
		if r.nameOf(e) == name {
			return e
		}
	}
	r.t.Fatalf("no entity is named %q", name)
	return soa.Entity{}
}

// picture saves the window in the folder that SKEIN_PICTURES names, if it does.
func (r *rig) picture(name string) {
	if dir, blind := os.Getenv("SKEIN_PICTURES"), r.blind; dir != "" {
		r.blind = false
		r.idle(1)
		r.blind = blind
		file, err := os.Create(filepath.Join(dir, name+".png"))
		simtest.Must(r.t, err)
		simtest.Must(r.t, png.Encode(file, r.screen.Image()))
		simtest.Must(r.t, file.Close())
	}
}
