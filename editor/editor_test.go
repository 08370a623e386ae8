//go:build editor

package editor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

const ctrl = systems.KeyLeftControl

// buildLevel makes a floor, a gate, and a ball that falls, and saves them.
func buildLevel(r *rig) {
	t, d := r.t, r.doc
	r.click("Add a module", "physics", "Snap", "Create", "Create/Plane", "Scale (3)")
	r.drag(r.at("handle m"), r.at("handle m").Add(vec.Vec2{X: 360}))
	simtest.Equal(t, "scale of the floor", d.Local(r.selected).Scale, vec.Vec3{X: 5, Y: 5, Z: 5})

	r.drag(r.at("gate.obj"), r.at("viewport").Add(vec.Vec2{X: -150}))
	r.click("Rotate (2)")
	r.drag(r.at("handle y"), r.at("handle y").Add(vec.Vec2{X: 40, Y: -5}))
	if turn := d.Local(r.named("gate")).Rotation; turn.X != 0 || vec.Abs(turn.Y) < 0.1 {
		t.Errorf("the gate has the rotation %v", turn)
	}

	r.click("Create", "Create/Sphere", "Move (1)")
	r.drag(r.at("handle y"), r.at("handle y").Add(vec.Vec2{Y: -120}))
	simtest.Equal(t, "place of the ball", d.Local(r.selected).Position, vec.Vec3{Y: 2.5})
	for _, component := range []string{"body", "velocity"} {
		r.click("Add a component")
		r.write(component[:3])
		r.click(component)
	}
	r.press(ctrl, systems.KeyS)
	r.picture("built")

	saved, err := skein.FromFile(d.File, scenario.Modules()...) // as skein run does
	simtest.Must(t, err)
	stage, err := saved.Start(skein.New(skein.Config{Log: r.Log().Handler()}), skein.Options{})
	simtest.Must(t, err)
	simtest.Must(t, stage.Run(t.Context(), skein.Loop{Steps: 60}))
	height := simtest.Get(t, transform.MotionOf(stage.World()).Position, stage.Movers()[0]).Y
	simtest.Equal(t, "entities, and the ball's height after a second", fmt.Sprintf("%d %.1f", stage.World().Len(), height), "4 -2.4")
	simtest.Must(t, stage.Stop())
	r.Logged()
}

func TestLevelIsBuiltSavedAndRun(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "gate.obj", triangle), "new.json", nil)
	buildLevel(r)

	ball := r.named("Sphere")
	r.click("Play")
	r.idle(5)
	r.click("Pause")
	steps := r.doc.Schedule.Steps()
	r.click("Step")
	simtest.Equal(t, "steps", r.doc.Schedule.Steps(), steps+1)
	simtest.Equal(t, "whether the ball fell", r.doc.Local(r.named("Sphere")).Position.Y < 2, true)
	r.click("Stop")
	for range 3 { // two components, and the whole drag
		r.press(ctrl, systems.KeyZ)
	}
	simtest.Equal(t, "place after undoing", r.doc.Local(ball).Position, vec.Vec3{})
	r.press(ctrl, systems.KeyY)
	simtest.Equal(t, "place after redoing", r.doc.Local(ball).Position, vec.Vec3{Y: 2.5})

	for name, inside := range map[string]vec.Vec3{"gate": {Y: 0.5}, "Plane": {X: 0.3, Z: 0.3}, "(none)": {Y: 50}} {
		var e soa.Entity
		if name != "(none)" {
			e = r.named(name)
		} else {
			inside = vec.Vec3{X: 6, Y: 3}
		}
		at, _ := r.viewport.project(r.doc.World(e).Point(inside))
		r.click("Scene")
		r.moveTo(at)
		r.press(systems.MouseLeft)
		simtest.Equal(t, "what was picked", r.nameOf(r.selected), name)
	}
}

func TestNamesStayAsTypedAndDraggingReparents(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t), "new.json", nil)
	for _, name := range []string{"100%d", "a##b", "Grüße"} {
		r.click("Create", "Create/Cube")
		r.drag(r.at("position.x"), r.at("position.x").Add(vec.Vec2{X: float32(20 * len(name))}))
		r.press(systems.KeyF2)
		r.write(name)
		r.press(systems.KeyEnter)
	}
	child := r.named("a##b")
	before := r.doc.World(child).Origin
	r.drag(r.at("a##b"), r.at("100%d"))
	simtest.Equal(t, "parent", r.nameOf(simtest.Get(t, r.doc.Parent, child)), "100%d")
	simtest.Equal(t, "whether it stayed", before.X > 0.5 && r.doc.World(child).Origin.Sub(before).Length() < 1e-5, true)
	r.picture("names")

	r.click("100%d")
	r.press(ctrl, systems.KeyD)
	r.click("Grüße")
	r.press(systems.KeyDelete)
	r.click("search entities")
	r.write("A#")
	simtest.Equal(t, "entities and rows", []int{len(r.doc.Entities()), len(r.hierarchy.rows)}, []int{4, 2})
}

func TestInspectorFollowsTheSchema(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "gate.obj", triangle, "a.json", `{"format": "skein scene", "version": 1, "modules": {"gadgets": {}}, "entities": [
		{"name": "it", "components": {"gadget": {"serial": 5}, "renderable": {}}}, {"name": "boss"}]}`), "a.json", nil)
	r.click("it", "gadget.on", "gadget.label")
	r.write("%s##")
	r.press(systems.KeyEnter)
	for _, name := range []string{"gadget.share", "gadget.serial", "gadget.count"} {
		r.drag(r.at(name), r.at(name).Add(vec.Vec2{X: 3000}))
	}
	r.drag(r.at("boss"), r.at("gadget.owner"))
	r.drag(r.at("gate.obj"), r.at("renderable.mesh"))
	_, shown := r.gui.marks["gadget.secret"]
	simtest.Equal(t, "whether a hidden field shows", shown, false)
	simtest.Equal(t, "the gadget", simtest.Get(t, gadgets.Use(r.doc.Schedule), r.selected), gadget{Share: 1, Serial: 5, Count: 255, Label: "%s##", On: true, Owner: r.named("boss")})
	mesh := r.meshesOf(r.selected)[0]
	simtest.Equal(t, "the mesh, and its .meta", []bool{len(mesh.Indices) == 3, r.Text("gate.obj.meta") != ""}, []bool{true, true})

	r.drag(r.at("gate.obj"), r.at("gadget.owner"))
	r.moveTo(r.gui.marks["gadget header"][1].Sub(vec.Vec2{X: 12, Y: 10}))
	r.press(systems.MouseLeft)
	simtest.Equal(t, "whether it was removed", gadgets.Use(r.doc.Schedule).Has(r.selected), false)
	r.Logged()
}

func TestUnsavedWorkIsAskedAboutAndRecovered(t *testing.T) {
	f := simtest.NewFolder(t)
	t.Run("before the crash", func(t *testing.T) {
		r := newRig(t, f, "a.json", nil)
		r.click("Create", "Create/Lamp")
		r.press(ctrl, systems.KeyN)
		r.click("Cancel")
		r.send(window.Event{Kind: window.Close})
		r.press(systems.KeyEscape)
		simtest.Equal(t, "quit, and entities", fmt.Sprint(r.quit, len(r.doc.Entities())), "false 1")
		r.idle(int(autosaveEvery.Seconds()) * 20)
	})
	r := newRig(t, f, "a.json", nil)
	r.click("Recover")
	r.named("Lamp")
	simtest.Must(t, os.Mkdir(r.doc.File, 0o700))
	r.press(ctrl, systems.KeyS)
	simtest.Equal(t, "whether it says why", strings.Contains(r.dialog.failure, "folder"), true)
	r.write(filepath.Join(f.Dir, "b.json"))
	r.press(systems.KeyEnter)
	r.press(ctrl, systems.KeyQ)
	simtest.Equal(t, "quit, saved, and an autosave left", fmt.Sprint(r.quit, strings.Contains(f.Text("b.json"), "Lamp"), r.doc.HasAutosave()), "true true false")
}

func TestDogfightLevelIsChangedInOneLine(t *testing.T) {
	f := simtest.NewFolder(t)
	simtest.Must(t, os.CopyFS(f.Dir, os.DirFS("../examples/dogfight/assets")))
	r, before := newRig(t, f, "level.json", nil), strings.Split(f.Text("level.json"), "\n")
	r.click("Enemy 1")
	r.press(systems.KeyF)
	r.drag(r.at("handle y"), r.at("handle y").Add(vec.Vec2{Y: -50}))
	r.press(ctrl, systems.KeyS)
	r.gui.reveal = "Profiler"
	r.idle(2)
	r.picture("dogfight")
	var changed []string
	for _, line := range strings.Split(f.Text("level.json"), "\n") {
		if !strings.Contains(strings.ReplaceAll(strings.Join(before, "\n"), " ", ""), strings.TrimSuffix(strings.ReplaceAll(line, " ", ""), ",")) {
			changed = append(changed, line)
		}
	}
	if len(changed) != 1 || !strings.Contains(changed[0], `"position": [-25, 6`) {
		t.Errorf("these lines changed: %q", changed)
	}
	t.Chdir(f.Dir)
	r.click("Save a capture", "Save")
	simtest.Equal(t, "whether there is a capture", f.Text("level.capture") != "", true)
}

func TestHundredThousandEntitiesDrawOnlyTheRowsInView(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "a.json", `{"format": "skein scene", "version": 1, "entities": [`+
		strings.Repeat(`{"name": "rock", "components": {"position": [0, 0, 0]}}, `, 100_000)+`{"name": "needle"}]}`), "a.json", nil)
	simtest.Equal(t, "rows", len(r.hierarchy.rows), 100_001)
	simtest.Equal(t, "whether a frame makes few objects", testing.AllocsPerRun(3, func() { r.idle(1) }) < 10_000, true)
	r.click("search entities")
	r.write("ne")
	r.click("needle")
	simtest.Equal(t, "selection", r.nameOf(r.selected), "needle")
}
