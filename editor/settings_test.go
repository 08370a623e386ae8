//go:build editor

package editor

import (
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// enter types a number into a field.
func (r *rig) enter(field, number string) {
	r.hold(window.Press, ctrl)
	r.click(field)
	r.hold(window.Release, ctrl)
	r.write(number)
	r.press(systems.KeyEnter)
}

func TestModuleSettingsAreEditedUndoneCheckedAndPlayed(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t), "a.json", nil)
	saves := func(text string) {
		t.Helper()
		r.press(ctrl, systems.KeyS)
		if !strings.Contains(r.Text("a.json"), text) {
			t.Fatalf("the file lacks %s:\n%s", text, r.Text("a.json"))
		}
	}
	r.click("Add a module", "flow", "flow settings", "flow.lattice header")
	r.enter("flow.lattice.cells.x", "80")
	r.enter("flow.lattice.cells.z", "60")
	r.picture("settings")
	saves(`{"x": 80, "y": 0, "z": 60}`)

	r.enter("flow.clearance", "-1")
	r.Logged("clearance must be from 0")
	saves(`"clearance": 0`)

	r.click("Play")
	costs, _ := r.doc.Schedule.World().Schema("flow.cost")
	simtest.Equal(t, "the cells in play", costs.Root().Len(soa.Entity{}), 80*60)
	r.click("Stop")
	r.press(ctrl, systems.KeyZ)
	saves(`{"x": 80, "y": 0, "z": 0}`)
}

func TestFlowGoalsAndBareBoxesArePickedByTheirMarkers(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "a.json", `{"format": "skein scene", "version": 1, "modules": {"flow": {}},
		"entities": [
			{"name": "goal", "components": {"position": [-3, 0, 0], "flow.goal": {"radius": 2}}},
			{"name": "wall", "components": {"position": [3, 0, 0], "flow.box": [1, 2, 4]}}]}`), "a.json", nil)
	simtest.Equal(t, "on the left", r.pickAt(vec.Vec3{X: -3}), "goal")
	simtest.Equal(t, "on the right", r.pickAt(vec.Vec3{X: 3}), "wall")
	r.picture("flow")
}
