package scenario_test

import (
	"math"
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/strand"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/profiler"
)

// BenchmarkSpan measures the mean work and span of a step at a million entities, without its listeners. Systems count
// as running in turn. Each step is rolled back and run again, and each stretch of it counts with its quickest time.
func BenchmarkSpan(b *testing.B) {
	for _, s := range []*skein.Scenario{scenario.Flock(), scenario.Churn(), scenario.Events()} {
		b.Run(s.Name(), func(b *testing.B) {
			stage, err := s.Start(skein.New(skein.Config{Workers: 1, Seed: 1}), skein.Options{Entities: new(1_000_000)})
			simtest.Must(b, err)
			defer func() { simtest.Must(b, stage.Stop()) }()
			for range 20 {
				simtest.Must(b, stage.Step())
			}

			var before skein.Snapshot
			var work, span float64
			for b.Loop() {
				stage.Save(&before)
				stepWork, stepSpan := measureStep(b, stage, &before)
				work += stepWork.Seconds()
				span += stepSpan.Seconds()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*work/float64(b.N), "work-ms")
			b.ReportMetric(1000*span/float64(b.N), "span-ms")
			b.ReportMetric(100*span/work, "span-%")
		})
	}
}

// measureStep runs the step after a snapshot three times.
func measureStep(b *testing.B, stage *skein.Stage, before *skein.Snapshot) (work, span time.Duration) {
	var meters [3]strand.Meter
	listened := time.Duration(math.MaxInt64)
	for i := range meters {
		stage.Restore(before)
		earlier := listening(stage)
		meters[i].Workers = 16
		var tracker strand.Tracker
		tracker.Attach().Meter = &meters[i]
		meters[i].Measure(func() { simtest.Must(b, stage.Step()) })
		tracker.Detach()
		listened = min(listened, listening(stage)-earlier)
		if !meters[0].KeepQuickest(&meters[i]) {
			b.Fatal("the step took another shape when it ran again")
		}
	}
	work, span = meters[0].Result()
	return work - listened, span - listened
}

// listening returns how long the listeners have run in all.
func listening(stage *skein.Stage) (total time.Duration) {
	for _, zone := range stage.Profiler().Capture().Zones {
		if zone.Kind == profiler.Listener {
			total += zone.Wall.Total
		}
	}
	return total
}
