package edit_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/skein/skein/editor/internal/edit"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

const level = `{"format": "skein scene", "version": 1, "modules": {"steer": {}}, "entities": [
{"id": 1, "name": "a", "components": {"position": [1, 2, 3], "rotation": [0, 1, 0, 0], "prefab": "gate.obj", "novel": [1]}},
{"id": 2, "name": "b", "parent": 1, "components": {"position": [1, 0, 0], "pursue": {"target": 3}, "waypoint": 1}},
{"id": 3, "components": {"position": [0, 0, 9], "velocity": [1, 0, 0], "copies": {"count": 3}}}]}`

func newFolder(t *testing.T) *simtest.Folder {
	return simtest.NewFolder(t, "a.json", level, "gate.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
}

func config(f *simtest.Folder) edit.Config {
	return edit.Config{File: filepath.Join(f.Dir, "a.json"), Modules: scenario.Modules(), Log: f.Log()}
}

func open(t *testing.T, c edit.Config) *edit.Document {
	d, err := edit.Open(c)
	simtest.Must(t, err)
	return d
}

func written(t *testing.T, d *edit.Document) string {
	var text strings.Builder
	simtest.Must(t, d.Scenes.Write(&text))
	return text.String()
}

func frames(t *testing.T, d *edit.Document, n int) {
	for range n {
		simtest.Must(t, d.Frame(time.Second/60, nil))
	}
}

func change(t *testing.T, g *rapid.T, d *edit.Document) {
	entities := d.Entities()
	if len(entities) == 0 {
		d.Create("first")
		return
	}
	e, x := rapid.SampledFrom(entities).Draw(g, "entity"), rapid.Float32Range(0.5, 3).Draw(g, "x")
	s := rapid.SampledFrom(slices.DeleteFunc(d.Schedule.World().Schemas(), func(s soa.Schema) bool { return !d.Offered(s) || s.Storage() == soa.InSingleton })).Draw(g, "schema")
	rapid.SampledFrom([]func(){
		func() { d.Create("new", d.Rotation.Default()) }, func() { d.Rename(e, rapid.String().Draw(g, "name")) }, func() { d.Delete(e) }, func() { d.Duplicate(e) },
		func() { _ = d.Reparent(e, rapid.SampledFrom(append(entities, soa.Entity{})).Draw(g, "parent")) }, func() { _ = d.RemoveComponent(e, s) },
		func() {
			d.SetPose(e, transform.Pose{Position: vec.Vec3{X: x}, Rotation: vec.AxisAngle(vec.Vec3{X: 1}, x), Scale: vec.Vec3{X: x, Y: 1, Z: 1}})
		},
		func() { d.AddComponent(e, s) }, func() { simtest.Must(t, d.Use(physics.Module)) },
		func() {
			d.AddComponent(e, d.Scenes.Prefab.Schema)
			simtest.Must(t, d.SetAsset(e, d.Scenes.Prefab.Schema, d.Scenes.Prefab.Root(), "gate.obj"))
		},
		func() {
			d.TouchSingleton(d.Environment.Schema())
			d.Environment.Set(gfx.Environment{Bloom: x})
		},
		d.Commit, d.Commit, d.Undo, d.Redo,
		func() {
			before := written(t, d)
			simtest.Must(t, d.Play())
			_ = d.Frame(time.Second/30, nil) // it may well fail, which ends the play
			if played := d.Counterpart(e); d.Has(played) {
				d.Delete(played)
			}
			d.Stop()
			simtest.Equal(t, "after playing", written(t, d), before)
		},
	}).Draw(g, "edit")()
	frames(t, d, 1)
}

func TestAnyEditsUndoneSaveTheOriginalAndRedoneTheResult(t *testing.T) {
	f := newFolder(t)
	_, err := f.Import("gate.obj")
	simtest.Must(t, err)
	rapid.Check(t, func(g *rapid.T) {
		d := open(t, config(f))
		defer d.Close()
		first, entities := written(t, d), d.Schedule.World().Len()
		for range rapid.IntRange(1, 25).Draw(g, "edits") {
			change(t, g, d)
		}
		last, undone := written(t, d), 0
		for can, _ := d.CanUndo(); can; can, _ = d.CanUndo() {
			d.Undo()
			undone++
		}
		frames(t, d, 1)
		simtest.Equal(t, "all undone", written(t, d), first)
		simtest.Equal(t, "entities with a place", new(soa.Query).With(d.Position).Count(), entities)
		simtest.Equal(t, "dirty", d.Dirty(), false)
		simtest.Must(t, d.Save(d.File))
		simtest.Equal(t, "the file", f.Text("a.json"), level)
		for range undone {
			d.Redo()
		}
		simtest.Equal(t, "all redone", written(t, d), last)
	})
}

func TestOnlyPlayRunsTheSimulationAndStopRestoresItsHash(t *testing.T) {
	d := open(t, config(newFolder(t)))
	defer d.Close()
	frames(t, d, 3)
	before, mover := d.Schedule.Hash(), d.Entities()[2]
	var ends []uint64
	for range 2 {
		simtest.Equal(t, "place", simtest.Get(t, d.Position, mover), vec.Vec3{Z: 9})
		simtest.Must(t, d.Play())
		frames(t, d, 30)
		simtest.Equal(t, "whether it moved", simtest.Get(t, d.Position, d.Counterpart(mover)).X > 0.4, true)
		simtest.Equal(t, "entities, with its copies", d.Schedule.World().Len(), 6)
		ends = append(ends, d.Schedule.Hash())
		d.Stop()
		simtest.Equal(t, "hash", d.Schedule.Hash(), before)
	}
	simtest.Equal(t, "the second play", ends[1], ends[0])
}

func TestReparentingKeepsThePlaceAndADuplicateItsOwnLinks(t *testing.T) {
	d := open(t, config(newFolder(t)))
	defer d.Close()
	all, s := d.Entities(), steer.Module.Use(d.Schedule)
	twin := d.Duplicate(all[0])
	child := d.Entities()[4]
	simtest.Equal(t, "links", []soa.Entity{simtest.Get(t, d.Parent, child), simtest.Get(t, s.Waypoint, child), simtest.Get(t, s.Pursue, child).Target}, []soa.Entity{twin, twin, all[2]})
	simtest.Must(t, d.Reparent(all[1], all[2]))
	simtest.Equal(t, "place", d.World(all[1]).Origin, vec.Vec3{Y: 2, Z: 3})
	simtest.Fails(t, d.Reparent(all[2], all[1]), "its own ancestor")
}

func TestCrashIsRecoveredAndAFailedSaveLosesNothing(t *testing.T) {
	f := newFolder(t)
	d := open(t, config(f))
	d.Rename(d.Entities()[0], "Grüße")
	simtest.Fails(t, d.Save(filepath.Join(f.Dir, "nowhere", "a.json")), "nowhere")
	simtest.Must(t, d.Autosave())
	want := written(t, d)
	d.Close()
	simtest.Equal(t, "the file", f.Text("a.json"), level)

	c := config(f)
	c.Recover = true
	d = open(t, c)
	defer d.Close()
	simtest.Equal(t, "dirty", d.Dirty() && d.HasAutosave(), true)
	simtest.Must(t, d.Save(d.File))
	simtest.Equal(t, "the file", f.Text("a.json"), want)
	left, _ := os.ReadDir(f.Dir)
	simtest.Equal(t, "files", len(left), 2)
}
