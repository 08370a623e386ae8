package particles_test

import (
	"fmt"
	"image/color"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/particles"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

func TestCountsFollowBirthsAndDeathsOnAnyWorkers(t *testing.T) {
	var hashes []uint64
	for _, workers := range []int{1, 3} {
		sim := simtest.New(t, workers)
		p, r, births := particles.Module.Use(sim.Schedule), vec.NewRand(1, 0, 0, 0), []int(nil)
		for step := range 60 {
			n := r.IntN(3000) * r.IntN(2) // each lives for ten steps
			effect := particles.Effects.MustAdd(sim.Assets(), fmt.Sprint(step), &particles.Effect{Burst: uint32(n), Life: [2]float32{0.158, 0.16}, Speed: [2]float32{1, 2}, Drag: float32(step % 2)})
			sim.World().Spawn(p.Position.Zero(), p.Emitter.With(particles.Emitter{Effect: effect, Once: true}))
			sim.Advance(1)
			births = append(births, n)
			alive := 0
			for _, n := range births[max(0, step-9):] {
				alive += n
			}
			simtest.Equal(t, "particles and entities", []int{p.Len(), sim.World().Len()}, []int{alive, alive})
		}
		hashes = append(hashes, sim.Hash())
	}
	simtest.Equal(t, "hash", hashes[1], hashes[0])
}

func TestEffectFromAFileFallsFadesAndIsDrawn(t *testing.T) {
	f := simtest.NewFolder(t, "bad.particles", `{"version": 1, "life": [2, 1]}`,
		"jet.particles", `{"version": 1, "burst": 50, "speed": [6, 6], "direction": [2, 0, 0], "gravity": 8, "size": [1, 3], "color": ["#ff0000", "#0000ff"]}`)
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{Assets: f.Store})
	p, list := particles.Module.Use(s), new(gfx.DrawList)
	_, _, err := particles.Effects.Load(f.Store, "bad.particles")
	simtest.Fails(t, err, "bad.particles: its life and speed")
	jet, _, err := particles.Effects.Load(f.Store, "jet.particles")
	simtest.Must(t, err)
	s.World().Spawn(p.Position.With(vec.Vec3{Y: 5}), p.Emitter.With(particles.Emitter{Effect: jet}))
	for range 31 {
		simtest.Must(t, s.Step(nil))
	}
	visibility.Module.Use(s).SetTarget(visibility.Target{List: list})
	simtest.Must(t, s.Frame(nil, 0, 0))
	simtest.Equal(t, "runs and points", []int{len(list.Runs), len(list.Runs[0].Points)}, []int{1, 50})
	for _, point := range list.Runs[0].Points {
		if point.Position.Sub(vec.Vec3{X: 2.95, Y: 4.03}).Length() > 0.06 || vec.Abs(point.Scale-2) > 1e-3 || simtest.ColorDistance(point.Tint, color.NRGBA{R: 127, B: 127, A: 255}) > 2 {
			t.Fatalf("after half a second a particle is %v", point)
		}
	}
}

func TestEachDrawnParticleNamesItsEntityIfTheListAsks(t *testing.T) {
	sim := simtest.New(t, 2)
	p := particles.Module.Use(sim.Schedule)
	for _, name := range []string{"one", "another"} { // their particles share chunks
		effect := &particles.Effect{Rate: 30_000, Speed: [2]float32{1, 2}, Spread: 1}
		emitter := particles.Emitter{Effect: particles.Effects.MustAdd(sim.Assets(), name, effect)}
		sim.World().Spawn(p.Position.Zero(), p.Emitter.With(emitter))
	}
	list := &gfx.DrawList{Identify: true}
	visibility.Module.Use(sim.Schedule).SetTarget(visibility.Target{List: list})
	sim.Tick(5, 0)
	drawn := 0
	for _, run := range list.Runs {
		for i, point := range run.Points {
			simtest.Equal(t, "velocity", simtest.Get(t, p.Velocity, run.Entities[i]), point.Heading)
			drawn++
		}
	}
	simtest.Equal(t, "all are drawn, in several chunks", drawn == p.Len() && drawn > 4096, true)
}

func TestVersion1EffectLoadsWhole(t *testing.T) {
	store := simtest.Reopen(t, "testdata").Store
	particles.Module.Use(systems.NewSchedule(soa.NewWorld(), systems.Config{Assets: store}))
	ref, _, err := particles.Effects.Load(store, "v1.particles")
	simtest.Must(t, err)
	e := particles.Effects.Get(store, ref)
	simtest.Equal(t, "numbers",
		[]float32{float32(e.Burst), e.Rate, e.Life[0], e.Life[1], e.Speed[0], e.Speed[1], e.Direction.Y, e.Spread, e.Radius, e.Gravity, e.Drag, e.Size[0], e.Size[1], e.Glow},
		[]float32{7, 20, 1, 2, 3, 4, 1, 0.5, 0.25, 9, 1.5, 0.5, 0.125, 2})
	simtest.Equal(t, "colours", e.Color, [2]color.NRGBA{{R: 255, G: 128, A: 255}, {}})
	simtest.Equal(t, "mesh", e.Mesh, gfx.Cube)
}

func Example() {
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	p := particles.Module.Use(schedule)
	effect := &particles.Effect{Burst: 40, Speed: [2]float32{2, 5}, Gravity: 9.8, Glow: 2}
	sparks := particles.Effects.MustAdd(schedule.Assets(), "sparks", effect)
	schedule.World().Spawn(p.Position.Zero(), p.Emitter.With(particles.Emitter{Effect: sparks, Once: true}))
	if err := schedule.Step(nil); err != nil {
		panic(err)
	}
	fmt.Println(p.Len())
	// Output: 40
}
