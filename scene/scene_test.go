package scene_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

type unit struct {
	MaxHP  int16
	Serial uint64
	Share  float32 `soa:"range=0..1"`
	Exact  float64
	Blend  gfx.Blend
	Motto  string
	Awake  bool
	Foes   [2]soa.Entity
	Skin   asset.Ref[gfx.Texture]
	Paint  gfx.Color
	hidden int8
	Cache  []int `soa:"unsaved"`
}

type rig struct {
	*scene.Manager
	*simtest.Folder
	*visibility.Visibility
	t        testing.TB
	schedule *systems.Schedule
	world    *soa.World
	unit     soa.Component[unit, []unit]
}

func newRig(t testing.TB, f *simtest.Folder) *rig {
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{Assets: f.Store})
	r := &rig{scene.Module.Use(s), f, visibility.Module.Use(s), t, s, s.World(), soa.Whole[unit](s.World(), "unit")}
	r.Offer(flock.Module)
	return r
}

func wrap(entities string) string {
	return "{\"format\": \"skein scene\", \"version\": 1,\n\"entities\": [\n" + entities + "\n]}"
}

func (r *rig) try(text string) (*scene.Instance, error) {
	s, err := scene.Parse("a.json", []byte(text))
	if err != nil {
		return nil, err
	}
	return r.Load(s)
}

func (r *rig) load(text string) []soa.Entity {
	r.t.Helper()
	in, err := r.try(text)
	simtest.Must(r.t, err)
	return in.Entities
}

func (r *rig) saved() string {
	r.t.Helper()
	var text strings.Builder
	simtest.Must(r.t, r.Manager.Write(&text))
	return text.String()
}

func TestAnyValuesSurviveAndASecondSaveIsIdentical(t *testing.T) {
	folder := simtest.NewFolder(t)
	rapid.Check(t, func(g *rapid.T) {
		a, b := newRig(t, folder), newRig(t, folder)
		ids := rapid.SliceOfNDistinct(rapid.Uint64Min(1), 1, 5, rapid.ID).Draw(g, "ids")
		entities, want := a.world.SpawnBatch(len(ids), a.unit.Zero(), a.Name.Zero(), a.ID.Zero()), map[uint64]string{}
		float := rapid.OneOf(rapid.Float32(), rapid.SampledFrom([]float32{float32(math.NaN()), float32(math.Inf(-1)), float32(math.Copysign(0, -1)), math.MaxFloat32}))
		describe := func(r *rig, e soa.Entity) string {
			u, _ := r.unit.Get(e)
			name, _ := r.Name.Get(e)
			foe, _ := r.ID.Get(u.Foes[1])
			u.Foes[1] = soa.Entity{}
			return fmt.Sprintf("%#v %q %d", u, name, foe)
		}
		for i, e := range entities {
			a.ID.Set(e, ids[i])
			a.Name.Set(e, rapid.String().Draw(g, "name"))
			a.unit.Set(e, unit{
				MaxHP: rapid.Int16().Draw(g, ""), Serial: rapid.Uint64().Draw(g, ""), Share: rapid.Float32Range(0, 1).Draw(g, ""), Exact: rapid.Float64().Draw(g, ""),
				Blend: gfx.Blend(rapid.IntRange(0, 3).Draw(g, "")), Motto: rapid.String().Draw(g, ""), Awake: rapid.Bool().Draw(g, ""), hidden: rapid.Int8().Draw(g, ""),
				Foes: [2]soa.Entity{1: rapid.SampledFrom(entities).Draw(g, "")}, Skin: gfx.Dot, Paint: gfx.Color{R: float.Draw(g, ""), A: float.Draw(g, "")},
			})
		}
		for i, e := range entities {
			want[ids[i]] = describe(a, e)
		}
		hash, text := a.world.Hash(), a.saved()
		simtest.Equal(t, "hash after saving", a.world.Hash(), hash)
		for _, e := range b.load(text) {
			simtest.Equal(t, "entity", describe(b, e), want[simtest.Get(t, b.ID, e)])
		}
		simtest.Equal(t, "second save", b.saved(), text)
	})
}

func TestVersion1FilesLoadWhole(t *testing.T) {
	r := newRig(t, simtest.Reopen(t, "testdata/v1"))
	simtest.Must(t, r.Follow("level.json", nil))
	r.Logged(`no module "weather"`, `no singleton "wind"`, `no component "glow"`)
	want := strings.Replace(r.Text("level.json"), `"noise": 0`, `"noise": 0, "neighbours": 0`, 1) // a later setting
	simtest.Equal(t, "saved again", r.saved(), want)
	simtest.Equal(t, "entities, with the prefab's", r.world.Len(), 4)
	simtest.Must(t, r.Expand(1))
	simtest.Equal(t, "boids", flock.Module.Use(r.schedule).Len(), 50)
	simtest.Equal(t, "saved with copies", r.saved(), want)
	paint, _, err := gfx.Materials.Load(r.Store, "paint.material")
	simtest.Must(t, err)
	simtest.Equal(t, "material", gfx.Materials.Get(r.Store, paint).Color, gfx.Hex(0x336699))
}

func TestFaultsGiveFileLineAndPathAndChangeNothing(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "bad.png", "no image"))
	r.load(wrap(`{"name": "old"}`))
	hash := r.world.Hash()
	with := func(components string) string { return wrap("{},\n{\"components\": {" + components + "}}") }
	const at = "a.json:4: entities[1].components."
	for text, want := range map[string]string{
		with(`"position": [1, 2]`):                             at + "position: it needs 3 values, and has 2",
		with(`"position": [1, 2, 3, 4]`):                       at + "position: it needs 3 values, and has 4",
		with(`"position": [1, null, 3]`):                       at + "position[1]: there is null where a number should be",
		with(`"position": [1, "2", 3]`):                        at + `position[1]: there is the string "2"`,
		with(`"position": [1, 1e39, 3]`):                       at + "position[1]: 1e39 is too large",
		with(`"position": [1, 02, 3]`):                         at + "position[1]: there is 02 where",
		with(`"unit": {"awake": true, "awake": true}`):         at + `unit.awake: the key "awake" comes twice`,
		with(`"unit": {"max_hpp": 1}`):                         at + `unit.max_hpp: there is no field "max_hpp"; choose from max_hp, serial`,
		with(`"unit": {"max_hp": 40000}`):                      at + "unit.max_hp: unit.MaxHP cannot hold 40000",
		with(`"unit": {"max_hp": 1.5}`):                        at + "unit.max_hp: 1.5 is not a whole number",
		with(`"unit": {"share": 2}`):                           at + "unit.share: unit.Share cannot be 2",
		with(`"unit": {"blend": "foggy"}`):                     "choose one of opaque, masked",
		with(`"unit": {"foes": [null, "9"]}`):                  at + "unit.foes[1]: no entity in the file has the id 9",
		with(`"unit": {"skin": "../a.png"}`):                   "outside the asset root",
		with(`"unit": {"skin": "bad.png"}`):                    "bad.png: it is not a PNG or a JPEG",
		with(`"prefab": "bad.png"`):                            "bad.png is a texture, and a scene is wanted",
		with(`"matrix": {}`):                                   `"matrix" cannot be among the components`,
		with(`"unit": {},`):                                    "JSON allows no comma before '}'",
		with("") + "\nx":                                       "a.json:6: there is x where the end of the file should be",
		with("")[:58]:                                          "the file ends where",
		with(`"deep": ` + strings.Repeat("[", 300)):            "nests more than 200 deep",
		wrap(`{"id": 1}, {"id": "1"}`):                         "entities[0] has the id 1 too",
		wrap(`{"parent": 7}`):                                  "entities[0].parent: no entity in the file has the id 7",
		wrap(`{"id": 1, "parent": 2}, {"id": 2, "parent": 1}`): "its own ancestor",
		`{"novel": 1, "version": 2}`:                           "format version 2, and this program reads up to 1",
		`{"name": "package"}`:                                  "it is no scene",
		strings.Replace(wrap(""), "entities", "entites", 1):    `a.json:2: entites: there is no field "entites"`,
		strings.Replace(wrap(""), `"entities"`, `"modules": {"flock": {"radius": -1}}, "entities"`, 1): "a.json:2: modules.flock: radius is -1",
	} {
		_, err := r.try(text)
		simtest.Fails(t, err, want)
		simtest.Equal(t, "hash", r.world.Hash(), hash)
	}
}

func TestFilesLoadAsPeopleSaveThem(t *testing.T) {
	text := wrap(`{"name": "Gr\u00fc\u00dfe", "components": {"position": [1E-3, -0.0, 2.50], "unit": {"max_hp": 1e2, "paint": "#ff8000"}}}`)
	wide := []byte{0xff, 0xfe}
	for _, c := range []byte(text) {
		wide = append(wide, c, 0)
	}
	for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), string(wide)} {
		r := newRig(t, simtest.NewFolder(t))
		e := r.load(text)[0]
		u := simtest.Get(t, r.unit, e)
		simtest.Equal(t, "values", fmt.Sprint(simtest.Get(t, r.Name, e), simtest.Get(t, r.Position, e), u.MaxHP, u.Paint), fmt.Sprint("Grüße{0.001 -0 2.5} 100 ", gfx.Hex(0xff8000)))
	}
}

func TestImportTellsASceneInUTF16FromOtherJSON(t *testing.T) {
	wide := func(ascii string) string { return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00" }
	r := newRig(t, simtest.NewFolder(t, "level.json", wide(wrap("")), "other.json", wide("{}")))
	imported, err := r.Import()
	simtest.Must(t, err)
	simtest.Equal(t, "files with a new .meta", imported, []string{"level.json"})
}

func TestBadReloadKeepsTheWorldAndTheMendedFileLoads(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "a.json", wrap(`{}`)))
	loads := 0
	r.Loaded.Listen("count", func(*scene.Instance) error {
		loads++
		return nil
	})
	simtest.Must(t, r.Follow("a.json", nil))
	for _, bad := range []string{"{", wrap(`{"components": {"position": 1}}`)} {
		r.Put("a.json", bad)
		r.Refresh()
		r.Logged("; keeping the")
		simtest.Equal(t, "entities", r.world.Len(), 1)
	}
	r.Put("a.json", wrap(`{}, {}, {}`))
	r.Refresh()
	simtest.Equal(t, "entities and loads", []int{r.world.Len(), loads}, []int{3, 2})
}

const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

func TestModelCanMoveAndAMissingOneKeepsItsReference(t *testing.T) {
	source, f := simtest.NewFolder(t, "gate.obj", triangle), simtest.NewFolder(t)
	simtest.Must(t, scene.Import(filepath.Join(source.Dir, "gate.obj"), filepath.Join(f.Dir, "a.json"), scene.ImportOptions{}))
	simtest.Equal(t, "files beside the source", len(source.Files()), 1)
	mesh := func(r *rig) *gfx.Mesh {
		return gfx.Meshes.Get(r.Store, simtest.Get(t, r.Renderable, r.load(f.Text("a.json"))[0]).Mesh)
	}
	f.Move("gate assets/gate.obj", "deep/er/door.obj")
	r := newRig(t, simtest.Reopen(t, f.Dir))
	simtest.Equal(t, "indices", len(mesh(r).Indices), 3)
	r.Logged()

	r = newRig(t, simtest.NewFolder(t))
	simtest.Equal(t, "indices of the placeholder", len(mesh(r).Indices), 36)
	r.Logged("is missing, so a placeholder")
	simtest.Equal(t, "saved without the model", r.saved(), f.Text("a.json"))
}

func TestPrefabsAddingAndUnloading(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "gate.obj", triangle,
		"pair.json", wrap(`{"id": 1, "components": {"position": [1, 0, 0], "unit": {"foes": [2, 1]}}},
			{"id": 2, "parent": 1, "components": {"prefab": "gate.obj"}}`)))
	text := wrap(`{"id": 1, "components": {"position": [0, 5, 0], "prefab": "pair.json"}}`)
	first := r.load(text)[0]
	parsed, _ := scene.Parse("b.json", []byte(text))
	second, err := r.Add(parsed)
	simtest.Must(t, err)
	simtest.Equal(t, "entities", r.world.Len(), 8)
	simtest.Equal(t, "saved", strings.Count(r.saved(), `"id"`), 2)
	for _, e := range new(soa.Query).With(r.unit).AppendEntities(nil) {
		foes := simtest.Get(t, r.unit, e).Foes
		simtest.Equal(t, "links", []soa.Entity{simtest.Get(t, r.Parent, foes[0]), foes[1]}, []soa.Entity{e, e})
		simtest.Equal(t, "place", r.World(foes[0]).Origin, vec.Vec3{X: 1, Y: 5})
	}
	r.world.Despawn(first)
	pool := jobs.NewPool(jobs.Config{Workers: 1})
	defer pool.Close()
	pool.Do(func(w *jobs.Worker) { simtest.Must(t, r.schedule.Step(w)) })
	simtest.Equal(t, "entities once a holder has gone", r.world.Len(), 4)
	r.Unload(second)
	simtest.Equal(t, "entities", r.world.Len(), 0)
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t, "a.json", "old"))
	r.world.Spawn(r.Name.With("Bob"), r.unit.With(unit{Share: 7}))
	simtest.Fails(t, r.Save(filepath.Join(r.Dir, "a.json")), `cannot save the unit of entity 1 ("Bob"): the field "Share" is 7, outside its range`)
	simtest.Equal(t, "file", r.Text("a.json"), "old")
}

func FuzzScene(f *testing.F) {
	f.Add(simtest.Reopen(f, "testdata/v1").Text("level.json"))
	f.Add(wrap(`{"id": 1, "components": {"unit": {"foes": [1, null], "paint": "#102030", "exact": "NaN"}}}`))
	folder := simtest.NewFolder(f)
	f.Fuzz(func(t *testing.T, text string) {
		a, b := newRig(t, simtest.Reopen(t, folder.Dir)), newRig(t, simtest.Reopen(t, folder.Dir))
		if _, err := a.try(text); err == nil {
			b.load(a.saved())
			simtest.Equal(t, "second save", b.saved(), a.saved())
		}
	})
}

func BenchmarkFile(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		r, random := newRig(b, simtest.NewFolder(b)), vec.NewRand(1, 0, 0, 0)
		var parent soa.Entity
		for i := range n {
			pose := transform.Pose{Position: random.UnitVec3(), Rotation: vec.AxisAngle(random.UnitVec3(), 1), Scale: random.UnitVec3()}
			if e := r.Spawn(pose, r.Name.With(fmt.Sprint("rock ", i)), r.Renderable.With(visibility.Renderable{Mesh: gfx.Cube})); i%10 == 0 {
				parent = e
			} else {
				r.Parent.Add(e, parent)
			}
		}
		b.Run(fmt.Sprint("save/", n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				simtest.Must(b, r.Manager.Write(io.Discard))
			}
		})
		var text bytes.Buffer
		simtest.Must(b, r.Manager.Write(&text))
		b.Run(fmt.Sprint("load/", n), func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				s, err := scene.Parse("a.json", text.Bytes())
				simtest.Must(b, err)
				_, err = newRig(b, r.Folder).Load(s)
				simtest.Must(b, err)
			}
		})
	}
}

func Example() {
	type Health struct{ Points, MaxPoints int32 }
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	health := soa.Whole[Health](schedule.World(), "health") // that is all that it needs

	level, err := scene.Parse("level.json", []byte(`{"format": "skein scene", "version": 1, "entities": [
		{"name": "Troll", "components": {"health": {"points": 30, "max_points": 50}}}
	]}`))
	if err != nil {
		panic(err)
	}
	loaded, err := scene.Module.Use(schedule).Load(level)
	if err != nil {
		panic(err)
	}
	fmt.Println(health.Get(loaded.Entities[0]))
	// Output: {30 50} true
}
