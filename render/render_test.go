package render_test

import (
	"fmt"
	"image"
	"image/color"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/render"
	"github.com/skein/skein/vec"
)

var white, black, red, green, blue = gfx.Tint(0xffffff), gfx.Tint(0), gfx.Tint(0xff0000), gfx.Tint(0xff00), gfx.Tint(0xff)

// A rig looks along -Z from the origin, with a right angle of view, at a black sky.
type rig struct {
	*testing.T
	*render.Renderer
	gfx.DrawList
	store *asset.Store
	log   strings.Builder
}

func newRig(t *testing.T, config render.Config) *rig {
	r := &rig{T: t}
	r.store = asset.NewStore(slog.New(slog.NewTextHandler(&r.log, nil)))
	config.Assets = r.store
	r.Renderer = render.New(config)
	t.Cleanup(func() { simtest.Must(t, r.Close()) })
	r.Reset(image.Pt(64, 64), 1)
	r.View = gfx.View{Camera: gfx.Camera{FOV: math.Pi / 2, Near: 0.1, Far: 1000}, Rotation: vec.IdentityQuat()}
	return r
}

func (r *rig) add(mesh asset.Ref[gfx.Mesh], m gfx.Material, position vec.Vec3, scale float32) *gfx.Run {
	material := gfx.Materials.MustAdd(r.store, fmt.Sprint(m), &m)
	matrix := vec.Compose(position, vec.IdentityQuat(), vec.Vec3{X: scale, Y: scale, Z: scale})
	r.Runs = append(r.Runs, gfx.Run{Mesh: mesh, Material: material, Instances: []gfx.Instance{{Matrix: matrix, Tint: white}}})
	return &r.Runs[len(r.Runs)-1]
}

// wall fills the view, at a distance.
func (r *rig) wall(m gfx.Material, distance float32) *gfx.Run {
	return r.add(gfx.Quad, m, vec.Vec3{Z: -distance}, 2*distance)
}

func (r *rig) texture(width, height int, at func(x, y int) color.NRGBA) asset.Ref[gfx.Texture] {
	return gfx.Textures.MustAdd(r.store, "texture", gfx.Paint(width, height, at))
}

func (r *rig) draw() *image.NRGBA {
	r.Helper()
	simtest.Must(r, r.Draw(nil, &r.DrawList))
	return r.Image()
}

func (r *rig) expect(x, y int, want color.NRGBA) {
	r.Helper()
	if got := r.draw().NRGBAAt(x, y); simtest.ColorDistance(got, want) > 2 {
		r.Errorf("pixel %d, %d is %v; want %v", x, y, got, want)
	}
}

func grey(light float64) color.NRGBA {
	level := uint8(255*(1.055*math.Pow(light, 1/2.4)-0.055) + 0.5)
	return color.NRGBA{R: level, G: level, B: level, A: 255}
}

// cases run on every back end.
var cases = map[string]func(r *rig){
	"skinned meshes look like bent ones":         skinnedMeshesLookLikeBentOnes,
	"points turn their fronts to their headings": pointsTurnTheirFrontsToTheirHeadings,
	"a two-sided mesh shows its back":            twoSidedMeshShowsItsBack,
	"far from the origin looks like near it":     farLooksLikeNear,
	"an unlit colour comes out as it went in": func(r *rig) {
		r.wall(gfx.Material{Color: gfx.Hex(0x3377cc), Unlit: true}, 1)
		r.expect(9, 50, gfx.Tint(0x3377cc))
	},
	"lights follow Lambert's law and their falloff": func(r *rig) {
		r.wall(gfx.Material{}, 2)
		r.Lights = []gfx.PlacedLight{{Light: gfx.Light{Color: gfx.White}, Direction: vec.Vec3{X: vec.Sqrt(3), Z: -1}}}
		r.expect(32, 32, grey(0.5))
		r.Lights[0] = gfx.PlacedLight{Light: gfx.Light{Kind: gfx.PointLight, Color: gfx.White}}
		r.expect(32, 32, grey(1.0/5))
		r.Lights[0] = gfx.PlacedLight{Light: gfx.Light{Kind: gfx.SpotLight, Color: gfx.White, Inner: 0.1, Outer: 0.2}, Direction: vec.Vec3{Z: -1}}
		r.expect(32, 32, grey(1.0/5))
		r.expect(42, 32, black)
	},
	"only what is translucent is lit from behind": func(r *rig) {
		r.Lights = []gfx.PlacedLight{{Light: gfx.Light{Color: gfx.White}, Direction: vec.Vec3{Z: 1}}}
		r.wall(gfx.Material{}, 2)
		r.expect(32, 32, black)
		r.wall(gfx.Material{Translucency: 0.5}, 1)
		r.expect(32, 32, grey(0.5))
	},
	"blended objects go from back to front across materials": func(r *rig) {
		glass := func(c color.NRGBA) gfx.Material {
			return gfx.Material{Color: gfx.Linear(c).WithAlpha(0.5), Blend: gfx.Blended, Unlit: true}
		}
		r.wall(glass(red), 1)
		r.wall(glass(green), 2)
		r.wall(glass(red), 3)
		r.expect(20, 32, color.NRGBA{R: grey(0.625).R, G: grey(0.25).R, A: 255})
		simtest.Equal(r, "draws", r.Stats().Draws, 3)
	},
	"triangles that share an edge cover each sample once": func(r *rig) {
		r.add(gfx.Sphere, gfx.Material{Color: gfx.White.Scale(0.2), Blend: gfx.Additive, Unlit: true, TwoSided: true}, vec.Vec3{X: 0.4}, 3)
		picture := r.draw()
		for i := range 64 * 64 {
			if got := picture.NRGBAAt(i%64, i/64); simtest.ColorDistance(got, grey(0.2)) > 2 {
				r.Fatalf("pixel %d is %v", i, got)
			}
		}
	},
	"a floor that reaches behind the camera is clipped, with true perspective": func(r *rig) {
		halves := r.texture(1, 2, func(_, y int) color.NRGBA { return [2]color.NRGBA{red, blue}[y] })
		r.add(gfx.Plane, gfx.Material{Unlit: true, DiffuseMap: gfx.Map{Texture: halves, Nearest: true}}, vec.Vec3{Y: -1, Z: -4}, 200)
		r.expect(32, 30, black)
		r.expect(32, 38, red) // a distance of 4 is 8 pixels below the middle
		r.expect(32, 41, blue)
		r.expect(0, 63, blue)
	},
	"a far texture averages its light": func(r *rig) {
		squares := r.texture(2, 2, func(x, y int) color.NRGBA { return [2]color.NRGBA{white, black}[x^y] })
		r.wall(gfx.Material{Unlit: true, DiffuseMap: gfx.Map{Texture: squares}, Tiling: vec.Vec2{X: 333, Y: 333}}, 1)
		r.expect(17, 40, grey(0.5))
	},
	"backs are culled, and a mirrored front is not": func(r *rig) {
		run := r.wall(gfx.Material{Unlit: true}, 1)
		run.Instances[0].Matrix.X.X *= -1
		r.expect(32, 32, black)
		run.Mirrored = true
		r.expect(32, 32, white)
	},
	"fog, exposure and tone map follow their formulas": func(r *rig) {
		r.wall(gfx.Material{Unlit: true}, 2)
		r.Environment = gfx.Environment{FogDensity: 0.5, Exposure: 1, ToneMap: gfx.Reinhard}
		r.expect(32, 32, grey(2/math.E/(1+2/math.E)))
	},
	"only light above 1 blooms": func(r *rig) {
		r.Environment.Bloom = 1
		run := r.add(gfx.Quad, gfx.Material{Unlit: true, Color: gfx.White.Scale(20)}, vec.Vec3{Z: -4}, 1)
		if beside := r.draw().NRGBAAt(42, 32); beside.R < 50 {
			r.Errorf("beside a bright square is %v", beside)
		}
		run.Instances[0].Tint = grey(0.04)
		r.expect(42, 32, black)
	},
	"at twice the scale the canvas fills the framebuffer": func(r *rig) {
		r.Reset(image.Pt(128, 64), 2)
		r.Canvas.Rect(vec.Vec2{}, r.Canvas.Size(), blue)
		r.Canvas.Sprite(vec.Vec2{X: 32}, vec.Vec2{X: 32, Y: 16}, r.texture(1, 1, func(_, _ int) color.NRGBA { return red }), white)
		r.Canvas.Text(vec.Vec2{Y: 8}, "█", gfx.TextStyle{Color: green})
		r.expect(127, 63, blue)
		r.expect(127, 31, red)
		r.expect(8, 32, green)
	},
	"the world stays in its viewport": func(r *rig) {
		r.Viewport, r.Environment = image.Rect(32, 0, 64, 16), gfx.Environment{Zenith: gfx.White, Horizon: gfx.White, Nadir: gfx.White}
		r.expect(32, 15, white)
		r.expect(32, 16, black)
		r.expect(31, 0, black)
	},
	"a picture with no pixels is skipped": func(r *rig) {
		r.wall(gfx.Material{}, 1)
		r.Size = image.Point{}
		simtest.Equal(r, "the picture", r.draw().Rect, image.Rectangle{})
	},
	"any number of instances is one draw": func(r *rig) {
		run := r.add(gfx.Quad, gfx.Material{Unlit: true}, vec.Vec3{}, 1)
		run.Instances = nil
		for _, n := range []int{0, 1, 200_000} {
			if run.Points = slices.Repeat([]gfx.Point{{Position: vec.Vec3{Z: 1}, Scale: 1, Tint: red}}, n); n > 0 {
				run.Points[n-1].Position.Z = -1
			}
			r.expect(32, 32, [2]color.NRGBA{black, red}[min(n, 1)])
			simtest.Equal(r, "stats", r.Stats(), render.Stats{Draws: min(n, 1), Objects: n, Primitives: 2 * n})
		}
	},
	"what is not finite draws nothing": func(r *rig) {
		r.wall(gfx.Material{Unlit: true, Color: gfx.Linear(green)}, 2)
		for _, bad := range []float64{math.NaN(), math.Inf(1), 1e38} {
			r.add(gfx.Cube, gfx.Material{Unlit: true}, vec.Vec3{X: float32(bad), Z: -1}, 1)
		}
		r.expect(32, 32, green)
	},
	"a replaced asset shows at once, and a missing one warns once": func(r *rig) {
		ref := r.texture(1, 1, func(_, _ int) color.NRGBA { return red })
		r.wall(gfx.Material{Unlit: true, DiffuseMap: gfx.Map{Texture: ref}}, 1)
		r.expect(12, 4, red)
		r.texture(1, 1, func(_, _ int) color.NRGBA { return blue })
		r.expect(12, 4, blue)
		gfx.Textures.Remove(r.store, ref)
		r.expect(12, 4, gfx.Tint(0xff00ff))
		r.expect(4, 4, black)
		simtest.Equal(r, "warnings", strings.Count(r.log.String(), "is missing"), 1)
	},
}

func TestSoftware(t *testing.T) {
	for name, check := range cases {
		t.Run(name, func(t *testing.T) { check(newRig(t, render.Config{})) })
	}
}

func TestMillionsOfObjectsKeepTheirOrder(t *testing.T) {
	if testing.Short() {
		t.Skip("it is too large to emulate")
	}
	r := newRig(t, render.Config{})
	run := r.add(gfx.Quad, gfx.Material{Unlit: true}, vec.Vec3{}, 0)
	run.Points = slices.Repeat([]gfx.Point{{Position: vec.Vec3{Z: 1}, Scale: 1}}, 1_100_000)
	run.Points[0] = gfx.Point{Position: vec.Vec3{Z: -1}, Scale: 1, Tint: red}
	run.Points[len(run.Points)-1] = gfx.Point{Position: vec.Vec3{Z: -2}, Scale: 4, Tint: blue}
	picture := r.draw()
	simtest.Equal(t, "middle and corner", []color.NRGBA{picture.NRGBAAt(32, 32), picture.NRGBAAt(1, 1)}, []color.NRGBA{red, blue})
}

func Example() {
	store := asset.NewStore(nil)
	paint := gfx.Materials.MustAdd(store, "paint", &gfx.Material{Color: gfx.Hex(0xff8000), Unlit: true})
	var list gfx.DrawList
	list.Reset(image.Pt(320, 180), 1)
	list.View = gfx.View{Camera: gfx.Camera{FOV: 1, Near: 0.1, Far: 100}, Position: vec.Vec3{Z: 3}, Rotation: vec.IdentityQuat()}
	list.Runs = append(list.Runs, gfx.Run{Mesh: gfx.Sphere, Material: paint, Points: []gfx.Point{{Scale: 1, Tint: gfx.Tint(0xffffff)}}})

	r := render.New(render.Config{Assets: store})
	defer r.Close()
	if err := r.Draw(nil, &list); err != nil {
		panic(err)
	}
	fmt.Println(r.Image().At(160, 90))
	// Output: {255 128 0 255}
}
