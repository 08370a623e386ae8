package animation_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/animation"
)

var walk, run, die = gfx.Clips.Named("walk"), gfx.Clips.Named("run"), gfx.Clips.Named("die")

func TestSwitchingClips(t *testing.T) {
	p := animation.Playback{Clip: walk, Time: 3, Speed: 2}
	p.Play(walk, 0.5)
	simtest.Equal(t, "the same clip again", p, animation.Playback{Clip: walk, Time: 3, Speed: 2})

	p.Play(run, 0.5)
	fade := animation.Fade{Clip: walk, Time: 3, Speed: 2, Weight: 1, Rate: 2}
	simtest.Equal(t, "another", p, animation.Playback{Clip: run, Speed: 2, Fade: fade})

	p.Time, p.Fade.Weight = 0.125, 0.75
	back, third := p, p
	back.Play(walk, 0.5)
	reversed := animation.Fade{Clip: run, Time: 0.125, Speed: 2, Weight: 0.25, Rate: 2}
	simtest.Equal(t, "going back", back, animation.Playback{Clip: walk, Time: 3, Speed: 2, Fade: reversed})

	third.PlayOnce(die, 0.5)
	simtest.Equal(t, "a third", third, animation.Playback{Clip: die, Speed: 2, Once: true, Fade: fade})

	p.Play(die, 0)
	simtest.Equal(t, "a cut", p, animation.Playback{Clip: die, Speed: 2})
}

func TestTimeStaysExactForDaysAndFadesEnd(t *testing.T) {
	const month = 30 * 24 * 3600
	sim := simtest.New(t, 1)
	a := animation.Module.Use(sim.Schedule)
	p := animation.Playback{Clip: walk, Speed: -0.5}
	p.Play(run, 0.25)
	p.Time = month
	e := sim.World().Spawn(a.Playback.With(p))
	sim.Advance(60)
	got := simtest.Get(t, a.Playback, e)
	if math.Abs(got.Time-(month-0.5)) > 1e-6 || got.Fade != (animation.Fade{}) {
		t.Errorf("after a second it is %+v", got)
	}
}

// restless returns a crowd whose units change their clips at random.
func restless(t testing.TB, workers int) *simtest.Sim {
	sim := simtest.New(t, workers)
	a := animation.Module.Use(sim.Schedule)
	sim.World().SpawnBatch(5000, a.Playback.With(animation.Playback{Speed: 1}))
	clips := []asset.Ref[gfx.Clip]{walk, run, die}
	var q soa.Query
	column := soa.Write(&q, a.Playback)
	sim.Each("switch", &q, func(ctx systems.Context, c soa.Chunk) {
		playbacks := column.In(c)
		for i, e := range c.Entities() {
			if random := ctx.Rand(e, 0); random.IntN(10) == 0 {
				playbacks[i].Play(clips[random.IntN(len(clips))], random.Float32())
				playbacks[i].Speed = random.Range(0.5, 2)
			}
		}
	})
	return sim
}

func TestGoldenHashHoldsOnAnyWorkersAndAfterARollback(t *testing.T) {
	for _, workers := range []int{1, 3} {
		sim := restless(t, workers)
		sim.Advance(20)
		var state systems.State
		sim.Save(&state)
		sim.Advance(5)
		sim.Restore(&state)
		sim.Advance(20)
		simtest.Equal(t, "hash", fmt.Sprintf("%016x", sim.World().Hash()), "0db1ddb2f1486285")
	}
}

func TestSteadyStepAllocatesNothing(t *testing.T) {
	if debug.Enabled {
		t.Skip("the checks of a debug build allocate")
	}
	sim := restless(t, 2)
	sim.Advance(3)
	step := func(w *jobs.Worker) { simtest.Must(t, sim.Step(w)) }
	simtest.Equal(t, "allocations", testing.AllocsPerRun(20, func() { sim.Pool.Do(step) }), 0)
}

func BenchmarkAdvance50000(b *testing.B) {
	sim := simtest.New(b, 1)
	a := animation.Module.Use(sim.Schedule)
	sim.World().SpawnBatch(50_000, a.Playback.With(animation.Playback{Clip: walk, Speed: 1}))
	for b.Loop() {
		sim.Advance(1)
	}
}
