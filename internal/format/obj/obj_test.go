package obj_test

import (
	"strings"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/internal/format/obj"
	"github.com/skein/skein/vec"
)

// An L of area 3, from the corner where a fan would go outside it, and a triangle.
const (
	shapes  = "mtllib my paints.mtl\r\nv 2 0 0\r\nv 2 1 0\nv 1 1 0 # inner\nv 1 2 0\nv 0 2 0\nv 0 0 0\nvt 0.25 0.25\nvn 0 0 1\nusemtl red\nf 2 3 4 \\\n5 6 1\nusemtl other\nf -1/1/1 1//1 2/1\n"
	library = "newmtl red\nKd 1 0 0\nd 0.5\nmap_Kd -s 2 2 1 no such.png\n"
)

func read(text, library string) (*importer.Model, error) {
	return obj.Read("a.obj", []byte(text), &simtest.Files{Contents: map[string]string{"my paints.mtl": library}})
}

func TestConcaveFacesAndMaterials(t *testing.T) {
	model, err := read(shapes, library)
	simtest.Must(t, err)
	simtest.Equal(t, "parts", model.Nodes[0].Parts, []importer.Part{{Mesh: 1}, {Mesh: 2, Material: importer.None}})
	simtest.Equal(t, "colour", model.Materials[0].Color, gfx.Color{R: 1, A: 0.5})
	simtest.Equal(t, "coordinates", model.Meshes[2].Vertices[0].UV, vec.Vec2{X: 0.25, Y: 0.75})
	var area float32
	for v := model.Meshes[0].Vertices; len(v) > 0; v = v[3:] {
		area += v[1].Position.Sub(v[0].Position).Cross(v[2].Position.Sub(v[0].Position)).Length() / 2
		simtest.Equal(t, "normal", v[0].Normal.Z, 1)
	}
	simtest.Equal(t, "area of the whole", area, 4)
}

func TestFaultsGiveTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"v 1 2": "a.obj:1: v: it has 2 numbers", "v 1 nan 2": "not a finite number", "v 0 0 0\nf 1 1 2": `a.obj:2: f: the index "2" is out of range`,
		"v 0 0 0\nf 1 1": "it has 2 corners", "hello": "no Wavefront OBJ", shapes: `my paints.mtl:2: Kd: "x" is not`,
	} {
		_, err := read(text, "newmtl a\nKd x")
		simtest.Fails(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(shapes, library)
	f.Fuzz(func(t *testing.T, text, library string) {
		if model, err := read(text, library); err == nil {
			model.Summary() // it panics if an index is out of range
		} else if !strings.HasPrefix(err.Error(), "a.obj") {
			t.Error(err)
		}
	})
}
