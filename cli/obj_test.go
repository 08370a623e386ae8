package cli_test

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/dev/simtest"
)

// photograph returns a picture of a model or a scene, 64 pixels a side, and the warnings of the run.
func photograph(t *testing.T, file string) (*image.NRGBA, string) {
	t.Helper()
	output := filepath.Join(t.TempDir(), "picture.png")
	var stdout, stderr strings.Builder
	args := []string{"run", file, "--steps", "1", "--resolution", "64x64", "--screenshot", output}
	if status := new(cli.Program).Run(t.Context(), args, &stdout, &stderr); status != 0 {
		t.Fatalf("%s exited %d: %s", file, status, &stderr)
	}
	decoded, err := png.Decode(strings.NewReader(read(t, output)))
	simtest.Must(t, err)
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture, stderr.String()
}

func photographOBJ(t *testing.T, name string) *image.NRGBA {
	t.Helper()
	picture, _ := photograph(t, filepath.Join("testdata", "obj", name+".obj"))
	return picture
}

func TestOBJLooksLikeItsControl(t *testing.T) {
	for name, control := range map[string]string{
		"tr_one": "control", "hash_names": "control", "illum1": "control", "imfchan": "control", "kd_xyz": "control",
		"ks_map_only": "ks_map_control",
	} {
		agreement := simtest.Agreement(photographOBJ(t, name), photographOBJ(t, control), 12)
		simtest.Equal(t, "agreement of "+name, agreement, 1)
	}
	// The camera's own position is rounded there, so it sees the model from a few degrees aside.
	if agreement := simtest.Agreement(photographOBJ(t, "far"), photographOBJ(t, "near"), 12); agreement < 0.95 {
		t.Errorf("far agrees with near in %v of the pixels", agreement)
	}
}

func hueOf(c color.NRGBA) string {
	switch {
	case min(c.R, c.G, c.B) > 128:
		return "grey"
	case c.R > 128:
		return "red"
	case c.B > 128:
		return "blue"
	}
	return "sky"
}

func TestOBJShowsTheRightColours(t *testing.T) {
	for name, want := range map[string]string{ // across the middle, from left to right
		"ring":       "sky grey sky grey sky",
		"map_d":      "sky red sky",
		"map_scale":  "sky blue red sky",
		"halo":       "sky red sky",
		"nan_normal": "sky grey sky",
	} {
		picture := photographOBJ(t, name)
		var hues []string
		for x := range 63 { // A hue counts if two pixels have it, which leaves out edges.
			if hue := hueOf(picture.NRGBAAt(x, 32)); hue == hueOf(picture.NRGBAAt(x+1, 32)) {
				hues = append(hues, hue)
			}
		}
		simtest.Equal(t, name, strings.Join(slices.Compact(hues), " "), want)
	}
	cut := photographOBJ(t, "map_d")
	for i := range 30 * 64 {
		simtest.Equal(t, "red in the left half of map_d", cut.NRGBAAt(i%30, i/30).R > 80, false)
	}
	cloud, points := photographOBJ(t, "cloud"), 0
	for i := range 64 * 64 {
		if hueOf(cloud.NRGBAAt(i%64, i/64)) == "grey" {
			points++
		}
	}
	if points < 4*9 || points > 4*16 { // Each is 3 pixels across, and may straddle a fourth.
		t.Errorf("the four points of the cloud cover %d pixels", points)
	}
}

func TestEmptyPictureSaysWhy(t *testing.T) {
	const corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
	level := func(components string) string {
		return `{"format": "skein scene", "version": 1, "entities": [{"components": {"position": [0, 0, 5], ` +
			`"camera": {"fov": 1, "near": 0.1, "far": 9}}}, {"components": {` + components + `}}]}`
	}
	for _, c := range []struct{ name, text, want string }{
		{"back.obj", corners + "f 3 2 1", ""},
		{"clear.obj", corners + "mtllib a.mtl\nusemtl clear\nf 1 2 3", "fully transparent"},
		{"thin.obj", corners + "f 1 2 2", "has no area"},
		{"bare.json", level(`"position": [0, 0, 0]`), `no entity has a "renderable"`},
		{"hidden.json", level(`"position": [0, 0, 0], "renderable": {"mesh": "cube"}, "hidden": {}`), "is hidden"},
		{"behind.json", level(`"position": [0, 0, 9], "renderable": {"mesh": "cube"}`), "camera at {0 0 5}"},
		{"inside.json", level(`"position": [0, 0, 5], "renderable": {"mesh": "cube"}`), "faces away"},
	} {
		folder := simtest.NewFolder(t, c.name, c.text, "a.mtl", "newmtl clear\nd 0")
		_, warnings := photograph(t, filepath.Join(folder.Dir, c.name))
		if !strings.Contains(warnings, c.want) || c.want == "" && warnings != "" {
			t.Errorf("%s warned %q; want %q", c.name, warnings, c.want)
		}
	}
}
