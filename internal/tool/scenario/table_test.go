package scenario_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/internal/format/tablefile"
	"github.com/skein/skein/internal/schema/tabular"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/jobs"
	_ "github.com/skein/skein/parquet"
)

func startFlock(t testing.TB, boids, steps int) *skein.Stage {
	stage, err := scenario.Flock().Start(skein.New(skein.Config{Seed: 1}), skein.Options{Entities: &boids})
	simtest.Must(t, err)
	t.Cleanup(func() { simtest.Must(t, stage.Stop()) })
	for range steps {
		simtest.Must(t, stage.Step())
	}
	return stage
}

func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestSnapshotMakesNoCopyOfTheWorld(t *testing.T) {
	stage := startFlock(t, simtest.Size(400_000, 20_000), 0) // which takes 30 MB in the file
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	simtest.Must(t, stage.WriteSnapshot(io.Discard))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 5e6 {
		t.Errorf("writing a snapshot allocated %d bytes", allocated)
	}
}

// BenchmarkFrame times a step of the flock and a frame of its trajectory in turn, and gives their medians. A frame
// lasts until the operating system has all of it, and holds the simulation up until its values have been copied.
func BenchmarkFrame(b *testing.B) {
	for _, boids := range []int{1_000_000, 10_000_000} {
		b.Run(fmt.Sprint(boids), func(b *testing.B) {
			stage := startFlock(b, boids, 20) // so that the rows are in the order of space, and not that of spawning
			for _, name := range []string{"t.parquet", "t.csv", "t.csv.gz", "t.xyz"} {
				b.Run(name, func(b *testing.B) { timeFrames(b, stage, name) })
			}
		})
	}
}

func timeFrames(b *testing.B, stage *skein.Stage, name string) {
	file, err := os.Create(filepath.Join(b.TempDir(), name))
	simtest.Must(b, err)
	defer file.Close()
	world := liveHeap()
	export, err := tabular.NewExport(stage.Schedule(), tabular.Choice{Timed: true})
	simtest.Must(b, err)
	format, err := tablefile.KindOf(name).Format(export.Columns())
	simtest.Must(b, err)
	out := table.NewWriter(file, export.Columns(), format, stage.Pool().Workers(), table.Position{})

	var steps, waits, frames []time.Duration
	for b.Loop() {
		began := time.Now()
		simtest.Must(b, stage.Step())
		stepped := time.Now()
		stage.Pool().Do(func(w *jobs.Worker) { err = export.WriteFrame(w, out) })
		simtest.Must(b, err)
		waits = append(waits, time.Since(stepped))
		_, err = out.Flush()
		simtest.Must(b, err)
		frames = append(frames, time.Since(stepped))
		steps = append(steps, stepped.Sub(began))
	}
	b.ReportMetric((liveHeap()-world)/1e6, "extra-MB")
	runtime.KeepAlive(export)
	simtest.Must(b, out.Close())

	median := func(times []time.Duration) float64 {
		slices.Sort(times)
		return 1000 * times[len(times)/2].Seconds()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(steps), "step-ms")
	b.ReportMetric(median(waits), "wait-ms")
	b.ReportMetric(median(frames), "frame-ms")
	b.ReportMetric(median(frames)/median(steps), "frame/step")
}
