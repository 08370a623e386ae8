//go:build editor

package editor

import (
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/systems"
)

const family = `{"format": "skein scene", "version": 1, "modules": {"motion": {}}, "entities": [
	{"name": "doomed"},
	{"id": 7, "name": "parent", "components": {"position": [0, 0, 0], "velocity": [1, 0, 0]}},
	{"name": "child", "parent": 7, "components": {"position": [0, 1, 0], "renderable": {}}}]}`

func TestStopBringsBackTheEditsTheHistoryAndTheSelection(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "a.json", family), "a.json", nil)
	r.click("doomed")
	r.press(systems.KeyDelete) // so that the game's handles differ from the edited ones
	child := r.named("child")
	r.choose(child)
	r.idle(1)
	hash := r.doc.Schedule.Hash()

	r.click("Play")
	simtest.Equal(t, "selection in play", r.nameOf(r.selected), "child")
	simtest.Equal(t, "rows in play", len(r.hierarchy.rows), 2)
	r.click("Pause", "parent")
	r.press(systems.KeyDelete)
	r.click("Create", "Create/Cube", "Stop")

	simtest.Equal(t, "hash", r.doc.Schedule.Hash(), hash)
	simtest.Equal(t, "selection", r.selected, child)
	simtest.Equal(t, "rows", len(r.hierarchy.rows), 2)
	simtest.Equal(t, "whether there is unsaved work", r.doc.Dirty(), true)
	r.press(ctrl, systems.KeyZ)
	r.named("doomed")
	r.Logged()
}

func TestProfilerShowsThePlayAndItsDrawingAfterStop(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "a.json", family), "a.json", nil)
	r.gui.reveal = "Profiler"
	r.click("Play")
	r.blind = false
	r.idle(1)
	r.blind = true
	r.click("Stop")
	for _, name := range []string{"transform.propagate", "render.submit"} {
		if !slices.ContainsFunc(r.profile.costs(), func(c cost) bool { return c.name == name }) {
			t.Errorf("the table lacks %s: %v", name, r.profile.costs())
		}
	}
	simtest.Equal(t, "whether it has steps", r.profile.Steps > 0, true)
}

func TestPanicInPlayGoesToTheLogAndBackToEditing(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "a.json", family), "a.json", nil)
	r.click("Create", "Create/Cube")
	cube := r.selected
	for range 2 {
		r.click("Play")
		r.doc.Schedule.Run("fragile", nil, func(systems.Context) error { panic("out of luck") })
		r.idle(2)
		r.Logged("out of luck")
		simtest.Equal(t, "playing", r.doc.Playing(), false)
		simtest.Equal(t, "selection", r.selected, cube)
	}
	r.press(ctrl, systems.KeyZ)
	simtest.Equal(t, "whether the cube outlives an undo", r.doc.Has(cube), false)
}
