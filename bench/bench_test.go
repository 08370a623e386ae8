package bench_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/skein/skein/bench"
	"github.com/skein/skein/internal/debug"
	"github.com/skein/skein/internal/simtest"
)

func run(t *testing.T, args string) (string, error) {
	var out strings.Builder
	err := bench.Command().Run(t.Context(), strings.Fields(args), &out, &out)
	return out.String(), err
}

// Each benchmark checks its own results. Nothing here depends on how long they take.
func TestBenchmarksGiveRightResults(t *testing.T) {
	if testing.Short() || debug.Race {
		t.Skip("they are too large to instrument or emulate")
	}
	out, err := run(t, "jobs soa spatial frame profiler flock/100k flock/mixed --rounds 1 --json")
	simtest.Must(t, err)
	var report struct {
		Results []struct {
			ID       string
			Cost     float64
			Rounds   int
			Ours     float64 `json:"ours_ns"`
			Baseline float64 `json:"baseline_ns"`
		}
	}
	simtest.Must(t, json.Unmarshal([]byte(out), &report))
	simtest.Equal(t, "results", len(report.Results), 26)
	for _, r := range report.Results {
		if r.Cost <= 0 || r.Rounds == 1 && r.Cost != r.Ours/r.Baseline {
			t.Errorf("%+v", r)
		}
	}
}

func TestOutputIsInGoBenchmarkFormat(t *testing.T) {
	out, err := run(t, "frame/events --rounds 1 --count 2")
	simtest.Must(t, err)
	simtest.Equal(t, "result lines", strings.Count(out, "\nBenchmarkFrame/events-"), 2)
	_, err = run(t, "soa/typo")
	simtest.Fails(t, err, `no benchmark or suite "soa/typo"`)
}
