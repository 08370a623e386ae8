package obj_test

import (
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

// row returns a PNG file of some pixels.
func row(pixels ...color.NRGBA) string {
	var file strings.Builder
	texture := gfx.Paint(len(pixels), 1, func(x, _ int) color.NRGBA { return pixels[x] })
	if err := png.Encode(&file, texture.Image); err != nil {
		panic(err)
	}
	return file.String()
}

var (
	red    = row(gfx.Tint(0xff0000))
	images = []string{
		"red.png", red,
		"2 red  ones.png", red,
		"-1.png", red,
		"Map #1.png", red,
		"grey.png", row(gfx.Tint(0), gfx.Tint(0xffffff)),
		"cut.png", row(color.NRGBA{G: 255}, color.NRGBA{B: 255, A: 255}),
	}
)

// paint reads a triangle with a material of some statements. Its first vertex has the texture coordinates 1, 1.
func paint(t *testing.T, statements string) (*importer.Model, *importer.Material, string) {
	t.Helper()
	text := points + "vt 1 1\nusemtl m\nf 1/1 2/1 3/1\nmtllib a.mtl"
	model, warnings := load(t, text, append([]string{"a.mtl", "newmtl m\n" + statements}, images...)...)
	return model, &model.Materials[0], warnings
}

func TestMaterialStatements(t *testing.T) {
	white, blue := gfx.White, gfx.Hex(0xff)
	for statements, want := range map[string]gfx.Material{
		"Ka 1 1 1\nKd 0 0 1 # blue\nNi 1\nTf 1 1 1\nPm 0": {Color: blue},
		"Ka 0 0 1\nKD 0 0 1":                              {Color: blue},
		"Kd 0.5":                                          {Color: white.Scale(0.5)},
		"Tr 1":                                            {Color: white},
		"Tr 0":                                            {Color: white},
		"Tr 0.25":                                         {Color: white.WithAlpha(0.75), Blend: gfx.Blended},
		"d 1\nTr 0.25":                                    {Color: white},
		"Tr 0.25\nd 0.5\nKd 0 0 1":                        {Color: blue.WithAlpha(0.5), Blend: gfx.Blended},
		"illum 0":                                         {Color: white, Unlit: true},
		"illum 1\nKs 1\nNs 9":                             {Color: white, Shininess: 9},
		"illum 2\nKs 1\nNs 9":                             {Color: white, Shininess: 9, Specular: white},
		"illum 2\nKs 1\nNs 0":                             {Color: white, Shininess: 1},
		"Pr 0.5":                                          {Color: white, Shininess: 250},
		"Kd 0 0 0\nmap_Kd red.png":                        {Color: white},
		"map_Ka red.png\nmap_Kd red.png":                  {Color: white},
		"map_Ks red.png":                                  {Color: white, Specular: white},
		"map_Ke red.png\nKe 0 0 0":                        {Color: white, Emission: white},
		"map_Kd -clamp on -blendu on -t 0 0 0 red.png": {
			Color: white, DiffuseMap: gfx.Map{WrapU: gfx.Clamp, WrapV: gfx.Clamp},
		},
	} {
		_, m, warnings := paint(t, statements)
		simtest.Equal(t, statements, m.Material, want)
		simtest.Equal(t, "warnings of "+statements, warnings, "")
	}
}

func TestXYZIsConverted(t *testing.T) {
	_, m, _ := paint(t, "Kd xyz 0.9505 1 1.089") // daylight
	if c := m.Color; vec.Abs(c.R-1)+vec.Abs(c.G-1)+vec.Abs(c.B-1) > 1e-3 {
		t.Errorf("the colour is %v; want white", c)
	}
}

func TestMaterialStatementsWithNoEffectAreNamed(t *testing.T) {
	const statements = "Ka 0.2|Tf 0.5|Ni 1.45|sharpness 9|illum 4|illum x|Kd spectral a.rfl|Pm 1|Ps 1|Pc 1|Pcr 1|" +
		"aniso 1|anisor 1|Pr x|Km 1|map_Ka a.png|map_Ns a.png|map_aat on|map_Tr a.png|map_Pr a.png|map_Pm a.png|" +
		"decal a.png|disp a.png|bump -bm 2 a.png|map_Bump a.png|norm a.png|refl -type sphere a.png|map_Kd|" +
		"Ns 1.#INF|d nan|Kd 1 -1.#IND 0"
	for statement := range strings.SplitSeq(statements, "|") {
		_, m, warnings := paint(t, statement)
		simtest.Equal(t, statement, m.Material, gfx.Material{Color: gfx.White})
		wantOneWarning(t, warnings, strings.Fields(statement)[0]+" ", "(a.mtl:2)")
	}
}

func TestFaultyStatementOfALibraryCostsOnlyItself(t *testing.T) {
	for statement, want := range map[string]string{
		"Kd x":       "Kd because 'x' is not a finite number",
		"Kd 1 0.5":   "Kd because it has 2 numbers",
		"Ks":         "Ks because it has 0 numbers",
		"d 0.5f":     "d because '0.5f' is not",
		`bump C:\a\`: "bump",
	} {
		_, m, warnings := paint(t, "Kd 0 0 1\n"+statement+"\nNs 9")
		simtest.Equal(t, statement, m.Material, gfx.Material{Color: gfx.Hex(0xff), Shininess: 9})
		wantOneWarning(t, warnings, want, "(a.mtl:3)")
	}
}

func TestMapOnFacesWithNoCoordinatesIsNamed(t *testing.T) {
	_, warnings := load(t, "mtllib a.mtl\nusemtl m\n"+triangle, "a.mtl", "newmtl m\nmap_Kd red.png", "red.png", red)
	wantOneWarning(t, warnings, "faces with no vt (a.obj:2)")
}

func TestOptionsAreNeverPartOfTheName(t *testing.T) {
	const named = "-blendu off|-blendv off|-bm 2|-boost 1|-cc on|-imfchan r|-t 1 1|-texres 512|-type sphere|" +
		"-colorspace linear|-future 1 2|-future on"
	const honoured = "-clamp off|-mm 0 1|-o 1 2 3|-s -1 2 3|-S 1 1 1 -o 0 0 0"
	for option := range strings.SplitSeq(named+"|"+honoured, "|") {
		forms := []string{"red.png", "2 red  ones.png", `"red.png"`, "-1.png", "Map #1.png", `.\red.png # why`}
		if strings.Contains(option, "-t 1") || strings.HasPrefix(option, "-future 1") {
			forms[1] = `"2 red  ones.png"` // The 2 could be a third value.
		}
		for _, name := range forms {
			model, _, warnings := paint(t, "map_Kd "+option+" "+name)
			if model.Images[0] == nil {
				t.Fatalf("%s %s: %s", option, name, warnings)
			}
			if strings.Contains(named, option) {
				wantOneWarning(t, warnings, strings.Fields(option)[0]+" ")
			} else {
				simtest.Equal(t, "warnings of "+option, warnings, "")
			}
		}
	}
}

func TestEachMapHasItsOwnScaleAndOffset(t *testing.T) {
	type uvs [3]vec.Vec2 // that each map reads at 1, 1, with v going down
	for statements, want := range map[string]uvs{
		"map_Kd -s 2 3 -o 0.5 1 red.png":           {{X: 2.5, Y: -3}, {X: 1}, {X: 1}},
		"map_Kd red.png -s 2":                      {{X: 2}, {X: 1}, {X: 1}},
		"map_Kd red.png\nmap_Ke -o 2 red.png":      {{X: 1}, {X: 1}, {X: 3}},
		"map_Kd -s 2 red.png\nmap_Ks -s 3 red.png": {{X: 2}, {X: 3}, {X: 2}},
		"map_d -s 4 grey.png":                      {{X: 4}, {X: 1}, {X: 1}},
	} {
		model, m, warnings := paint(t, statements)
		v := model.Meshes[0].Vertices[0]
		got := uvs{v.UV, v.UV, v.UV}
		for i, each := range []gfx.Map{m.DiffuseMap, m.SpecularMap, m.EmissionMap} {
			if each.SecondUV {
				got[i] = v.UV2
			}
		}
		simtest.Equal(t, statements, []any{got, warnings}, []any{want, ""})
	}
	_, _, warnings := paint(t, "map_Kd -s 2 red.png\nmap_Ks -s 3 red.png\nmap_Ke -s 4 red.png\nmap_d grey.png")
	wantOneWarning(t, warnings, "third map (a.mtl:4)", "of map_d")
}

func TestOpacityMapsAndLevels(t *testing.T) {
	for statements, want := range map[string]struct {
		pixels []uint8
		blend  gfx.Blend
	}{
		"map_Kd cut.png\nmap_d cut.png":          {[]uint8{0, 255, 0, 0, 0, 0, 255, 255}, gfx.Masked},
		"map_d grey.png\nmap_Kd red.png\nd 0":    {[]uint8{255, 0, 0, 0, 255, 0, 0, 255}, gfx.Masked},
		"map_Kd red.png\nmap_d red.png":          {[]uint8{255, 0, 0, 255}, gfx.Masked},
		"map_d -imfchan g cut.png":               {[]uint8{255, 255, 255, 255, 255, 255, 255, 0}, gfx.Masked},
		"map_d -mm 0.2 0.4 grey.png":             {[]uint8{255, 255, 255, 51, 255, 255, 255, 153}, gfx.Blended},
		"map_d grey.png\nd 0.5":                  {[]uint8{255, 255, 255, 0, 255, 255, 255, 255}, gfx.Blended},
		"map_Kd -mm 0.2 0.4 red.png":             {[]uint8{153, 51, 51, 255}, gfx.Opaque},
		"map_Kd red.png\nmap_d no such mask.png": {[]uint8{255, 0, 0, 255}, gfx.Opaque},
	} {
		model, m, _ := paint(t, statements)
		simtest.Equal(t, statements, model.Images[m.Images[0]].Image.Pix, want.pixels)
		simtest.Equal(t, "blend of "+statements, m.Blend, want.blend)
	}
}

func TestMasksDoNotChangeTheNumbersOfImages(t *testing.T) {
	model, m, _ := paint(t, "map_d grey.png\nmap_Kd red.png\nnewmtl other\nmap_Ks cut.png\nmap_Kd red.png")
	simtest.Equal(t, "images of the other", model.Materials[1].Images, [3]int{0, 1, importer.None})
	simtest.Equal(t, "images of the masked", m.Images, [3]int{2, importer.None, importer.None})
}

func TestHashInANameIsNoComment(t *testing.T) {
	names := []string{"Material_#1", "Material_#2", "Material #1", "Material #2", "#ff0000", "#00ff00", "a", "b #1st"}
	library := "newmtl " + strings.Join(names, " # comment\nnewmtl ")
	uses := map[string]int{"a #comment": 6, "a#comment": 6, `"a"`: 6, "b": 7}
	for i, name := range names {
		uses[name] = i
	}
	for name, want := range uses {
		model, warnings := load(t, "mtllib a.mtl\nusemtl "+name+"\n"+triangle, "a.mtl", library)
		simtest.Equal(t, name, []any{model.Nodes[0].Parts[0].Material, warnings}, []any{want, ""})
	}
	_, warnings := load(t, "mtllib a.mtl\nusemtl Material_#3\n"+triangle, "a.mtl", library)
	wantOneWarning(t, warnings, "Material_#3 (a.obj:2)")
}

func TestLibrariesAndTheirImagesAreFound(t *testing.T) {
	const library = "newmtl m\nmap_Kd maps\\red.png"
	for _, names := range []string{
		`"my art/a b.MTL"`, `my art\a b.MTL`, `.\my art\a b.MTL empty.mtl`, `"empty.mtl" "my art\a b.MTL" # both`,
	} {
		model, warnings := load(t, "mtllib "+names+"\nusemtl m\nvt 0 0\n"+points+"f 1/1 2/1 3/1",
			"my art/a b.MTL", library, "empty.mtl", "", "my art/maps/red.png", red)
		simtest.Equal(t, names, []any{len(model.Images), warnings}, []any{1, ""})
	}
}

func TestPathFromTheArtistsMachineLeadsBesideTheLibrary(t *testing.T) {
	for _, name := range []string{`C:\Users\me\red.png`, "/home/me/red.png", `..\maps\RED.PNG`} {
		model, _, warnings := paint(t, "map_Kd "+name)
		simtest.Equal(t, name, model.Images[0] != nil, true)
		wantOneWarning(t, warnings, `"red.png" stands in for`)
	}
}

func TestFirstLibraryOfAStatementWins(t *testing.T) {
	model, warnings := load(t, "mtllib a.mtl b.mtl\nusemtl m\n"+triangle, "a.mtl", "newmtl m", "b.mtl", "newmtl m")
	simtest.Equal(t, "material", model.Nodes[0].Parts[0].Material, 0)
	wantOneWarning(t, warnings, "another newmtl m (b.mtl:1)")
}
