package visibility_test

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

var lens = gfx.Camera{FOV: 1, Near: 0.1, Far: 30}

func TestNothingWithAVertexInViewIsCulled(t *testing.T) {
	for _, camera := range []gfx.Camera{lens, {Projection: gfx.Orthographic, Height: 9, Near: -5, Far: 5}} {
		sim, r := simtest.New(t, 3), vec.NewRand(1, 0, 0, 0)
		v := visibility.Module.Use(sim.Schedule)
		center := vec.Vec3{X: 2, Z: -1}
		var objects []soa.Entity
		for i := range 3000 {
			scale := func() float32 { return vec.Exp(r.Range(-2, 1.3)) * float32(2*r.IntN(2)-1) }
			pose := transform.Pose{Position: r.UnitVec3().Scale(r.Range(0, 20)), Rotation: vec.AxisAngle(r.UnitVec3(), r.Range(0, 6)), Scale: vec.Vec3{X: scale(), Y: scale(), Z: scale()}}
			kind := []soa.Value{v.Static.Zero(), v.DrawnPose.Zero(), v.Velocity.Zero()}[i/3%3]
			if objects = append(objects, v.Spawn(pose, kind, v.Radius.With(1), v.Center.With(center))); i%3 > 0 {
				v.Parent.Add(objects[i], objects[i-1])
			}
		}
		eye := v.Spawn(transform.At(vec.Vec3{}), v.Camera.With(camera))
		for range 5 {
			v.Rotation.Set(eye, vec.LookAlong(r.UnitVec3(), vec.Vec3{Y: 1}))
			sim.Tick(1, 0.5)
			view, _ := v.View()
			frustum, inView := visibility.Frustum(view), 0
			for _, e := range objects {
				m, seen := v.World(e), false
				for range 30 {
					seen = seen || frustum.Sees(m.Point(center.Add(r.UnitVec3().Scale(0.999))), 0)
				}
				if !seen {
					continue
				}
				if inView++; !slices.Contains(v.Visible(), e) {
					t.Fatalf("%v is in view but was culled", e)
				}
			}
			if inView < 50 || len(v.Visible()) > 2*inView {
				t.Errorf("%d objects are in view, and %d are listed", inView, len(v.Visible()))
			}
		}
	}
}

func TestCameraIsBlendedAndTheHighestIsUsed(t *testing.T) {
	sim := simtest.New(t, 1)
	transform.Moving.Use(sim.Schedule)
	v := visibility.Module.Use(sim.Schedule)
	near := sim.World().Spawn(v.Position.With(vec.Vec3{X: 25, Z: -2}), v.Radius.With(0.1))
	sim.Tick(1, 0)
	simtest.Equal(t, "seen with no camera", len(v.Visible()), 0)

	chosen := lens
	chosen.Priority = 1
	v.Spawn(transform.At(vec.Vec3{}), v.Camera.With(lens))
	eye := v.Spawn(transform.At(vec.Vec3{}), v.Camera.With(chosen), v.Velocity.With(vec.Vec3{X: 6000}), v.DrawnPose.Zero())
	sim.Tick(1, 0.25)
	simtest.Equal(t, "seen a quarter of the way to x = 100", v.Visible(), []soa.Entity{near})

	v.Camera.Set(eye, gfx.Camera{FOV: 60, Near: 1, Far: 9, Priority: 1})
	simtest.Fails(t, sim.Frame(nil, 0, 0), "the camera on entity 3 cannot see: its FOV is 60")
}

func TestStaticThingsFollowChangesAndRollbacks(t *testing.T) {
	sim := simtest.New(t, 1)
	w, v := sim.World(), visibility.Module.Use(sim.Schedule)
	v.Spawn(transform.At(vec.Vec3{}), v.Camera.With(lens))
	rock := w.Spawn(v.Position.With(vec.Vec3{Z: -5}), v.Radius.With(1), v.Static.Zero())
	w.Spawn(v.Position.With(vec.Vec3{Z: float32(math.NaN())}), v.Radius.With(1), v.Static.Zero())
	var start soa.Snapshot
	var counts []int
	for _, change := range []func(){
		func() {}, func() { w.Save(&start) }, func() { v.Position.Set(rock, vec.Vec3{Z: 5}) }, func() { w.Restore(&start) }, func() { w.Despawn(rock) },
	} {
		change()
		sim.Tick(1, 0)
		counts = append(counts, len(v.Visible()))
	}
	simtest.Equal(t, "seen", counts, []int{1, 1, 0, 1, 0})
}

func TestListHasEachShownEntityOnceUnderItsOwnLook(t *testing.T) {
	sim, r := simtest.New(t, 3), vec.NewRand(2, 0, 0, 0)
	v, want := visibility.Module.Use(sim.Schedule), map[vec.Vec3]string{}
	for i := range 6000 {
		look := visibility.Renderable{Mesh: gfx.Cube, Material: gfx.Materials.Named(fmt.Sprint(r.IntN(5)))}
		pose, tint := transform.At(r.UnitVec3()), gfx.Tint(uint32(i))
		e := sim.World().Spawn(v.Position.With(pose.Position), v.Renderable.With(look), v.Tint.With(tint))
		if i%3 > 0 {
			pose.Scale.Y = float32(2*r.IntN(2) - 1)
			sim.World().Add(e, v.Scale.With(pose.Scale), v.Matrix.With(pose.Matrix()))
		}
		if i%4 == 0 {
			sim.World().Add(e, v.Static.Zero())
		}
		if i%7 == 0 {
			sim.World().Add(e, v.Hidden.Zero())
		} else {
			want[pose.Position] = fmt.Sprint(look.Material, tint, pose.Scale.Y < 0)
		}
	}
	var list gfx.DrawList
	v.SetTarget(visibility.Target{List: &list}) // with no camera, all is in view
	sim.Tick(0, 0)
	found := func(run gfx.Run, at vec.Vec3, tint color.NRGBA) {
		simtest.Equal(t, "look", fmt.Sprint(run.Material, tint, run.Mirrored), want[at])
		delete(want, at)
	}
	for _, run := range list.Runs {
		for _, o := range run.Instances {
			found(run, o.Matrix.Origin, o.Tint)
		}
		for _, o := range run.Points {
			found(run, o.Position, o.Tint)
		}
	}
	simtest.Equal(t, "left out", len(want), 0)
}

func Example() {
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	v := visibility.Module.Use(s)
	v.Spawn(transform.At(vec.Vec3{Z: -10}), v.Radius.With(1))
	v.Spawn(transform.At(vec.Vec3{Z: 10}), v.Radius.With(1)) // behind the camera
	v.Spawn(transform.At(vec.Vec3{}), v.Camera.With(gfx.Camera{FOV: math.Pi / 3, Near: 0.1, Far: 100}))
	if err := s.Frame(nil, 0, 0); err != nil {
		panic(err)
	}
	fmt.Println(v.Visible())
	// Output: [entity 1]
}
