package report_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/profiler/report"
	"github.com/skein/skein/systems"
)

const ms = time.Millisecond

func TestOneSlowFrameInAHundred(t *testing.T) {
	var now time.Duration
	p := profiler.New(profiler.Config{Budget: 16700 * time.Microsecond, Clock: func() time.Duration { return now }})
	vsync := p.NewZone(profiler.ZoneInfo{Name: "vsync", Kind: profiler.Waiting})
	run := func(wait time.Duration) *report.Report {
		for i := range 100 {
			p.BeginFrame()
			now += map[bool]time.Duration{false: 10 * ms, true: 110 * ms}[i == 40]
			vsync.Begin(0)
			now += wait
			vsync.End(0)
			p.EndFrame(profiler.Outcome{})
		}
		return report.New(report.ThisRun("loop"), p.Capture())
	}
	r := run(0)
	simtest.Equal(t, "figures", fmt.Sprintf("%.1f %v %v %d", r.FPS, r.FrameMS.Mean, r.FrameMS.Max, r.OverBudgetFrames), "90.9 11 110 1")
	r = run(20 * ms)
	simtest.Equal(t, "with waiting", fmt.Sprintf("%.1f %v %v %d", r.FPS, r.FrameMS.Mean, r.FrameMS.Max, r.OverBudgetFrames), "47.6 11 110 2")
}

const (
	markup  = "</script><b>"
	formula = "=1+1"
)

var garbage [][]byte

// troubled profiles 60 frames on a clock of its own. Each system takes its share of 10 ms,
// times scale; and with faults, four frames go wrong.
func troubled(t testing.TB, scale float64, faults bool) *report.Report {
	var now time.Duration
	app := skein.New(skein.Config{Workers: 1, Profiler: profiler.Config{Clock: func() time.Duration { return now }}})
	s, access := app.Schedule(), app.World().NewAccess()
	spend := func(ctx systems.Context, usual time.Duration, badStep uint64, extra time.Duration) bool {
		bad := faults && ctx.Step() == badStep
		if now += usual; bad {
			now += extra
		}
		return bad
	}
	event, paths := systems.NewEvent[int32](s, "ping"), s.Profiler().Zone("paths")
	publisher, counter := event.Publisher(access), s.Profiler().Counter("-2+3")
	s.Run(markup, access, func(ctx systems.Context) error {
		spend(ctx, time.Duration(scale*5e6), 25, 40*ms)
		publisher.Publish(1)
		counter.Add(3)
		return nil
	})
	s.Run(formula, nil, func(ctx systems.Context) error {
		if spend(ctx, 3*ms, 35, 20*ms) {
			for range 64 {
				garbage = append(garbage[:0], make([]byte, 1<<20))
			}
			runtime.GC() // so that none ends in a later frame
		}
		return nil
	}).After(markup)
	s.Run("think\x1b[2J", nil, func(ctx systems.Context) error {
		paths.Begin(ctx.Lane())
		defer paths.End(ctx.Lane())
		spend(ctx, 1900*time.Microsecond, 0, 0)
		return nil
	})
	event.Listen("sluggish", nil, func(ctx systems.Context, _ []int32) error {
		spend(ctx, ms/10, 30, 30*ms)
		return nil
	})
	simtest.Must(t, app.Start())
	runtime.GC()
	for frame := range 60 {
		elapsed := time.Second / 60
		if faults && frame == 50 {
			elapsed *= 9
		}
		simtest.Must(t, app.Frame(elapsed))
	}
	simtest.Must(t, app.Stop())
	return report.New(report.ThisRun(markup), app.Profiler().Capture())
}

func TestEachPlantedFaultIsBlamedRightly(t *testing.T) {
	r := troubled(t, 1, true)
	causes := map[int]string{}
	for _, spike := range r.Worst[:4] {
		causes[spike.Frame] = spike.Cause
	}
	simtest.Equal(t, "causes", causes, map[int]string{25: markup, 30: "sluggish", 35: report.CauseGarbage, 50: report.CauseSteps})
	simtest.Equal(t, "the next", r.Worst[4].Cause, report.CauseLoad)
	text := strings.Join(strings.Fields(written(t, r.WriteText)), " ")
	for _, want := range []string{
		"Frame 30 took 40.0 ms, where 10.0 ms is usual: the listener sluggish to ping took 30.1 ms, 30.0 ms more than usual.",
		"the system =1+1 took 23.0 ms, 20.0 ms more than usual; it allocated 67.1 MB, and ",
		"it ran 5 steps rather than 1", "fell 66.7 ms behind the clock; no step was skipped",
		"Critical </script><b> > =1+1: ",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q:\n%s", want, text)
		}
	}
	event := r.Events[0]
	simtest.Equal(t, "the event", fmt.Sprint(event.Count, event.Bytes, event.TotalMS, event.Listeners[0].TotalMS), "64 256 36.4 36.4")
}

func written(t testing.TB, write func(w io.Writer) error) string {
	var out bytes.Buffer
	simtest.Must(t, write(&out))
	return out.String()
}

func TestNamesStayText(t *testing.T) {
	r := troubled(t, 1, true)
	for line := range strings.Lines(written(t, r.WriteText)) {
		if strings.Contains(line, "\x1b") || len([]rune(line)) > 81 {
			t.Errorf("bad line %q", line)
		}
	}
	if page := written(t, r.WriteHTML); strings.Contains(page, markup) || strings.Count(page, "</script>") != 2 {
		t.Error("the page holds a name as markup")
	}
	rows, err := csv.NewReader(strings.NewReader(written(t, r.WriteCSV))).ReadAll()
	simtest.Must(t, err)
	column := slices.Index(rows[0], "'=1+1 ms")
	simtest.Equal(t, "rows and cells", fmt.Sprintln(len(rows), rows[36][column], rows[0][len(rows[0])-1], rows[51][6]), "61 23 '-2+3 1\n")

	type event struct {
		Name, Ph string
		Ts, Dur  float64
		Tid      int
	}
	var trace struct{ TraceEvents []event }
	simtest.Must(t, json.Unmarshal([]byte(written(t, r.WriteTrace)), &trace))
	first := slices.IndexFunc(trace.TraceEvents, func(e event) bool { return e.Name == formula })
	simtest.Equal(t, "its first slice", trace.TraceEvents[first], event{formula, "X", 5000, 3000, 2})
}

func TestVersion1CaptureGivesTheSameReport(t *testing.T) {
	r := troubled(t, 1, true)
	again, err := report.ReadCapture(strings.NewReader(written(t, r.WriteCapture)))
	simtest.Must(t, err)
	simtest.Equal(t, "the page, made again", written(t, again.WriteHTML) == written(t, r.WriteHTML), true)

	file, err := os.ReadFile("testdata/v1.capture")
	simtest.Must(t, err)
	stored, err := report.ReadCapture(bytes.NewReader(file))
	simtest.Must(t, err)
	simtest.Equal(t, "systems and events", fmt.Sprint(stored.Systems, stored.Events), fmt.Sprint(r.Systems, r.Events))

	for text, want := range map[string]string{
		"": "not a capture", "x,y\n": "not a capture", written(t, r.WriteJSON): "not a capture",
		string(file[:len(file)-3]): "cut short", string(file[:200]) + "x" + string(file[201:]): "damaged",
		`{"format":"skein-capture","version":2}`:  "format version 2",
		`{"format":"skein-capture","version":1}`:  "no lanes",
		`{"a":[` + strings.Repeat("{},", 600_000): "larger than any capture",
	} {
		_, err := report.ReadCapture(strings.NewReader(text))
		simtest.Fails(t, err, want)
	}
}

func FuzzReadCapture(f *testing.F) {
	const frame = `{"work":9,"steps":1,"wall":[4],"calls":[1],"counters":[2],"slices":[{"start":1,"end":5,"zone":0,"lane":0,"role":1}]}`
	const seed = `{"format":"skein-capture","version":1,"run":{"settings":{"a":1}},"capture":{"frames":1,"steps":1,"budget":5,"lanes":[{}],` +
		`"zones":[{"name":"z","kind":"system","group":"fixed","wall":{"count":1,"total":4},"after":[0]}],"counters":[{}],"recent":[` + frame + `],"worst":[` + frame + `]}}`
	for i, c := range seed {
		if c >= '0' && c <= '9' {
			for _, number := range []string{string(c), "-1", "7", "9223372036854775807"} {
				f.Add(seed[:i] + number + seed[i+1:])
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := report.ReadCapture(strings.NewReader(text))
		if err != nil {
			return
		}
		c := report.Compare([]*report.Report{r, r}, []*report.Report{r, r}, report.CompareConfig{})
		for _, write := range []func(io.Writer) error{r.WriteText, r.WriteJSON, r.WriteCSV, r.WriteTrace, r.WriteHTML, r.WriteCapture, c.WriteText, c.WriteJSON} {
			simtest.Must(t, write(io.Discard))
		}
	})
}

func TestCompareFailsOnlyWhenTheWholeIntervalIsOver(t *testing.T) {
	runs := func(scales ...float64) (all []*report.Report) {
		for _, scale := range scales {
			all = append(all, troubled(t, scale, false))
		}
		return all
	}
	steady, limit := runs(1, 1.01, 0.99, 1, 1.005), 0.05
	for _, c := range []struct {
		after []*report.Report
		want  string
	}{
		{runs(1.01, 1, 0.995, 1, 1.01), "pass: nothing that decides"},
		{runs(1.25, 1.26, 1.24, 1.25, 1.25), "regression: slower by more than 5.0%: (whole step), </script><b>."},
		{runs(1, 1.6, 1.1, 1.4, 0.95), "inconclusive: a slowdown over 5.0% is neither"},
		{runs(2), "inconclusive: an interval takes at least two runs"},
	} {
		comparison := report.Compare(steady, c.after, report.CompareConfig{Limit: &limit})
		if text := written(t, comparison.WriteText); !strings.Contains(text, c.want) || len(comparison.Warnings) > 0 {
			t.Errorf("want %q and no warning, but got %v and:\n%s", c.want, comparison.Warnings, text)
		}
	}
	other := runs(0.5, 0.5)
	other[0].Machine.Cores++
	other[1].Entities = 7
	comparison := report.Compare(steady, other, report.CompareConfig{})
	simtest.Equal(t, "with no limit", fmt.Sprintln(comparison.Verdict, len(comparison.Warnings), comparison.Warnings[0]), "faster 2 the runs differ in entities: 0 against 7\n")
}

// Run it with "make browser".
func TestPageWorksInChromiumAndDevToolsReadsTheTrace(t *testing.T) {
	browser := os.Getenv("SKEIN_BROWSER")
	if browser == "" {
		t.Skip("SKEIN_BROWSER does not name a Chromium")
	}
	r, empty, dir := troubled(t, 1, true), report.New(report.Run{}, profiler.New(profiler.Config{}).Capture()), t.TempDir()
	for name, write := range map[string]func(io.Writer) error{"page.html": r.WriteHTML, "empty.html": empty.WriteHTML, "trace.json": r.WriteTrace} {
		simtest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(written(t, write)), 0o600))
	}
	if out, err := exec.CommandContext(t.Context(), "node", "testdata/browser/check.mjs", browser, dir).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func Example() {
	p := profiler.New(profiler.Config{})
	for range 3 {
		p.BeginFrame()
		p.EndFrame(profiler.Outcome{})
	}
	r := report.New(report.ThisRun("my game"), p.Capture())
	fmt.Println(r.Frames, r.WriteHTML(io.Discard))
	// Output: 3 <nil>
}
