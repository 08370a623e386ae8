package scenario_test

import (
	"slices"
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/strand"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/profiler"
)

// BenchmarkSpan measures the work of a step, which is its time on one processor, and its span, which is its time on
// any number. Both leave out the listeners, and are those of the median step. Systems count as running in turn.
func BenchmarkSpan(b *testing.B) {
	for _, s := range []*skein.Scenario{scenario.Flock(), scenario.Churn(), scenario.Events()} {
		b.Run(s.Name(), func(b *testing.B) {
			stage, err := s.Start(skein.New(skein.Config{Workers: 1, Seed: 1}), skein.Options{Entities: new(1_000_000)})
			simtest.Must(b, err)
			defer func() { simtest.Must(b, stage.Stop()) }()
			meter := &strand.Meter{Workers: 16}
			var tracker strand.Tracker
			tracker.Attach().Meter = meter
			defer tracker.Detach()
			for range 20 {
				simtest.Must(b, stage.Step())
			}

			var works, spans []time.Duration
			for b.Loop() {
				meter.Overlap = 0
				listened, start := listening(stage), time.Now()
				simtest.Must(b, stage.Step())
				work := time.Since(start)
				work -= listening(stage) - listened
				works = append(works, work)
				spans = append(spans, work-meter.Overlap)
			}
			work, span := median(works), median(spans)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*work, "work-ms")
			b.ReportMetric(1000*span, "span-ms")
			b.ReportMetric(100*span/work, "span-%")
		})
	}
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

// median is in seconds.
func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds()
}
