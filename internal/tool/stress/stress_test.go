package stress_test

import (
	"context"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/tool/stress"
)

// The trials here are arithmetic, so nothing depends on the machine.
func TestSearchFindsTheLimitAndSaysWhatSetsIt(t *testing.T) {
	linear := func(n, _ float64) float64 { return n / 1e4 }
	for name, c := range map[string]struct {
		cost      func(n, frames float64) float64
		memory    int64
		interrupt int
		lo, hi    int
		want      string
	}{
		"linear":           {linear, 1 << 40, 0, 94_000, 100_000, "budget true"},
		"quadratic":        {func(n, _ float64) float64 { return n * n / 1e6 }, 1 << 40, 0, 2980, 3162, "budget true"},
		"dearer with time": {func(n, frames float64) float64 { return n / 1e4 * math.Cbrt(frames/100) }, 1 << 40, 0, 41_000, 55_100, "budget true"},
		"never":            {func(_, _ float64) float64 { return 11 }, 1 << 40, 0, 0, 0, "budget false"},
		"free":             {func(_, _ float64) float64 { return 1 }, 1 << 40, 0, 1e6, 1e6, "maximum true"},
		"short of memory":  {linear, 4e6, 0, 18_000, 20_000, "memory true"},
		"interrupted":      {linear, 1 << 40, 3, 800, 800, "interrupt false"},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		trials := 0
		r, _ := stress.Search{Budget: 10, Least: 100, Most: 1e6, Memory: c.memory, Frames: 100, ConfirmFrames: 600,
			Try: func(ctx context.Context, n, frames int) (stress.Trial, error) {
				if trials++; trials == c.interrupt {
					cancel()
				}
				if 100*int64(n) > c.memory {
					t.Errorf("%s: %d entities exceed the memory", name, n)
				}
				cost := c.cost(float64(n), float64(frames))
				return stress.Trial{Entities: n, P50: cost, P99: cost, Holds: cost <= 10, Bytes: 100 * int64(n)}, ctx.Err()
			}}.Run(ctx)
		cancel()
		if r.MaxEntities < c.lo || r.MaxEntities > c.hi || fmt.Sprint(r.LimitedBy, " ", r.Confirmed) != c.want || trials > 16 {
			t.Errorf("%s: after %d trials, %d entities, %s, %v", name, trials, r.MaxEntities, r.LimitedBy, r.Confirmed)
		}
	}
}

func TestTrialJudgesOnlyTheFramesAfterItsWarmup(t *testing.T) {
	var stage *skein.Stage
	setUp := func(s *skein.Stage, _ *struct{}) error {
		stage = s
		return nil
	}
	scenario := skein.Define(skein.Recipe[struct{}]{Name: "empty", Setup: setUp})
	trial, err := stress.Subject{Scenario: scenario, Budget: time.Hour, Warmup: 70}.Try(t.Context(), 1, 5)
	simtest.Must(t, err)
	simtest.Equal(t, "frames judged", trial.Frames, 5)
	simtest.Equal(t, "steps run", stage.Schedule().Steps(), 75)
}

func TestATrialThatStopsEarlyTakesPercentilesOfTheFramesThatItRan(t *testing.T) {
	setUp := func(*skein.Stage, *struct{}) error { return nil }
	scenario := skein.Define(skein.Recipe[struct{}]{Name: "empty", Setup: setUp})
	trial, err := stress.Subject{Scenario: scenario, Budget: -1}.Try(t.Context(), 1, 1000)
	simtest.Must(t, err)
	if trial.Holds || trial.Frames >= 100 || trial.P99 < trial.P50 {
		t.Errorf("got %+v", trial)
	}
}
