package scene_test

import (
	"image"
	"image/color"
	"os"
	"strings"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/gltftest"
	"github.com/skein/skein/render"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/visibility"
)

// placeGLTF places a model in a new world.
func placeGLTF(t *testing.T, text string) *rig {
	t.Helper()
	r := newRig(t, simtest.NewFolder(t, "a.gltf", text))
	ref, _, err := scene.Scenes.Load(r.Store, "a.gltf")
	simtest.Must(t, err)
	_, err = r.Instantiate(ref, soa.Entity{})
	simtest.Must(t, err)
	return r
}

// middleOfGLTF returns the middle pixel of a picture of a model in testdata/gltf.
func middleOfGLTF(t *testing.T, name string) color.NRGBA {
	t.Helper()
	text, err := os.ReadFile("testdata/gltf/" + name + ".gltf")
	simtest.Must(t, err)
	r := placeGLTF(t, string(text))
	list := new(gfx.DrawList)
	list.Reset(image.Pt(32, 32), 1)
	r.SetTarget(visibility.Target{List: list})
	simtest.Must(t, r.schedule.Step(nil))
	simtest.Must(t, r.schedule.Frame(nil, 0, 1))
	renderer := render.New(render.Config{Assets: r.Store})
	defer func() { simtest.Must(t, renderer.Close()) }()
	simtest.Must(t, renderer.Draw(nil, list))
	r.Logged()
	return renderer.Image().NRGBAAt(16, 16)
}

func TestGLTFLooksAsItShould(t *testing.T) {
	like := func(name string) color.NRGBA { return middleOfGLTF(t, name) }
	for behaviour, c := range map[string]struct {
		file string
		want color.NRGBA
	}{
		"a data URI need not be base64":         {"data_uri_percent", like("control")},
		"a skinned mesh ignores its node":       {"skinned", like("control")},
		"a camera with no far plane sees far":   {"infinite_far", like("infinite_far_control")},
		"an unlit material emits nothing":       {"unlit_emissive", like("unlit_control")},
		"opaque ignores the alpha of 8 bits":    {"opaque_rgba8_control", gfx.Tint(0xff0000)},
		"opaque ignores the alpha of 16 bits":   {"opaque_rgba16", gfx.Tint(0xff0000)},
		"opaque ignores the alpha of a palette": {"opaque_palette", gfx.Tint(0xff0000)},
		"opaque ignores alpha in mipmaps":       {"opaque_mip", gfx.Tint(0xbc00bc)},
		"Blender's sun is like the headlight":   {"sun_683", like("control")},
	} {
		if got := middleOfGLTF(t, c.file); simtest.ColorDistance(got, c.want) > 5 {
			t.Errorf("%s: the middle is %v; want %v", behaviour, got, c.want)
		}
	}
}

func TestGLTFOpensThoughItsNodesTakeItPastAFloat(t *testing.T) {
	for old, want := range map[string][]string{
		`"name": "neck"`:          {"is placed unskinned"},
		`"scale": [0.5, 0.25, 1]`: {"its animations are left out", "not drawn as one entity"},
	} {
		accessors := gltftest.PuppetAccessors()
		accessors[0].Numbers[15] = 1e30
		text := strings.Replace(gltftest.PuppetWith(accessors), old, `"scale": [1e30, 1, 1]`, 1)
		r := placeGLTF(t, text)
		simtest.Equal(t, "entities", r.world.Len(), 5)
		r.Logged(want...)
	}
}

func TestSkinUnderAMirroredArmatureKeepsItsFronts(t *testing.T) {
	r := placeGLTF(t, strings.Replace(gltftest.Puppet(), `"name": "armature"`, `"scale": [-1, 1, 1]`, 1))
	p := posedCorners(t, r.loadMeshes("a.gltf"), gfx.Pose{})
	simtest.Equal(t, "whether it faces +Z", p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Z > 0, true)
}
