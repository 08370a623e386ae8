package scene_test

import (
	"math"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/format/unity"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/vec"
)

func TestUnitySceneKeepsItsHierarchyInEitherHand(t *testing.T) {
	for leftHanded, side := range map[bool]float32{false: 1, true: -1} {
		f := simtest.NewFolder(t)
		simtest.Must(t, scene.Import("testdata/unity/level.xml", filepath.Join(f.Dir, "a.json"), scene.ImportOptions{LeftHanded: leftHanded, Log: f.Log()}))
		f.Logged(`level.xml:9: the component "BridgeComponent" is unknown`, `the texture "moss" is missing`, "convert it to glTF", `the sound "hum" is missing`)
		r := newRig(t, f)
		all := r.load(f.Text("a.json"))
		simtest.Equal(t, "entities", r.world.Len(), 4)

		lamp := r.World(all[2])
		if lamp.Origin.Sub(vec.Vec3{X: 1.75 * side, Y: 4.5, Z: -3.5}).Length() > 1e-5 || lamp.Z.Sub(vec.Vec3{Z: side}).Length() > 1e-5 {
			t.Errorf("the lamp is at %v", lamp)
		}
		look := simtest.Get(t, r.Renderable, all[1])
		stone := gfx.Materials.Get(r.Store, simtest.Get(t, r.Renderable, all[0]).Material)
		simtest.Equal(t, "the last values of a material", []float32{stone.Shininess, stone.Color.R, vec.Floor(1000 * stone.Color.G)}, []float32{16, 1, 214})
		simtest.Equal(t, "indices of the gate", len(gfx.Meshes.Get(r.Store, look.Mesh).Indices), 3)
		simtest.Equal(t, "field of view", simtest.Get(t, r.Camera, all[3]).FOV, math.Pi/3)
		simtest.Equal(t, "sound", strings.Contains(r.saved(), `"audio source": {"sound":"hum","volume":0.5`), true)
	}
}

func TestUnityNumbersInAnyLocaleOrAnError(t *testing.T) {
	plain := simtest.Reopen(t, "testdata/unity").Text("level.xml")
	read := func(text string) ([]unity.Object, error) {
		s, err := unity.Read("a.xml", []byte(text), false, func(string) {})
		if err != nil {
			return nil, err
		}
		for i := range s.Objects { // they print as addresses
			s.Objects[i].Camera, s.Objects[i].Light, s.Objects[i].Source, s.Objects[i].Listener = nil, nil, nil, nil
		}
		return s.Objects, nil
	}
	want, err := read(plain)
	simtest.Must(t, err)
	for _, text := range []string{
		regexp.MustCompile(`(\d)\.(\d)`).ReplaceAllString(plain, "$1,$2"), strings.ReplaceAll(plain, ", ", ","), strings.ReplaceAll(plain, ".0000", ""),
		"\ufeff<?xml version=\"1.0\" encoding=\"utf-16\"?>\r\n" + strings.ReplaceAll(plain, "\n", "\r\n"),
	} {
		got, err := read(text)
		simtest.Must(t, err)
		simtest.Equal(t, "objects", got, want)
	}
	for attributes, want := range map[string]string{
		`position="(1, 2)"`: "needs 3 numbers", `position="(1,5,2,5,3,5)"`: "needs 3 numbers", `position="(1.5, 2,5, 3)"`: "needs 3 numbers",
		`scale="(1, NaN, 1)"`: `"NaN" where a finite number`, `name="a" name="b"`: "twice", `name="a`: "the XML is faulty",
	} {
		_, err := read("<root>\n<GameObject " + attributes + "/></root>")
		simtest.Fails(t, err, "a.xml:2: ")
		simtest.Fails(t, err, want)
	}
	_, err = read("<root>" + strings.Repeat("<GameObject>", 2000))
	simtest.Fails(t, err, "nest more than 1000 deep")
	_, err = unity.ReadManifest("a.asset", []byte("\n#model gate Gate.obj;"), nil)
	simtest.Fails(t, err, "a.asset:2: ")
}

func FuzzUnity(f *testing.F) {
	samples := simtest.Reopen(f, "testdata/unity")
	f.Add(samples.Text("level.xml"), samples.Text("level.asset"))
	f.Fuzz(func(t *testing.T, level, manifest string) {
		folder := simtest.NewFolder(t, "a.xml", level, "a.asset", manifest)
		if scene.Import(filepath.Join(folder.Dir, "a.xml"), filepath.Join(folder.Dir, "a.json"), scene.ImportOptions{Log: folder.Log()}) == nil {
			newRig(t, folder).load(folder.Text("a.json"))
		}
	})
}
