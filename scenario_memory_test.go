package skein_test

import (
	"runtime"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/internal/tool/scenario"
)

func liveHeap() int {
	runtime.GC()
	runtime.GC() // pools and finalizers let go of their memory one cycle late
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return int(memory.HeapAlloc)
}

// mostHeap returns the most live heap that a scenario has between the frames of a run.
func mostHeap(t *testing.T, s *skein.Scenario, entities int) (most int) {
	steps := 40 // rows have been reordered twice by then
	if s.Name() == "particles" {
		steps = 140 // the first have died
	}
	before := liveHeap()
	stage, err := s.Start(skein.New(skein.Config{Workers: 2, Seed: 1}), skein.Options{Entities: &entities})
	simtest.Must(t, err)
	for range 4 {
		simtest.Must(t, stage.Run(t.Context(), skein.Loop{Steps: steps / 4, Lockstep: true}))
		most = max(most, liveHeap()-before)
	}
	simtest.Must(t, stage.Stop())
	return most
}

// The declarations also cover garbage that waits for the collector, which is too erratic to test. The lower bound
// catches a declaration that would refuse counts that fit easily.
func TestBuiltInScenariosDeclareTheHeapThatTheyUse(t *testing.T) {
	if debug.Enabled || testing.Short() {
		t.Skip("audits take memory of their own, and it is too long to emulate")
	}
	// The difference between two counts leaves out what does not grow with them. One is twice the other, so that
	// rounding capacities up to powers of two wastes the same share of both.
	entities := simtest.Effort(50_000, 12_500)
	for _, s := range scenario.All() {
		used := (mostHeap(t, s, 2*entities) - mostHeap(t, s, entities)) / entities
		declared := s.BytesPerEntity()
		t.Logf("%s uses %d bytes an entity, and declares %d", s.Name(), used, declared)
		if used > declared || used < declared/3 {
			t.Errorf("%s: correct its BytesPerEntity", s.Name())
		}
	}
}
