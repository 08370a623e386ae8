package skein_test

import (
	"runtime"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
)

func startAndStop(t testing.TB) {
	app := skein.New(skein.Config{Workers: 2})
	simtest.Must(t, app.Start())
	simtest.Must(t, app.Step())
	simtest.Must(t, app.Stop())
}

func BenchmarkEmptyApp(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		startAndStop(b)
	}
}

func TestEmptyAppIsSmall(t *testing.T) {
	if runtime.GOOS == "windows" || runtime.GOOS == "js" {
		t.Skip("the profiler's history is on the heap here")
	}
	startAndStop(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	startAndStop(t)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
		t.Errorf("it allocated %d bytes", used)
	}
}
