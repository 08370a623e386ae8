package bench_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skein/skein/bench"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
)

func run(t *testing.T, args string) (string, error) {
	var out strings.Builder
	err := bench.Command().Run(t.Context(), strings.Fields(args), &out, t.Output()) // a busy machine gets a warning
	return out.String(), err
}

// Each benchmark checks its own results. Nothing here depends on how long they take.
func TestBenchmarksGiveRightResults(t *testing.T) {
	if testing.Short() || debug.Race {
		t.Skip("they are too large to instrument or emulate")
	}
	suites, results := "jobs frame/events spatial/within", 6
	if simtest.Thorough() {
		suites = "jobs soa rule spatial frame profiler render gameplay flock/100k flock/unsorted flock/mixed"
		results = 50
	}
	out, err := run(t, suites+" --rounds 1 --json")
	simtest.Must(t, err)
	var report struct {
		Results []struct {
			ID       string
			Cost     float64
			Rounds   int
			Ours     float64 `json:"ours_ns"`
			Baseline float64 `json:"baseline_ns"`
			Cases    []struct{ Cost float64 }
		}
	}
	simtest.Must(t, json.Unmarshal([]byte(out), &report))
	simtest.Equal(t, "results", len(report.Results), results)
	for _, r := range report.Results {
		if r.Cost <= 0 || r.Rounds == 1 && r.Cost != r.Ours/r.Baseline {
			t.Errorf("%+v", r)
		}
		for _, each := range r.Cases {
			if each.Cost > r.Cost {
				t.Errorf("%s does not report its worst case: %+v", r.ID, r)
			}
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

func TestCasesAreListedAndRunAlone(t *testing.T) {
	out, err := run(t, "spatial --list")
	simtest.Must(t, err)
	simtest.Equal(t, "mentions of a case", strings.Count(out, "spatial/shapes/strays"), 1)
	if testing.Short() || debug.Race {
		return // the rest is too large to instrument or emulate
	}
	out, err = run(t, "spatial/within/clustered --rounds 1")
	simtest.Must(t, err)
	simtest.Equal(t, "result lines", strings.Count(out, "\nBenchmark"), 1)
	simtest.Equal(t, "lines of that case", strings.Count(out, "\nBenchmarkSpatial/within/clustered-"), 1)
}

func TestEveryLayoutEndsWithOneChecksum(t *testing.T) {
	if testing.Short() || debug.Race {
		t.Skip("it is too large to instrument or emulate")
	}
	page := filepath.Join(t.TempDir(), "page.html")
	out, err := run(t, "layout --entities 2501 --rounds 1 --format csv --report "+page)
	simtest.Must(t, err)
	simtest.Equal(t, "rows for 6 workloads in 9 layouts", strings.Count(out, "\nlayout,"), 54)
	html, err := os.ReadFile(page)
	simtest.Must(t, err)
	simtest.Equal(t, "plots", strings.Count(string(html), "<svg "), 6)
}

func TestOwnStructIsMeasuredWithItsImports(t *testing.T) {
	if testing.Short() || debug.Race {
		t.Skip("it runs the go command")
	}
	const unit = "layout --entities 100 --rounds 1 --struct testdata/game/unit.go:"
	out, err := run(t, unit+"Unit --touch Pos,Body.Vel --touch Alive,Born,Ammo:random:read")
	simtest.Must(t, err)
	for _, want := range []string{"Unit takes 88 bytes, of which 9 are padding", "ms a frame", "synthetic"} {
		if !strings.Contains(out, want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
	for args, want := range map[string]string{
		"Units --touch Pos":     `has no struct "Units"; it has Body, Broken, Unit`,
		"Unit --touch Po":       `Unit has no field "Po"; choose from Alive, Born, Pos, Body, Ammo, Name`,
		"Unit --touch Pos:fast": `"fast" is no way to loop`,
		"Unit":                  "needs a --touch",
		"Broken --touch X":      "the type of Broken.X cannot be resolved",
	} {
		_, err := run(t, unit+args)
		simtest.Fails(t, err, want)
	}
}
