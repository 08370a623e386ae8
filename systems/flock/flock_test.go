package flock_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/vec"
)

// The first boid has the others at offsets (0.3, 0) and (0, 0.8), which do not wrap.
func TestEachRuleAloneMatchesACaseWorkedOnPaper(t *testing.T) {
	three := []boid{
		{vec.Vec3{X: 5, Y: 5}, vec.Vec3{X: 1}},
		{vec.Vec3{X: 5.3, Y: 5}, vec.Vec3{Y: 2}},
		{vec.Vec3{X: 5, Y: 5.8}, vec.Vec3{X: -1}},
	}
	for rule, c := range map[string]struct {
		settings flock.Settings
		want     string
	}{
		"cohesion":   {flock.Settings{Cohesion: 60}, "{1.150 0.400 0.000}"},   // + (0.3, 0.8) / 2
		"alignment":  {flock.Settings{Alignment: 30}, "{0.250 0.500 0.000}"},  // + ((-1, 2) / 2 - (1, 0)) / 2
		"separation": {flock.Settings{Separation: 60}, "{0.808 0.000 0.000}"}, // - (0.3, 0) × (1 - 0.09 / 0.25)
	} {
		s := c.settings
		s.Size, s.Radius, s.Personal, s.MaxSpeed, s.FOV = flock.Box{X: 10, Y: 10}, 1, 0.5, 100, 360
		w := newWorld(t, 1, s, three...)
		w.Advance(1)
		simtest.Equal(t, rule, fmt.Sprintf("%.3f", w.state(t)[0].v), c.want)
	}
}

func TestMirroredInputGivesMirroredSteering(t *testing.T) {
	mirror := vec.Vec3{X: -1, Y: 1, Z: 1}
	var original, mirrored []boid
	for _, b := range ball(300, cube(8), 2) {
		b.p.X = vec.Floor(b.p.X*1024) / 1024 // so that mirroring it is exact
		original, mirrored = append(original, b), append(mirrored, boid{cube(8).Wrap(b.p.Mul(mirror)), b.v.Mul(mirror)})
	}
	a, b := newWorld(t, 2, standard(cube(8)), original...), newWorld(t, 2, standard(cube(8)), mirrored...)
	a.Advance(1)
	b.Advance(1)
	reflected := b.state(t)
	for i, got := range a.state(t) {
		if got.v.Mul(mirror).Sub(reflected[i].v).Length() > 1e-5 {
			t.Fatalf("boid %d: %v, and in the mirror %v", i, got.v, reflected[i].v)
		}
	}
}

func TestTwoBoidsOnOnePointSeeEachOtherOnly(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		at := vec.Vec3{X: 1, Y: 1, Z: 1}
		w := newWorld(t, 1, standard(cube(9)), boid{at, vec.Vec3{X: 3}}, boid{at, vec.Vec3{Y: 3}}, boid{p: at.Scale(5)}, boid{p: at.Scale(5)})
		w.checkStep(t, 1)
		simtest.Equal(t, "neighbours", w.Neighbours(), 1)
		simtest.Equal(t, "boids at rest", w.state(t)[3], boid{p: at.Scale(5)})
	})
}

func TestWrappingLandsInsideAndPublishes(t *testing.T) {
	s := standard(cube(100))
	s.MinSpeed = 0
	w := newWorld(t, 1, s, boid{vec.Vec3{Y: 9}, vec.Vec3{X: -6e-6}}, boid{vec.Vec3{X: 50, Y: 99.99, Z: 99.99}, vec.Vec3{Y: 2, Z: 2}}, boid{p: vec.Vec3{X: 20}})
	jumps := map[soa.Entity]string{}
	w.Wrapped.Listen("test", nil, func(_ systems.Context, events []flock.Wrapped) error {
		for _, e := range events {
			jumps[e.Boid] += fmt.Sprintf("%.0f", e.Jump)
		}
		return nil
	})
	w.checkStep(t, 1)
	simtest.Equal(t, "x after -1e-7", w.state(t)[0].p.X, 0)
	simtest.Equal(t, "jumps", fmt.Sprint(jumps), "map[entity 1:{0 0 0} entity 2:{0 -100 -100}]")
}

func TestMemoryFollowsTheBoidsAndNotTheBox(t *testing.T) {
	bytesFor := func(side float32) uint64 {
		w := newWorld(t, 2, standard(cube(side)))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		w.Spawn(1000)
		w.Advance(3)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	// Most of it is each worker's scratch memory.
	if small, large := bytesFor(10), bytesFor(1e6); large > small*11/10 || large > 2<<20 {
		t.Errorf("it took %d bytes in a small box, and %d in a large one", small, large)
	}
}

func TestPositionThatIsNotFiniteNamesTheEntity(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
			w := newWorld(t, 2, standard(cube(10)))
			victim, access := w.Spawn(5000)[3210], w.World().NewAccess()
			position := soa.WriteLookup(access, w.Position)
			w.Run("vandal", access, func(systems.Context) error {
				position.Set(victim, vec.Vec3{Y: float32(bad)})
				return nil
			}).Before(flock.Wrap)
			w.Advance(1)
			simtest.Fails(t, w.Try(), fmt.Sprintf(`system "flock.grid" failed in step 1: entity 3211 is at {0 %v 0}`, bad))
		}
	})
}

func TestSettingsCanChangeBetweenSteps(t *testing.T) {
	w := newWorld(t, 2, standard(cube(6)))
	w.boids = append(w.boids, w.Spawn(400)...)
	w.Advance(1)
	w.Settings.Set(standard(cube(9)))
	w.checkStep(t, 1)
	w.Settings.Set(standard(cube(1)))
	simtest.Fails(t, w.Try(), "size is 1 on x, and must be from 2")
}

func TestOneHashOnAnyWorkersAndKernel(t *testing.T) {
	box := flock.BoxFor(3000, 4, 1, false)
	kerneltest.Each(t, func(t *testing.T) {
		for settings, want := range map[flock.Settings]string{
			standard(box):                           "cd4b65fad4749df9",
			experiment(box, 230, flock.Periodic, 0): "ab4b97f5765b1a1a",
			experiment(box, 360, flock.Reflect, 0):  "a26ec2cb65352823",
			experiment(box, 360, flock.Periodic, 1): "5a9c6f9c7024b710",
		} {
			for _, workers := range simtest.Size([]int{1, 2, 3, 16}, []int{3}) {
				w := newWorld(t, workers, settings)
				w.Spawn(2500)
				w.Spawn(500, soa.Tag(w.World(), "other").Zero())
				w.Advance(18)
				if got := fmt.Sprintf("%016x", w.Hash()); got != want {
					t.Errorf("on %d workers the hash is %s; want %s", workers, got, want)
				}
			}
		}
	})
}

func Example() {
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{Seed: 1})
	settings := flock.Module.Defaults()
	settings.Size = flock.BoxFor(200, 4, settings.Radius, false)
	f, err := flock.Module.Install(s, settings)
	if err != nil {
		panic(err)
	}
	f.Spawn(200)
	for range 300 {
		if err := s.Step(nil); err != nil {
			panic(err)
		}
	}
	fmt.Println(f.Order() > 0.9)
	// Output: true
}
