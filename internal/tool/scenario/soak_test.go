package scenario_test

import (
	"runtime"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/internal/tool/scenario"
)

func TestChurnKeepsMemoryAndGoroutinesFlat(t *testing.T) {
	if testing.Short() || debug.Race {
		t.Skip("it runs many thousands of steps")
	}
	stage := start(t, scenario.Churn(), 2, 500)
	after := func(steps int) (bytes uint64, goroutines int) {
		simtest.Must(t, stage.Run(t.Context(), skein.Loop{Steps: steps}))
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return memory.HeapAlloc, runtime.NumGoroutine()
	}
	warm, workers := after(5000)
	bytes, goroutines := after(simtest.Effort(100_000, 20_000))
	if bytes > warm+64<<10 || goroutines > workers {
		t.Errorf("%d bytes and %d goroutines became %d and %d", warm, workers, bytes, goroutines)
	}
}
