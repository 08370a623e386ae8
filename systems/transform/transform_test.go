package transform_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

var yAxis = vec.Vec3{Y: 1}

func setUp(t *testing.T) (*simtest.Sim, transform.Poses) {
	sim := simtest.New(t, 3)
	p := transform.Placing.Use(sim.Schedule)
	transform.Moving.Use(sim.Schedule)
	return sim, p
}

func atX(x float32) transform.Pose { return transform.At(vec.Vec3{X: x}) }

func anyPose(r *vec.Rand) transform.Pose {
	return transform.Pose{Position: r.UnitVec3(), Rotation: vec.AxisAngle(r.UnitVec3(), r.Range(-6, 6)), Scale: vec.Vec3{X: r.Range(-1.2, 1.2), Y: 1, Z: r.Range(0.5, 1)}}
}

func wantNear(t *testing.T, what string, got, want vec.Affine) {
	t.Helper()
	probe := vec.Vec3{X: 1, Y: 2, Z: 3}
	if near := got.Point(probe).Sub(want.Point(probe)).Length() < 1e-3; !near {
		t.Fatalf("%s = %v; want %v", what, got, want)
	}
}

func TestGrandchildFollowsItsRootInTheSameStep(t *testing.T) {
	sim, p := setUp(t)
	grandchild, child := p.Spawn(atX(100)), p.Spawn(atX(10))
	root := sim.World().Spawn(p.Position.Zero(), p.Velocity.With(vec.Vec3{X: 60}))
	simtest.Must(t, errors.Join(p.Attach(grandchild, child), p.Attach(child, root)))
	where := func() float32 {
		sim.Advance(1)
		return simtest.Get(t, p.Matrix, grandchild).Origin.X
	}
	simtest.Equal(t, "x", []float32{where(), where()}, []float32{111, 112})
	p.Parent.Remove(child)
	simtest.Equal(t, "x once its parent is detached", where(), 110)
	sim.World().Despawn(child)
	simtest.Equal(t, "x once its parent is gone", where(), 110)
}

func TestParentCycleIsAnError(t *testing.T) {
	sim, p := setUp(t)
	a, b := p.Spawn(atX(0)), p.Spawn(atX(0))
	simtest.Must(t, p.Attach(a, b))
	for _, err := range []error{p.Attach(b, a), p.Reparent(a, a)} {
		simtest.Equal(t, "the error is a cycle", errors.Is(err, transform.ErrCycle), true)
	}
	p.Parent.Add(b, a)
	simtest.Fails(t, sim.Try(), "entity 1 has entity 2 for a parent: an entity cannot be its own ancestor")
	p.Parent.Remove(b)
	sim.Advance(1)
}

func TestMatricesFollowRandomChangesAndRollbacks(t *testing.T) {
	sim, p := setUp(t)
	w, r := sim.World(), vec.NewRand(1, 0, 0, 0)
	var entities []soa.Entity
	pick := func() soa.Entity { return entities[r.IntN(len(entities))] }
	for i := range 3000 {
		entities = append(entities, p.Spawn(anyPose(&r), soa.Tag(w, fmt.Sprint(i%30)).Zero()))
		if i%8 > 0 {
			simtest.Must(t, p.Attach(entities[i], entities[r.IntN(i)]))
		}
	}
	var earlier soa.Snapshot
	for round := range simtest.Size(60, 15) {
		switch e := pick(); {
		case round%7 == 0:
			w.Save(&earlier)
		case round%7 == 4:
			w.Restore(&earlier)
		case !w.Alive(e):
		case round%5 == 0:
			w.Despawn(e)
		case round%5 == 1:
			_ = p.Attach(e, pick()) // a cycle is refused
		case round%5 == 2:
			w.Remove(e, p.Rotation, p.Parent)
		default:
			p.Position.Set(e, r.UnitVec3())
		}
		sim.Advance(1)
		for _, e := range entities {
			if got, alive := p.Matrix.Get(e); alive {
				wantNear(t, fmt.Sprint("in round ", round, " the matrix of ", e), got, p.World(e))
			}
		}
	}
}

func TestPropagationSkipsWhatDidNotChange(t *testing.T) {
	sim, p := setUp(t)
	still, moving := p.Spawn(atX(1)), p.Spawn(atX(1), p.Velocity.With(yAxis))
	p.Spawn(atX(1), p.Parent.With(still))
	follower := p.Spawn(atX(1), p.Parent.With(moving), soa.Tag(sim.World(), "apart").Zero())
	watcher := new(soa.Query).Changed(p.Matrix)
	sim.Advance(1)
	watcher.AppendEntities(nil)
	sim.Advance(1)
	simtest.Equal(t, "rewritten", watcher.AppendEntities(nil), []soa.Entity{moving, follower})
}

func TestReparentKeepsTheWorldPoseOrSaysWhyNot(t *testing.T) {
	_, p := setUp(t)
	r := vec.NewRand(2, 0, 0, 0)
	child, even, uneven := p.Spawn(anyPose(&r)), anyPose(&r), anyPose(&r)
	even.Scale, uneven.Scale = vec.Vec3{X: 2, Y: 2, Z: -2}, vec.Vec3{X: 1, Y: 5, Z: 1}
	before := p.World(child)
	for _, parent := range []soa.Entity{p.Spawn(even), {}} {
		simtest.Must(t, p.Reparent(child, parent))
		wantNear(t, "world pose", p.World(child), before)
	}
	err := p.Reparent(child, p.Spawn(uneven))
	simtest.Equal(t, "refused for shear", errors.Is(err, transform.ErrShear) && !p.Parent.Has(child), true)
}

func TestDespawnTreeTakesAllDescendants(t *testing.T) {
	sim, p := setUp(t)
	root := p.Spawn(atX(0))
	chain := []soa.Entity{root}
	for i := range 5000 {
		chain = append(chain, p.Spawn(atX(1), p.Parent.With(chain[i])))
	}
	sim.Advance(1)
	simtest.Equal(t, "the end of the chain", simtest.Get(t, p.Matrix, chain[5000]).Origin.X, 5000)
	simtest.Equal(t, "despawned and left", []int{p.DespawnTree(chain[3]), sim.World().Len()}, []int{4998, 3})
}

func TestDrawingBlendsTheLastTwoStepsAndLeavesNoStreak(t *testing.T) {
	sim, p := setUp(t)
	fast := p.Velocity.With(vec.Vec3{X: 60})
	posed, point := p.Spawn(atX(0), fast, p.DrawnPose.Zero()), sim.World().Spawn(p.Position.Zero(), fast, p.DrawnPoint.Zero())
	rider := p.Spawn(atX(100), p.Parent.With(point), p.DrawnPose.Zero())
	drawn := func(steps int) []float32 {
		sim.Tick(steps, 0.25)
		return []float32{simtest.Get(t, p.DrawnPose, posed).Matrix.Origin.X, simtest.Get(t, p.DrawnPoint, point).X, simtest.Get(t, p.DrawnPose, rider).Matrix.Origin.X}
	}
	simtest.Equal(t, "after three steps", drawn(3), []float32{2.25, 2.25, 102.25})
	for _, e := range []soa.Entity{posed, point} {
		p.Position.Set(e, vec.Vec3{X: 50})
		p.Teleport(e)
	}
	simtest.Equal(t, "after a teleport", drawn(0), []float32{50, 50, 150})
	simtest.Equal(t, "a step later", drawn(1), []float32{50.25, 50.25, 150.25})

	access := sim.World().NewAccess()
	commands := access.Commands()
	sim.Run("spawn", access, func(systems.Context) error {
		commands.At(0).Spawn(p.Position.With(vec.Vec3{X: 70}), p.DrawnPoint.Zero())
		return nil
	})
	sim.Tick(1, 0.25)
	spawned := new(soa.Query).With(p.DrawnPoint).Without(p.Velocity).AppendEntities(nil)[0]
	simtest.Equal(t, "a spawn", simtest.Get(t, p.DrawnPoint, spawned).X, 70)
}

func TestWrapIsNeverDrawnHalfway(t *testing.T) {
	sim, p := setUp(t)
	settings := flock.Module.Defaults()
	settings.Size, settings.MaxSpeed = flock.Box{X: 100, Y: 100}, 12
	f, err := flock.Module.Install(sim.Schedule, settings)
	simtest.Must(t, err)
	boid := sim.World().Spawn(f.Boid.Zero(), p.Position.With(vec.Vec3{X: 99.9}), p.Velocity.With(vec.Vec3{X: 12}), p.DrawnPoint.Zero())
	sim.Tick(1, 0.75)
	simtest.Equal(t, "drawn", fmt.Sprintf("%.2f", simtest.Get(t, p.DrawnPoint, boid).X), "0.05")
}

func TestChildFollowsTheArcOfATurningParent(t *testing.T) {
	sim, p := setUp(t)
	pose := atX(0)
	pose.Rotation = vec.AxisAngle(yAxis, 170*math.Pi/180)
	hub := p.Spawn(pose, p.DrawnPose.Zero())
	tip := p.Spawn(atX(10), p.Parent.With(hub), p.DrawnPose.Zero())
	sim.Advance(1)
	p.Rotation.Set(hub, pose.Rotation.Inverse())
	sim.Tick(0, 0.5)
	wantNear(t, "halfway from 170° to -170°", simtest.Get(t, p.DrawnPose, tip).Matrix, vec.Compose(vec.Vec3{X: -10}, vec.AxisAngle(yAxis, math.Pi), atX(0).Scale))
}

func TestKernelsGiveTheBitsOfPackageVec(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		sim, p := setUp(t)
		r := vec.NewRand(3, 0, 0, 0)
		var entities []soa.Entity
		var before, after []transform.Pose
		for i := range 100 {
			before, after = append(before, anyPose(&r)), append(after, anyPose(&r))
			if i == 5 {
				before[i].Rotation, after[i].Rotation = vec.Quat{}, vec.Quat{}
			}
			entities = append(entities, p.Spawn(before[i], p.DrawnPose.Zero(), p.DrawnPoint.Zero()))
		}
		exclusive := sim.World().NewAccess()
		exclusive.Exclusive()
		sim.Run("change", exclusive, func(systems.Context) error {
			for i, e := range slices.Backward(entities) {
				sim.World().Add(e, p.Position.With(after[i].Position), p.Rotation.With(after[i].Rotation), p.Scale.With(after[i].Scale))
			}
			return nil
		})
		sim.Tick(1, 0.375)
		for i, e := range entities {
			a, b, point := after[i], before[i], simtest.Get(t, p.DrawnPoint, e)
			blended := vec.Compose(a.Position.Lerp(b.Position, 0.625), a.Rotation.Nlerp(b.Rotation, 0.625), a.Scale.Lerp(b.Scale, 0.625))
			simtest.Equal(t, "matrix", simtest.Get(t, p.Matrix, e), a.Matrix())
			simtest.Equal(t, "drawn pose", simtest.Get(t, p.DrawnPose, e).Matrix, blended)
			simtest.Equal(t, "drawn point", vec.Vec3{X: point.X, Y: point.Y, Z: point.Z}, blended.Origin)
		}
	})
}

func Example() {
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	motion, poses := transform.Moving.Use(s), transform.Placing.Use(s)
	ship := poses.Spawn(transform.At(vec.Vec3{}), motion.Velocity.With(vec.Vec3{X: 60}))
	mast := poses.Spawn(transform.At(vec.Vec3{Y: 5}), poses.Parent.With(ship))
	if err := s.Step(nil); err != nil {
		panic(err)
	}
	matrix, _ := poses.Matrix.Get(mast)
	fmt.Println(matrix.Origin)
	// Output: {1 5 0}
}
