package visibility_test

import (
	"image"
	"math"
	"testing"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// A studio looks along -Z from the origin.
type studio struct {
	*simtest.Sim
	*visibility.Visibility
	list gfx.DrawList
	view gfx.View
}

const studioHeight = 500 // pixels

func newStudio(t *testing.T) *studio {
	s := &studio{Sim: simtest.New(t, 2)}
	s.Visibility = visibility.Module.Use(s.Schedule)
	s.view = gfx.View{Camera: gfx.Camera{FOV: 1, Height: 300, Near: 0.1, Far: 1000}, Rotation: vec.IdentityQuat()}
	s.list.Identify = true
	s.SetTarget(visibility.Target{List: &s.list, View: &s.view})
	return s
}

// An object is one entry of a run.
type object struct {
	visibility.Renderable
	position vec.Vec3
	point    gfx.Point
	pose     gfx.Pose
}

// shoot runs some steps and a frame, and returns what each entity draws.
func (s *studio) shoot(steps int, alpha float32) map[soa.Entity][]object {
	s.list.Reset(image.Pt(800, studioHeight), 1)
	s.Tick(steps, alpha)
	drawn := map[soa.Entity][]object{}
	for _, run := range s.list.Runs {
		for i, e := range run.Entities {
			o := object{Renderable: visibility.Renderable{Mesh: run.Mesh, Material: run.Material}}
			if run.Points != nil {
				o.point, o.position = run.Points[i], run.Points[i].Position
			} else {
				o.position = run.Instances[i].Matrix.Origin
			}
			if run.Poses != nil {
				o.pose = run.Poses[i]
			}
			drawn[e] = append(drawn[e], o)
		}
	}
	return drawn
}

// spawnAnyWay makes a point, an instance or scenery, by turns.
func (s *studio) spawnAnyWay(turn int, at vec.Vec3, values ...soa.Value) soa.Entity {
	switch turn % 3 {
	case 0:
		return s.Sim.World().Spawn(append(values, s.Position.With(at))...)
	case 1:
		return s.Spawn(transform.At(at), values...)
	}
	return s.Spawn(transform.At(at), append(values, s.Static.Zero())...)
}

// meshesAt returns those that a model should draw at a size, or false if that is too near a threshold to tell.
func meshesAt(model *gfx.Model, pixels float64) (meshes []asset.Ref[gfx.Mesh], sure bool) {
	parts := model.Parts
	for _, level := range model.Levels {
		if math.Abs(pixels/float64(level.Below)-1) < 1e-4 {
			return nil, false
		}
		if pixels < float64(level.Below) {
			parts = level.Parts
		}
	}
	for _, part := range parts {
		meshes = append(meshes, part.Mesh)
	}
	return meshes, true
}

func TestLevelsFollowTheSizeOnTheScreen(t *testing.T) {
	s := newStudio(t)
	models := []asset.Ref[gfx.Model]{
		gfx.Models.MustAdd(s.Assets(), "fine", &gfx.Model{
			Parts: []gfx.Part{{Mesh: gfx.Sphere}, {Mesh: gfx.Plane}},
			Levels: []gfx.DetailLevel{
				{Below: 9, Parts: []gfx.Part{{Mesh: gfx.Cube}}},
				{Below: 4, Parts: []gfx.Part{{Mesh: gfx.Speck}}},
				{Below: 2},
			},
		}),
		gfx.Models.MustAdd(s.Assets(), "plain", &gfx.Model{Parts: []gfx.Part{{Mesh: gfx.Quad}}}),
	}
	random := vec.NewRand(1, 0, 0, 0)
	for i := range 9000 {
		at := vec.Vec3{X: random.Range(-200, 200), Y: random.Range(-100, 100), Z: random.Range(-400, 20)}
		model := models[i/7000*random.IntN(2)] // The first chunks have one look, and the last have two.
		s.spawnAnyWay(i/10%10%4, at, s.Model.With(model), s.Radius.With(random.Range(0.2, 4)))
	}
	for _, projection := range []gfx.Projection{gfx.Perspective, gfx.Orthographic} {
		s.view.Camera.Projection = projection
		drawn, counts := s.shoot(0, 1), map[int]int{}
		for _, e := range s.Visible() {
			at := simtest.Get(t, s.Position, e)
			seen := float64(s.view.Camera.Height)
			if projection == gfx.Perspective {
				seen = 2 * float64(at.Length()) * math.Tan(0.5)
			}
			pixels := 2 * float64(simtest.Get(t, s.Radius, e)) / seen * studioHeight
			var got []asset.Ref[gfx.Mesh]
			for _, o := range drawn[e] {
				simtest.Equal(t, "position", o.position, at)
				got = append(got, o.Mesh)
			}
			if want, sure := meshesAt(gfx.Models.Get(s.Assets(), simtest.Get(t, s.Model, e)), pixels); sure {
				simtest.Equal(t, "meshes", got, want)
				counts[len(want)]++
			}
		}
		if min(counts[0], counts[1], counts[2]) < 100 {
			t.Errorf("too few entities have some count of meshes: %v", counts)
		}
	}
}

func TestPartsInheritMaterialsAndAllCountInTheBounds(t *testing.T) {
	s := newStudio(t)
	own, outer, inner := gfx.Materials.Named("own"), gfx.Materials.Named("outer"), gfx.Materials.Named("inner")
	far := new(gfx.Mesh)
	far.AddFace(gfx.White, vec.Vec3{Z: -30}, vec.Vec3{X: 1, Z: -30}, vec.Vec3{Y: 1, Z: -30})
	lance := gfx.Meshes.MustAdd(s.Assets(), "lance", far)
	nested := gfx.Models.MustAdd(s.Assets(), "nested", &gfx.Model{
		Parts: []gfx.Part{{Mesh: gfx.Quad}, {Mesh: lance, Material: inner}},
	})
	model := gfx.Models.MustAdd(s.Assets(), "whole", &gfx.Model{
		Parts: []gfx.Part{{Mesh: gfx.Cube}, {Model: nested, Material: outer}},
	})
	for turn := range 3 {
		behind := vec.Vec3{Z: 20} // so that only the lance is in view
		e := s.spawnAnyWay(turn, behind, s.Model.With(model), s.Renderable.With(visibility.Renderable{Material: own}))
		var got []visibility.Renderable
		for _, o := range s.shoot(0, 1)[e] {
			got = append(got, o.Renderable)
		}
		simtest.Equal(t, "parts", got, []visibility.Renderable{
			{Mesh: gfx.Cube, Material: own}, {Mesh: gfx.Quad, Material: outer}, {Mesh: lance, Material: inner},
		})
	}
}

func TestModelThatHoldsItselfShowsThePlaceholder(t *testing.T) {
	s := newStudio(t)
	parts := []gfx.Part{{Mesh: gfx.Cube}, {Model: gfx.Models.Named("loop")}}
	model := gfx.Models.MustAdd(s.Assets(), "loop", &gfx.Model{Parts: parts})
	e := s.spawnAnyWay(0, vec.Vec3{Z: -5}, s.Model.With(model))
	var got []asset.Ref[gfx.Mesh]
	for _, o := range s.shoot(0, 1)[e] {
		got = append(got, o.Mesh)
	}
	simtest.Equal(t, "meshes", got, []asset.Ref[gfx.Mesh]{gfx.Cube, gfx.Cube, gfx.Meshes.Named("missing")})
}

func TestHeadingOverridesVelocity(t *testing.T) {
	s := newStudio(t)
	look := s.Renderable.With(visibility.Renderable{Mesh: gfx.Cube})
	e := s.spawnAnyWay(0, vec.Vec3{Z: -5}, look, s.Velocity.With(vec.Vec3{X: 1}), s.Heading.With(vec.Vec3{Z: 2}))
	simtest.Equal(t, "heading", s.shoot(0, 1)[e][0].point.Heading, vec.Vec3{Z: 2})
}

func TestPosesRunEvenlyBetweenSteps(t *testing.T) {
	walk, die := gfx.Clips.Named("walk"), gfx.Clips.Named("die")
	for turn := range 3 {
		s := newStudio(t)
		a := animation.Module.Use(s.Schedule)
		playback := animation.Playback{Clip: walk, Time: 7, Speed: 2}
		playback.PlayOnce(die, 0.06) // It ends within a step.
		look := s.Renderable.With(visibility.Renderable{Mesh: gfx.Bird})
		e := s.spawnAnyWay(turn, vec.Vec3{Z: -5}, look, a.Playback.With(playback))
		for quarter := range 32 {
			steps := 0
			if quarter%4 == 0 {
				steps = 1
			}
			seconds := float64(quarter) / 4 / 60
			pose := s.shoot(steps, float32(quarter%4)/4)[e][0].pose
			wrong := math.Abs(pose.Time-2*seconds) + math.Abs(float64(pose.FromWeight)-max(0, 1-seconds/0.06))
			if pose.FromWeight > 0 {
				wrong += math.Abs(pose.FromTime - 7 - 2*seconds)
				simtest.Equal(t, "the old clip", pose.From, walk)
			}
			if wrong > 1e-5 || pose.Clip != die || !pose.Once {
				t.Fatalf("after %v s the pose is %+v", seconds, pose)
			}
		}
	}
}

func TestBirdsBeatTheirWingsOutOfStepUnlessFarAway(t *testing.T) {
	s := newStudio(t)
	look := s.Renderable.With(visibility.Renderable{Mesh: gfx.Bird})
	near := s.Sim.World().SpawnBatch(1000, look, s.Position.With(vec.Vec3{Z: -5}))
	far := s.spawnAnyWay(0, vec.Vec3{Z: -900}, look)
	before, after := s.shoot(1, 1), s.shoot(3, 0.5)
	simtest.Equal(t, "corners of a far bird", len(gfx.Meshes.Get(s.Assets(), after[far][0].Mesh).Indices), 3)

	var tenths [10]int
	for _, e := range near {
		bird := after[e][0]
		if passed := bird.pose.Time - before[e][0].pose.Time; math.Abs(passed-2.5/60) > 1e-6 {
			t.Fatalf("%v s have passed for %v", passed, e)
		}
		beat := float64(gfx.Meshes.Get(s.Assets(), bird.Mesh).Skeleton.Duration(bird.pose.Clip))
		tenths[int(10*math.Mod(bird.pose.Time/beat, 1))]++
	}
	for _, birds := range tenths {
		if birds < 60 || birds > 140 {
			t.Fatalf("the birds in each tenth of the beat are %v", tenths)
		}
	}
}

func TestAnimatedFrameAllocatesNothing(t *testing.T) {
	if debug.Enabled {
		t.Skip("the checks of a debug build allocate")
	}
	s := newStudio(t)
	playback := animation.Module.Use(s.Schedule).Playback.With(animation.Playback{Speed: 1})
	for i := range 9000 {
		s.spawnAnyWay(i, vec.Vec3{Z: -float32(i % 400)}, s.Model.With(gfx.Models.Named("bird")), playback)
	}
	frame := func(w *jobs.Worker) {
		s.list.Reset(image.Pt(800, studioHeight), 1)
		simtest.Must(t, s.Step(w))
		simtest.Must(t, s.Frame(w, 0, 0.5))
	}
	s.Pool.Do(frame)
	simtest.Equal(t, "allocations", testing.AllocsPerRun(50, func() { s.Pool.Do(frame) }), 0)
}

func TestSpeckWithARadiusHasAFiniteScale(t *testing.T) {
	s := newStudio(t)
	e := s.spawnAnyWay(0, vec.Vec3{Z: -5}, s.Renderable.With(visibility.Renderable{Mesh: gfx.Speck}), s.Radius.With(2))
	simtest.Equal(t, "scale", s.shoot(0, 1)[e][0].point.Scale, 2)
}
