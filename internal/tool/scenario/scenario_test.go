package scenario_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/internal/tool/scenario"
)

// A change to any of these needs a new skein.SimulationVersion, once there is a release.
var golden = map[string]string{
	"flock":      "2ac86c3a2f2eec65",
	"spinners":   "ff4e8b53432a6b60",
	"materials":  "ae612be8bb988cee",
	"particles":  "be61b701c9adcfaa",
	"transforms": "8b59ba4bf96e0346",
	"events":     "169138efbefd7abf",
	"churn":      "1a6bcab8cc5db76b",
}

func start(t *testing.T, s *skein.Scenario, workers, entities int) *skein.Stage {
	t.Helper()
	stage, err := s.Start(skein.New(skein.Config{Workers: workers, Seed: 1}), skein.Options{Entities: &entities})
	simtest.Must(t, err)
	t.Cleanup(func() { simtest.Must(t, stage.Stop()) })
	return stage
}

func TestGoldenHashesHoldOnAnyWorkersKernelAndFrameRate(t *testing.T) {
	for _, s := range scenario.All() {
		t.Run(s.Name(), func(t *testing.T) {
			kerneltest.Each(t, func(t *testing.T) {
				for workers, fps := range simtest.Size(map[int]float64{1: 60, 2: 30, 3: 144, 16: 60}, map[int]float64{3: 144}) {
					stage := start(t, s, workers, 4500)
					simtest.Must(t, stage.Run(t.Context(), skein.Loop{Steps: 18, FPS: fps}))
					simtest.Equal(t, "hash of "+s.Name(), fmt.Sprintf("%016x", stage.Hash()), golden[s.Name()])
				}
			})
		})
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	if debug.Enabled || testing.Short() {
		t.Skip("audits allocate, and it is too long to emulate")
	}
	for _, s := range scenario.All() {
		stage := start(t, s, 2, 4500)
		frames := func() {
			for range 20 {
				simtest.Must(t, stage.Frame(time.Second/60))
			}
		}
		for s.Name() == "particles" && stage.Schedule().Steps() < 140 { // until the first have died
			frames()
		}
		// The runtime may start a thread at any time, so this asks for less than one in 20 frames.
		simtest.Equal(t, "allocations in 20 frames of "+s.Name(), testing.AllocsPerRun(4, frames), 0)
	}
}

func TestEveryScenarioRunsEmptyAndAlone(t *testing.T) {
	for _, s := range scenario.All() {
		for entities := range 2 {
			stage := start(t, s, 2, entities)
			simtest.Must(t, stage.Run(t.Context(), skein.Loop{Steps: 3}))
			simtest.Equal(t, "steps", stage.Schedule().Steps(), 3)
		}
	}
}

func TestFlockResizes(t *testing.T) {
	stage := start(t, scenario.Flock(), 2, 100)
	for _, n := range []int{300, 20} {
		simtest.Must(t, stage.Resize(n))
		simtest.Must(t, stage.Step())
		simtest.Equal(t, "boids", len(stage.Movers()), n)
	}
	simtest.Fails(t, stage.Resize(-1), "there cannot be -1 entities")
}
