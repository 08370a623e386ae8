package bench

import "testing"

// BenchmarkSuites runs the cases of "skein bench" under "go test -bench".
func BenchmarkSuites(b *testing.B) {
	for _, each := range benchmarks() {
		b.Run(each.id, func(b *testing.B) {
			r, err := each.measure(b.Context(), max(b.N, 5))
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(r.OursNS, "ns/op")
			b.ReportMetric(r.BaselineNS, "baseline-ns/op")
			b.ReportMetric(r.Cost, "cost")
		})
	}
}

// BenchmarkExperiments runs each experiment once, in turns as the command does, and then
// reports each of its rows as a benchmark.
func BenchmarkExperiments(b *testing.B) {
	for _, name := range []string{"layout", "classic"} {
		b.Run(name, func(b *testing.B) {
			f := &flags{IDs: []string{name}}
			l := &lab{ctx: b.Context(), flags: f}
			if err := f.experiment()(l); err != nil {
				b.Fatal(err)
			}
			for _, r := range l.Rows {
				b.Run(r.id(), func(b *testing.B) { b.ReportMetric(r.NS, "ns/op") })
			}
		})
	}
}
