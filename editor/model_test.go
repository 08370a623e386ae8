//go:build editor

package editor

import (
	"reflect"
	"strings"
	"testing"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/vec"
)

func level(entities string) string {
	return `{"format": "skein scene", "version": 1, "entities": [` + entities + `]}`
}

// pickAt clicks on a point of the world, and returns the name of what that selects.
func (r *rig) pickAt(p vec.Vec3) string {
	r.selected = soa.Entity{} // a gizmo could be in the way
	at, _ := r.viewport.project(p)
	r.moveTo(at)
	r.press(systems.MouseLeft)
	return r.nameOf(r.selected)
}

func (r *rig) lookAlong(forward vec.Vec3) {
	r.viewport.camera.Rotation = vec.LookAlong(forward, vec.Vec3{Y: 1})
	r.viewport.camera.Focus(vec.Vec3{}, 14)
	r.idle(2)
}

func TestModelsArePickedWhereTheyAreDrawn(t *testing.T) {
	// The flag stands across its own X axis, off to one side.
	const flag = "v 2 0 0\nv 4 0 0\nv 3 2 0\nf 1 2 3\n"
	for facing, drawnAt := range map[string]vec.Vec3{"-z": {X: -3}, "+z": {X: 3}, "+x": {Z: 3}, "-x": {Z: -3}} {
		t.Run(facing, func(t *testing.T) {
			r := newRig(t, simtest.NewFolder(t, "flag.obj", flag,
				"flag.model", `{"version": 1, "facing": "`+facing+`", "parts": [{"model": "flag.obj"}]}`,
				"a.json", level(`{"name": "flag", "components":
					{"position": [0, 0, 0], "visibility.heading": [0, 0, 1], "visibility.model": "flag.model"}}`),
			), "a.json", nil)
			r.lookAlong(vec.Vec3{X: 1, Z: -1})
			r.picture("flag" + facing)
			simtest.Equal(t, "on it", r.pickAt(drawnAt.Add(vec.Vec3{Y: 0.7})), "flag")
			simtest.Equal(t, "beside it", r.pickAt(drawnAt.Scale(1.25).Add(vec.Vec3{Y: 1.5})), "(none)")
		})
	}
}

// addLift adds a model whose clip "Up" holds its triangle 3 above where it rests.
func addLift(t *testing.T, store *asset.Store) {
	raised := gfx.Track{Times: []float32{0}, Positions: []vec.Vec3{{Y: 3}}}
	skeleton, err := gfx.NewSkeleton([]gfx.Joint{{}}, gfx.Clip{Name: "Up", Tracks: []gfx.Track{raised}})
	simtest.Must(t, err)
	mesh := gfx.Meshes.MustAdd(store, "lift", &gfx.Mesh{
		Vertices:   []gfx.Vertex{{Position: vec.Vec3{X: -1}}, {Position: vec.Vec3{X: 1}}, {Position: vec.Vec3{Y: 2}}},
		Indices:    []uint32{0, 1, 2},
		Skeleton:   skeleton,
		Influences: make([]gfx.Influence, 3),
	})
	gfx.Models.MustAdd(store, "lift", &gfx.Model{Parts: []gfx.Part{{Mesh: mesh}}})
}

func TestClipIsChosenFromTheModelsOwnAndItsPoseIsPicked(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t), "a.json", nil)
	store := r.doc.Schedule.Assets()
	addLift(t, store)
	r.choose(r.doc.Create("it", r.doc.Position.Zero()))
	r.lookAlong(vec.Vec3{Z: -1})
	for _, typed := range []string{"visibility.mo", "animation"} {
		r.click("Add a component")
		r.write(typed)
		r.press(systems.KeyEnter)
	}
	r.click("visibility.model", "lift", "animation.clip.clip", "Up")
	clip := simtest.Get(t, animation.Of(r.doc.Schedule.World()).Playback, r.selected).Clip
	simtest.Equal(t, "the clip", store.Label(reflect.TypeOf(clip), clip.ID()), "Up")
	simtest.Equal(t, "where it rests", r.pickAt(vec.Vec3{Y: 1}), "(none)")
	simtest.Equal(t, "where it is posed", r.pickAt(vec.Vec3{Y: 4}), "it")
	r.Logged()
}

func TestEnterChoosesOnlyAClearMatch(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t), "a.json", nil)
	r.click("Create", "Create/Empty", "Add a component")
	r.write("bounds")
	r.press(systems.KeyEnter)
	simtest.Equal(t, "after two matches", r.doc.Radius.Has(r.selected) || r.doc.Center.Has(r.selected), false)
	r.write(" radius")
	r.press(systems.KeyEnter)
	simtest.Equal(t, "after one", r.doc.Radius.Has(r.selected), true)

	r.click("Add a component")
	r.press(systems.KeyEscape)
	_, open := r.gui.marks["search choices"]
	simtest.Equal(t, "whether the list is open after Esc", open, false)
}

func TestModelFileIsDraggedIntoTheView(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "box.model", `{"version": 1, "parts": [{"mesh": "cube"}]}`), "a.json", nil)
	r.drag(r.at("box.model"), r.at("viewport"))
	simtest.Equal(t, "what is drawn", r.doc.Visible(), []soa.Entity{r.named("box")})
	r.Logged()
}

func TestLevelCannotBePutInsideItself(t *testing.T) {
	f := simtest.NewFolder(t, "a.json", level(""), "rock.json", level(""),
		"world.json", level(`{"components": {"prefab": "a.json"}}`))
	r := newRig(t, f, "a.json", nil)
	for _, file := range []string{"a.json", "world.json"} {
		r.gui.reveal = "Assets"
		r.idle(2)
		r.drag(r.at(file), r.at("viewport"))
		r.Logged("cannot place " + file + ", as that would put a.json inside itself")
	}
	simtest.Equal(t, "entities, and changes", []any{r.doc.Schedule.World().Len(), r.doc.Dirty()}, []any{0, false})

	_, err := r.doc.Place("rock.json", vec.Vec3{})
	simtest.Must(t, err)
	simtest.Fails(t, r.doc.Save(strings.Replace(r.doc.File, "a.json", "rock.json", 1)), `the entity "rock" holds`)
}

func TestLevelThatIsInsideItselfOpensPlaysAndIsMended(t *testing.T) {
	f := simtest.NewFolder(t, "a.json", level(`{"name": "Loop", "components": {"prefab": "a.json"}}`))
	r := newRig(t, f, "a.json", nil)
	r.click("Play")
	simtest.Equal(t, "entities in play", r.doc.Schedule.World().Len(), 1)
	r.click("Stop", "Loop")
	r.Logged(`"Loop" would put`, `"Loop" would put`)
	r.press(systems.KeyDelete)
	r.press(ctrl, systems.KeyS)
	simtest.Equal(t, "whether it is still there", strings.Contains(f.Text("a.json"), "prefab"), false)
}
