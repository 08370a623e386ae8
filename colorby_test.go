package skein_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

var (
	low, middle, high = gfx.Tint(0x440154), gfx.Tint(0x21918c), gfx.Tint(0xfde725) // of viridis
	blue, orange      = gfx.Tint(0x56b4e9), gfx.Tint(0xe69f00)                     // the first two categories
	green, grey, red  = gfx.Tint(0x009e73), gfx.Tint(0x909090), gfx.Tint(0xff0000)
)

// A route is one of the ways in which an entity gets into a draw list.
type route string

const (
	asSketch    route = "sketch"
	asPoints    route = "points"
	asInstances route = "instances"
	asScenery   route = "scenery"
)

// A row is entities that stand from left to right across the middle of a picture. Unless sketched, they are red.
type row struct {
	*skein.App
	t        *testing.T
	entities []soa.Entity
	camera   soa.Entity // none in a sketch
}

func newRow(t *testing.T, how route, n int) *row {
	r := &row{App: skein.New(skein.Config{Workers: 2}), t: t}
	t.Cleanup(func() { simtest.Must(t, r.Stop()) })
	m := transform.MotionOf(r.World())
	for i := range n {
		at := vec.Vec3{X: 4 * float32(i)}
		e := r.World().Spawn(m.Position.With(at))
		r.entities = append(r.entities, e)
		if how == asSketch {
			continue
		}
		// Two materials make the culler reorder its objects.
		v := visibility.Module.Use(r.Schedule())
		paint := gfx.Materials.MustAdd(r.Assets(), fmt.Sprint(i%2), &gfx.Material{Color: gfx.Linear(red), Unlit: true})
		r.World().Add(e, v.Renderable.With(visibility.Renderable{Mesh: gfx.Quad, Material: paint}))
		switch how {
		case asInstances:
			v.Matrix.Add(e, transform.At(at).Matrix())
		case asScenery:
			r.World().Add(e, v.Static.Zero())
		default:
		}
	}
	if v, ok := visibility.Module.Installed(r.Schedule()); ok {
		lens := gfx.Camera{Projection: gfx.Orthographic, Height: 4 * float32(n), Far: 2}
		r.camera = v.Spawn(transform.At(vec.Vec3{X: 2 * float32(n-1), Z: 1}), v.Camera.With(lens))
	}
	return r
}

// give adds a value to each entity in turn.
func (r *row) give(values ...soa.Value) {
	for i, value := range values {
		r.World().Add(r.entities[i], value)
	}
}

func (r *row) shoot() *image.NRGBA {
	r.t.Helper()
	if r.Pool() == nil {
		simtest.Must(r.t, r.Start())
	}
	picture, err := r.Screenshot(640, 480)
	simtest.Must(r.t, err)
	return picture
}

// colors returns those of the patches along the middle of a picture, but for the backdrop.
func (r *row) colors() (found []color.NRGBA) {
	picture := r.shoot()
	backdrop := picture.NRGBAAt(0, 0)
	apart := true // there has been backdrop since the last patch
	for x := range picture.Rect.Dx() - 2 {
		c := picture.NRGBAAt(x, 240)
		solid := c == picture.NRGBAAt(x+1, 240) && c == picture.NRGBAAt(x+2, 240)
		if solid && c != backdrop && apart {
			found = append(found, c)
		}
		if solid {
			apart = c == backdrop
		}
	}
	return found
}

func (r *row) want(what string, colors ...color.NRGBA) {
	r.t.Helper()
	got := r.colors()
	if !slices.EqualFunc(got, colors, func(a, b color.NRGBA) bool { return simtest.ColorDistance(a, b) <= 1 }) {
		r.t.Errorf("%s: the colours are %v, want %v", what, got, colors)
	}
}

func (r *row) wantBy(field string, colors ...color.NRGBA) {
	r.t.Helper()
	simtest.Must(r.t, r.ColorBy(field, 0, 0))
	r.want("by "+field, colors...)
}

func TestColorsFollowTheFieldByEveryRouteAndStorage(t *testing.T) {
	type gas struct{ Mass, MeanHeat float32 }
	type gases struct{ Mass, MeanHeat []float32 }
	for _, how := range []route{asSketch, asPoints, asInstances, asScenery} {
		t.Run(string(how), func(t *testing.T) {
			r := newRow(t, how, 4)
			split := soa.Split[gas, gases](r.World(), "split gas")
			whole := soa.Whole[int16](r.World(), "whole")
			sparse := soa.Sparse[float64](r.World(), "sparse")
			for _, i := range []int{2, 0, 3, 1} { // so that rows are not in the order of the entities
				r.World().Add(r.entities[i],
					split.With(gas{MeanHeat: []float32{7, 3, 5, 3}[i]}),
					whole.With([]int16{0, -9, -9, 9}[i]),
					sparse.With([]float64{math.NaN(), 1e300, math.Inf(-1), -1e300}[i]))
			}
			r.wantBy("Split_Gas.mean heat", high, low, middle, low)
			r.wantBy("whole", middle, low, low, high)
			r.wantBy("sparse", grey, high, low, low)
		})
	}
}

type phase uint8

func (phase) EnumNames() []string { return []string{"solid", "liquid", "100%d\ngas"} }

func TestEveryKindOfFieldHasColors(t *testing.T) {
	type cell struct {
		Phase phase
		Wet   bool
		Route [2]struct{ Stops uint8 }
	}
	r := newRow(t, asSketch, 3)
	w := r.World()
	cells := soa.Whole[cell](w, "life.cell")
	var first, second, third cell
	second.Phase, third.Phase = 2, 9
	second.Wet = true
	first.Route[1].Stops, third.Route[1].Stops = 200, 100
	r.give(cells.With(first), cells.With(second), cells.With(third))
	r.give(soa.Tag(w, "marked").Zero())
	force := soa.Whole[[2]float64](w, "force")
	r.give(force.With([2]float64{3, -4}), force.With([2]float64{0, 1}), force.With([2]float64{-3, 0}))
	velocity := transform.MotionOf(w).Velocity
	r.give(velocity.With(vec.Vec3{Y: -3}), velocity.With(vec.Vec3{Y: 1}), velocity.With(vec.Vec3{Y: 5}))

	r.wantBy("life.cell.phase", blue, green, grey)
	r.wantBy("life.cell.wet", blue, orange, blue)
	r.wantBy("life.cell.route.1.stops", high, low, middle)
	r.wantBy("marked", orange, blue, blue)
	r.wantBy("force", high, low, middle)
	r.wantBy("x", low, middle, high)
	r.wantBy("z", middle, middle, middle)
	r.wantBy("vy", low, middle, high)
	r.wantBy("velocity", middle, low, high)
	r.wantBy("speed", middle, low, high)
	speed := soa.Whole[float32](w, "Speed")
	r.give(speed.With(2), speed.With(1), speed.With(0))
	r.wantBy("speed", high, middle, low)
}

func TestOwnSparsePositionIsColored(t *testing.T) {
	r := &row{App: skein.New(skein.Config{}), t: t}
	defer func() { simtest.Must(t, r.Stop()) }()
	position := soa.Sparse[[2]float64](r.World(), "position")
	entities := slices.Clone(r.World().SpawnBatch(3))
	for _, i := range []int{2, 0, 1} {
		position.Add(entities[i], [2]float64{float64(i), 0})
	}
	r.wantBy("x", low, middle, high)
}

func TestEntitiesThatLackTheFieldKeepTheirLook(t *testing.T) {
	r := newRow(t, asPoints, 4)
	heat := soa.Sparse[float32](r.World(), "heat")
	heat.Add(r.entities[1], 1)
	heat.Add(r.entities[2], 2)
	before := r.shoot()
	r.wantBy("heat", red, low, high, red)
	simtest.Must(t, r.ColorBy("", 0, 0))
	simtest.Equal(t, "agreement once it is off", simtest.Agreement(r.shoot(), before, 0), 1)
}

func TestNoLookOrAtmosphereAltersAColor(t *testing.T) {
	r := newRow(t, asInstances, 3)
	v := visibility.Module.Use(r.Schedule())
	v.Environment.Set(gfx.Environment{
		Fog: gfx.White, FogDensity: 1, Bloom: 2, Vignette: 1, Exposure: 2, ToneMap: gfx.Filmic,
	})
	painted := new(gfx.Mesh)
	painted.Colored = true
	painted.AddFace(gfx.Linear(red), vec.Vec3{X: -1, Y: -1}, vec.Vec3{X: 1, Y: -1}, vec.Vec3{Y: 1})
	faintRed := gfx.Paint(2, 2, func(_, _ int) color.NRGBA { return color.NRGBA{R: 255, A: 128} })
	texture := gfx.Map{Texture: gfx.Textures.MustAdd(r.Assets(), "faint red", faintRed)}
	mesh := gfx.Meshes.MustAdd(r.Assets(), "painted", painted)
	for i, material := range []*gfx.Material{
		{Color: gfx.Hex(0x102030), Specular: gfx.White, Emission: gfx.White, DiffuseMap: texture},
		{Blend: gfx.Additive, DiffuseMap: texture},
		{Blend: gfx.Blended, Color: gfx.White.WithAlpha(0.01)},
	} {
		ref := gfx.Materials.MustAdd(r.Assets(), fmt.Sprint("look ", i), material)
		v.Renderable.Set(r.entities[i], visibility.Renderable{Mesh: mesh, Material: ref})
		v.Tint.Add(r.entities[i], red)
	}
	r.wantBy("x", low, middle, high)
}

func TestRangeOnlyWidensUnlessItIsFixed(t *testing.T) {
	r := newRow(t, asPoints, 2)
	heat := soa.Whole[float32](r.World(), "heat")
	r.give(heat.With(1.8), heat.With(math.Nextafter32(1.8, 2)))
	r.wantBy("heat", middle, middle) // rounding is not spread over the map
	r.give(heat.With(0), heat.With(4))
	r.want("wider", low, high)
	r.give(heat.With(2), heat.With(2))
	r.want("narrower", middle, middle)
	r.give(heat.With(4), heat.With(8))
	r.want("wider again", middle, high)

	simtest.Must(t, r.ColorBy("heat", 3, 5))
	r.want("fixed", middle, high)
	r.give(heat.With(-50), heat.With(4))
	r.want("still fixed", low, middle)
}

func TestKeyShowsTheColorsAndFitsAnyPicture(t *testing.T) {
	r := newRow(t, asPoints, 2)
	phases := soa.Whole[phase](r.World(), strings.Repeat("a long name ", 9))
	topOf := func(picture *image.NRGBA, c color.NRGBA) int {
		for y := range 220 {
			for x := range picture.Rect.Dx() {
				if picture.NRGBAAt(x, y) == c && x >= picture.Rect.Dx()/2 {
					return y
				}
			}
		}
		t.Fatalf("the key lacks the colour %v", c)
		return 0
	}
	simtest.Must(t, r.ColorBy("x", 0, 0))
	bar := r.shoot()
	simtest.Equal(t, "the bar rises", topOf(bar, high) < topOf(bar, low), true)
	simtest.Must(t, r.ColorBy(phases.Name(), 0, 0))
	legend := r.shoot()
	rows := []int{topOf(legend, blue), topOf(legend, orange), topOf(legend, green)}
	simtest.Equal(t, "the legend is in order", slices.IsSorted(rows), true)
	simtest.Equal(t, "the left half is free", legend.NRGBAAt(319, 12), legend.NRGBAAt(0, 0))

	for _, field := range []string{"x", phases.Name()} {
		simtest.Must(t, r.ColorBy(field, 0, 0))
		for _, size := range []image.Point{{1, 1}, {64, 36}, {100, 62}, {2000, 3}, {3, 2000}} {
			_, err := r.Screenshot(size.X, size.Y)
			simtest.Must(t, err)
		}
	}
}

func TestBadFieldOrRangeIsBadInputAndChangesNothing(t *testing.T) {
	type sample struct {
		Label  string
		Secret float32 `soa:"hidden"`
		Bins   [100]int32
	}
	r := newRow(t, asSketch, 2)
	soa.Whole[sample](r.World(), "a\x1bsample")
	soa.Tag(r.World(), "is new")
	soa.NewSingleton(r.World(), "total", 0.0)
	r.wantBy("x", low, high)
	for _, field := range []string{"heat", "total", "position.w", "a\x1bsample", "a\x1bsample.label"} {
		err := r.ColorBy(field, 0, 0)
		simtest.Fails(t, err, fmt.Sprintf("there is no field %q to colour by; choose from x, y, z, vx,", field))
		simtest.Fails(t, err, "velocity.z, a?sample.bins.0, a?sample.bins.99, is_new")
		_, isInput := errors.AsType[*skein.InputError](err)
		simtest.Equal(t, "it is bad input", isInput, true)
	}
	simtest.Fails(t, r.ColorBy("y", 1, 1), "the lower first")
	simtest.Fails(t, r.ColorBy("y", 0, math.NaN()), "the lower first")
	simtest.Fails(t, r.ColorBy("is new", 0, 1), "leave out the range")
	r.want("after the errors", low, high)
}

func TestOwnRunsAreColoredIfTheyNameTheirEntities(t *testing.T) {
	r := newRow(t, asPoints, 2)
	v := visibility.Module.Use(r.Schedule())
	heat := soa.Whole[float32](r.World(), "heat")
	cold, hot := r.World().Spawn(heat.With(0)), r.World().Spawn(heat.With(1))

	// The last point lies beyond the first piece that the run is cut into.
	own := gfx.Run{Mesh: gfx.Quad, Points: make([]gfx.Point, 5000)}
	own.Instances = []gfx.Instance{{Matrix: transform.At(vec.Vec3{X: 1.25}).Matrix(), Tint: red}}
	own.Points[4999] = gfx.Point{Position: vec.Vec3{X: 2.75}, Scale: 1, Tint: red}
	own.Entities = append(slices.Repeat([]soa.Entity{cold}, 5000), hot)
	v.Draw("own", nil, func(_ systems.Context, list *gfx.DrawList) { list.Runs = append(list.Runs, own) })
	r.wantBy("heat", red, low, high, red)
	simtest.Equal(t, "the run's own tint", own.Points[4999].Tint, red)
}

func TestColoredEntitiesKeepTheirPoses(t *testing.T) {
	for _, how := range []route{asPoints, asInstances, asScenery} {
		r := newRow(t, how, 4)
		v := visibility.Module.Use(r.Schedule())
		lift := gfx.Track{Times: []float32{0}, Positions: []vec.Vec3{{Y: 3}}}
		skeleton, err := gfx.NewSkeleton([]gfx.Joint{{}}, gfx.Clip{Name: "lift", Tracks: []gfx.Track{lift}})
		simtest.Must(t, err)
		quad := *gfx.Meshes.Get(r.Assets(), gfx.Quad)
		quad.Colored, quad.Skeleton, quad.Influences = true, skeleton, make([]gfx.Influence, 4)
		look := simtest.Get(t, v.Renderable, r.entities[0])
		look.Mesh = gfx.Meshes.MustAdd(r.Assets(), "lifted", &quad)

		// The first is lifted off the middle of the picture. It lacks the field, so colouring puts it last.
		playback, heat := animation.Of(r.World()).Playback, soa.Whole[float32](r.World(), "heat")
		for _, e := range r.entities {
			r.World().Add(e, v.Renderable.With(look), playback.Zero())
		}
		playback.Set(r.entities[0], animation.Playback{Clip: gfx.Clips.Named("lift")})
		for i, e := range r.entities[1:] {
			heat.Add(e, float32(i))
		}
		r.wantBy("heat", low, middle, high)
	}
}

func TestColoringAddsNoAllocationToASteadyFrame(t *testing.T) {
	if debug.Enabled || testing.Short() {
		t.Skip("audits and instrumented builds allocate")
	}
	r := newRow(t, asPoints, 50)
	shoot := func() { r.shoot() }
	plain := testing.AllocsPerRun(5, shoot)
	simtest.Must(t, r.ColorBy("x", 0, 0))
	shoot()
	simtest.Equal(t, "allocations", testing.AllocsPerRun(5, shoot), plain)
}
