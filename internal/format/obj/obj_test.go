package obj_test

import (
	"fmt"
	"image/color"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/internal/format/obj"
	"github.com/skein/skein/vec"
)

// An L of area 3, from the corner where a fan would go outside it, and a triangle.
const (
	shapes = "mtllib my paints.mtl\r\nv 2 0 0\r\nv 2 1 0\nv 1 1 0 # inner\nv 1 2 0\nv 0 2 0\nv 0 0 0\nvt 0.25 0.25\n" +
		"vn 0 0 1\nusemtl red\nf 2 3 4 \\\n5 6 1\nusemtl other\nf -1/1/1 1//1 2/1\n"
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
		"v 1 2":                          "a.obj:1: v: it has 2 numbers",
		"v 1 nan 2":                      `a.obj:1: v: "nan" is not a finite number`,
		"v 1e39 0 0":                     "not a finite number",
		"v 0 0 0\nv inf 0 0\nl 1 2":      `a.obj:3: l: it uses the vertex at a.obj:2: v: "inf" is not`,
		"v 0 0 0\nf 1 1 2":               `a.obj:2: f: the index "2" is out of range`,
		"v 0 0 0\nf 1 1":                 "it has 2 corners",
		"v 0 0 0\ncurv 0 1 1 1":          "only curves and surfaces",
		"hello":                          "no Wavefront OBJ",
		"f" + strings.Repeat(" 1", 4097): "over the limit of 4096",
	} {
		_, err := read(text, library)
		simtest.Fails(t, err, want)
	}
}

const (
	points   = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
	triangle = points + "f 1 2 3\n"
)

// load reads a model beside some files, each given as a name and then its contents. It joins the warnings by lines.
func load(t *testing.T, text string, files ...string) (model *importer.Model, warnings string) {
	t.Helper()
	source := &simtest.Files{Contents: map[string]string{}}
	for file := range slices.Chunk(files, 2) {
		source.Contents[file[0]] = file[1]
	}
	model, err := obj.Read("a.obj", []byte(text), source)
	simtest.Must(t, err)
	return model, strings.Join(source.Warnings, "\n")
}

func wantOneWarning(t *testing.T, warnings string, names ...string) {
	t.Helper()
	for _, name := range names {
		if strings.Count(warnings, name) != 1 || strings.Contains(warnings, "\n") {
			t.Errorf("want one warning that has %q once, and got %q", name, warnings)
		}
	}
}

func TestStatementsWithNoEffectAreNamedOnce(t *testing.T) {
	for statement := range strings.SplitSeq("vp 1|cstype bezier|deg 3|bmat u 1|step 1|curv 0 1 1 2|curv2 1 2|"+
		"surf 0 1 0 1 1|parm u 0 1|trim 0 1 1|hole 0 1 1|scrv 0 1 1|sp 1|end|con 1|mg 1 0.5|bevel on|c_interp on|"+
		"d_interp on|lod 5|maplib a.map|usemap a|shadow_obj b.obj|trace_obj b.obj|ctech cparm 1|stech cparma 1 1|"+
		"call b.obj|csh ls|bsp 1|bzp 1|cdc 1|cdp 1|res 4 4|vc 1 1 1|o second|g second|s smooth|mtllib", "|") {
		_, warnings := load(t, triangle+statement+"\n"+statement)
		wantOneWarning(t, warnings, " "+strings.Fields(statement)[0]+" ", "(a.obj:5)")
	}
	_, warnings := load(t, triangle+"v 0 0 0 2\nv 0 0 0 1 1 1 0.5\nvt 0 0 1\nvt nan 0\nv nan 0 0\n#MRGB fff")
	wantOneWarning(t, warnings, "weight of v", "opacity of v", "depth of vt", "vt that", " v that", "#MRGB")
}

func TestOrdinaryFileHasNoWarning(t *testing.T) {
	_, warnings := load(t, "#INFO\n#v 1\no a\ng a\nv 0 0 0 1#x\nvt 0 0 0\nusemtl (null)\ns off\n"+triangle+"g\n")
	simtest.Equal(t, "warnings", warnings, "")
}

func TestLastLineMayEndInABackslash(t *testing.T) {
	model, _ := load(t, triangle+"f 1 \\\n3 \\\n2 \\")
	simtest.Equal(t, "triangles", model.Summary().Triangles, 2)
}

func TestNormalsThatAreNotFiniteAreWorkedOut(t *testing.T) {
	for _, word := range []string{"nan", "-nan", "-nan(ind)", "-1.#IND00", "1.#QNAN", "1.#INF", "inf"} {
		model, warnings := load(t, points+"vn 0 "+word+" 0\nf 1//1 2//1 3//1")
		simtest.Equal(t, word, model.Meshes[0].Vertices[0].Normal, vec.Vec3{Z: 1})
		wantOneWarning(t, warnings, "vn that is not finite (a.obj:4)")
	}
}

func TestVerticesAloneAreAPointCloud(t *testing.T) {
	model, _ := load(t, "vn 0 1 0\nv 1 2 3 1 0 0\nvn 0 0 1\nv nan nan nan\nvn 1 0 0\nv 4 5 6 0 0 1")
	mesh := model.Meshes[0]
	simtest.Equal(t, "topology and indices", []any{mesh.Topology, mesh.Indices}, []any{gfx.Points, []int{0, 1}})
	simtest.Equal(t, "last point", mesh.Vertices[1], gfx.Vertex{
		Position: vec.Vec3{X: 4, Y: 5, Z: 6}, Normal: vec.Vec3{X: 1}, Color: gfx.Hex(0xff),
	})
	_, warnings := load(t, points+"vt 0 0")
	wantOneWarning(t, warnings, "may be cut short")
}

func TestVertexColours(t *testing.T) {
	for name, text := range map[string]string{
		"up to 1":   "v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0 0 0.2 0 1\n",
		"up to 255": "v 0 0 0 255 0 0\nv 1 0 0\nv 0 1 0 0 51 0 255\n",
		"polypaint": points + "#MRGB ffff0000ffffffff\n#MRGB 00003300\n",
	} {
		model, warnings := load(t, text+"f 1 2 3")
		mesh := model.Meshes[0]
		simtest.Equal(t, name, []any{mesh.Colored, warnings}, []any{true, ""})
		for i, want := range []uint32{0xff0000, 0xffffff, 0x003300} {
			simtest.Equal(t, name, mesh.Vertices[i].Color, gfx.Hex(want))
		}
	}
}

func TestSmoothingGroupsShareNormals(t *testing.T) {
	// A roof: a quad that faces +X, and a triangle that faces +Y. They share the edge along Z.
	const roof = "v 0 0 0\nv 0 0 -1\nv 0 -1 -1\nv 0 -1 0\nv -5 0 0\nvt 0 0\nvn 0 0 1\n%s\nf 1 4 3 2\n%s\nf 1%s 2 5"
	slanted := vec.Vec3{X: 1, Y: 1}.Normalize()
	for _, c := range []struct {
		first, second, corner string
		want                  vec.Vec3
	}{
		{want: vec.Vec3{Y: 1}},
		{first: "s 1", want: slanted},
		{first: "s on", second: "usemtl other", corner: "/1", want: slanted},
		{first: "s 2147483648", want: slanted},
		{first: "s 1", second: "s 2", want: vec.Vec3{Y: 1}},
		{first: "s 1", second: "s off", want: vec.Vec3{Y: 1}},
		{first: "s 0", want: vec.Vec3{Y: 1}},
		{first: "s 1", corner: "//1", want: vec.Vec3{Z: 1}},
	} {
		model, _ := load(t, fmt.Sprintf(roof, c.first, c.second, c.corner))
		mesh := model.Meshes[0]
		if got := mesh.Vertices[mesh.Indices[6]].Normal; got.Sub(c.want).Length() > 1e-6 {
			t.Errorf("%+v: the normal is %v", c, got)
		}
	}
}

func TestFacesAreTwoSidedUnlessTheyHaveBacksOfTheirOwn(t *testing.T) {
	for text, want := range map[string]bool{
		triangle:             true,
		triangle + "f 2 3 1": true,
		triangle + "f 3 2 1": false,
		"usemtl front\n" + triangle + "usemtl back\nv 0 1 0\nv 1 0 0\nv -0 0 0\nf 5 6 4": false,
	} {
		model, _ := load(t, text)
		model.Merge(new(simtest.Files))
		for _, mesh := range model.Meshes {
			simtest.Equal(t, text, mesh.TwoSided, want)
		}
	}
}

func TestFrontIsWhereTheNormalsPoint(t *testing.T) {
	model, _ := load(t, points+"vn 0 0 -1\nf 1//1 2//1 3//1")
	simtest.Equal(t, "indices", model.Meshes[0].Indices, []uint32{2, 1, 0})
}

func TestFarModelKeepsItsDetailAndItsPlace(t *testing.T) {
	model, _ := load(t, "v 500000 5400000 0\nv 500000.01 5400000.02 0\nv 500000 5400000.02 0\nf 1 2 3\nl 1 2")
	model.Merge(new(simtest.Files))
	for _, mesh := range model.Meshes {
		simtest.Equal(t, "origin", mesh.Origin, vec.Vec3{X: 500000, Y: 5400000})
		simtest.Equal(t, "second vertex", mesh.Vertices[1].Position, vec.Vec3{X: 0.01, Y: 0.02})
	}
	simtest.Equal(t, "least corner", model.Summary().Min, [3]float32{500000, 5400000})
}

func FuzzRead(f *testing.F) {
	f.Add(shapes, library)
	f.Add(points+"vn -1.#IND 0 0\n#MRGB ffff0000\nv nan 0 0 255 0 0", "")
	f.Add("v 5e6 0 0\nv 5e6 1 0\nv 5e6 0 1\nv 5e6 .2 .2\nv 5e6 .4 .2\nv 5e6 .2 .4\ns 1\nf 1 2 3 1 4 6 5 4\nf 3 2 1", "")
	f.Add(`mtllib "my paints.mtl" b\c.mtl`+"\nusemtl a #1\nvt 2 1\n"+points+"f 1/1 2/1 3/1\ng b\nl 1 2\np 3",
		"newmtl a #1\nKs x\nKd xyz .4 .2 0\nKa spectral a.rfl\nd -halo .5\nTr 1\nillum 1\nPr .5\nTf 1 1 1\n"+
			"map_Kd -o 1 2 -mm .1 2 -clamp on a.png -s 2\nmap_d -imfchan g \"C:\\x\\a.png\"\nmap_Ks -new 1 a.png")
	picture := row(color.NRGBA{R: 255, A: 100}, color.NRGBA{G: 255, A: 255})
	f.Fuzz(func(t *testing.T, text, library string) {
		source := &simtest.Files{Contents: map[string]string{"my paints.mtl": library, "a.png": picture}}
		model, err := obj.Read("a.obj", []byte(text), source)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.obj") {
				t.Error(err)
			}
			return
		}
		model.Summary() // it panics if an index is out of range
		store := asset.NewStore(slog.New(slog.DiscardHandler))
		for _, mesh := range model.Meshes {
			gfx.Meshes.MustAdd(store, "mesh", mesh) // and this if a vertex is not finite
		}
		for _, m := range model.Materials {
			if slices.Max(m.Images[:]) >= len(model.Images) {
				t.Errorf("a material has the images %v of %d", m.Images, len(model.Images))
			}
		}
	})
}
