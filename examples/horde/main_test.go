package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	builtin "github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/flow"
	"github.com/skein/skein/systems/transform"
)

func start(t testing.TB, s *skein.Scenario, entities int) *skein.Stage {
	t.Helper()
	stage, err := s.Start(skein.New(skein.Config{Seed: 1}), skein.Options{Entities: &entities})
	simtest.Must(t, err)
	t.Cleanup(func() { simtest.Must(t, stage.Stop()) })
	return stage
}

func TestBothArmiesFightOnOutsideTheWallsWithoutGarbage(t *testing.T) {
	if testing.Short() {
		t.Skip("1,500 steps")
	}
	stage := start(t, scenario, 3000)
	flows, motion := flow.Module.Use(stage.Schedule()), transform.MotionOf(stage.World())
	living := new(soa.Query).With(flows.Follow)
	frames := func() {
		for range 50 {
			simtest.Must(t, stage.Frame(time.Second/60))
		}
	}
	for range 30 {
		frames()
		for _, e := range living.AppendEntities(nil) {
			if at := simtest.Get(t, motion.Position, e); flows.View().Blocked(at) {
				t.Fatalf("%v is in a wall at %v", e, at)
			}
		}
	}
	for _, army := range stage.Metrics() {
		if army.Value < 500 || army.Value > 1450 {
			t.Errorf("the %s has %v of 1,500 left", army.Name, army.Value)
		}
	}
	if !debug.Enabled {
		simtest.Equal(t, "allocations in 50 frames", testing.AllocsPerRun(4, frames), 0)
	}
}

func TestSkirmishHasTheSameBitsEverywhere(t *testing.T) {
	stage := start(t, scenario, 300)
	simtest.Must(t, stage.Run(t.Context(), skein.Loop{Steps: 600, FPS: 60}))
	simtest.Equal(t, "hash", fmt.Sprintf("%016x", stage.Hash()), "5d279ff33457a972")
}

func TestVerify(t *testing.T) {
	var output strings.Builder
	program := cli.Program{Scenarios: []*skein.Scenario{scenario}}
	line := fmt.Sprintf("verify horde --entities 2100 --steps %d --set range=90", simtest.Effort(32, 4))
	if status := program.Run(t.Context(), strings.Fields(line), &output, &output); status != 0 {
		t.Errorf("status %d\n%s", status, &output)
	}
}

// BenchmarkAgainstFlock reports the ratio of the 95th percentiles of 1,500 steps, taken by turns of 50.
func BenchmarkAgainstFlock(b *testing.B) {
	for b.Loop() {
		stages := [...]*skein.Stage{start(b, scenario, 50_000), start(b, builtin.Flock(), 50_000)}
		var times [2][]time.Duration
		for turn := range 60 {
			for range 50 {
				began := time.Now()
				simtest.Must(b, stages[turn%2].Step())
				times[turn%2] = append(times[turn%2], time.Since(began))
			}
		}
		slices.Sort(times[0])
		slices.Sort(times[1])
		for _, percent := range []int{50, 95, 99} {
			i := 1500 * percent / 100
			b.ReportMetric(float64(times[0][i])/float64(times[1][i]), fmt.Sprintf("p%d-ratio", percent))
		}
		b.ReportMetric(times[0][1425].Seconds()*1000, "p95-ms")
	}
}
