package report_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/profiler/report"
)

// steadyCapture has 100 steps of 10 ms on two workers. The system "heavy" takes 9 of them on both, for 100,000
// entities at 1 ns each and the rest in a rule, and "tiny" takes a microsecond.
func steadyCapture() *profiler.Capture {
	const steps = 100
	timed := func(info profiler.ZoneInfo, each time.Duration) profiler.ZoneStats {
		wall := profiler.Times{Count: steps, Total: steps * each, P50: each, Max: each}
		return profiler.ZoneStats{ZoneInfo: info, Wall: wall, CPU: 2 * wall.Total, Self: 2 * wall.Total}
	}
	c := &profiler.Capture{Budget: time.Second, Lanes: make([]profiler.LaneStats, 2), Zones: []profiler.ZoneStats{
		timed(profiler.ZoneInfo{Name: "step", Kind: profiler.Step}, 10*time.Millisecond),
		timed(profiler.ZoneInfo{Name: "tiny", Kind: profiler.System, Group: "fixed"}, time.Microsecond),
		timed(profiler.ZoneInfo{Name: "heavy", Kind: profiler.System, Group: "fixed"}, 9*time.Millisecond),
		timed(profiler.ZoneInfo{Name: "rule think", Kind: profiler.Part, Group: "heavy"}, 8*time.Millisecond),
	}}
	c.Zones[2].Items = steps * 100_000
	c.Frames = steps
	c.Steps = steps
	c.Work = c.Zones[0].Wall
	for number := range steps {
		frame := profiler.Frame{FrameStats: profiler.FrameStats{Number: number, Work: c.Work.P50, Steps: 1}}
		for _, z := range c.Zones {
			frame.Wall = append(frame.Wall, z.Wall.P50)
			frame.Calls = append(frame.Calls, 1)
		}
		c.Recent = append(c.Recent, frame)
	}
	return c
}

func flatText(t *testing.T, write func(w io.Writer) error) string {
	t.Helper()
	var text strings.Builder
	simtest.Must(t, write(&text))
	return strings.Join(strings.Fields(text.String()), " ")
}

func TestReportLeadsWithTheCostlyAndFoldsTheIdle(t *testing.T) {
	text := flatText(t, report.New(report.Run{}, steadyCapture()).WriteText)
	for want, times := range map[string]int{
		"Most of the time goes to heavy (90.0%).": 1, "Idle 1 system with 0.100 ms in all: tiny": 1, "tiny": 1,
		"rule think": 2, "CPU": 0, "Advice": 0,
	} {
		simtest.Equal(t, want+" in "+text, strings.Count(text, want), times)
	}
}

func TestFramesOfMicrosecondsRaiseNoAlarm(t *testing.T) {
	const tiny = 10 * time.Microsecond
	c := &profiler.Capture{Budget: time.Second}
	c.Frames = 100
	c.Work = profiler.Times{Count: 100, Total: 100 * tiny, P50: tiny, Max: 3 * tiny}
	c.Overhead = 2 * c.Work.Total
	r := report.New(report.Run{}, c)
	r.Worst = []report.Spike{{MS: 0.03, Sentence: "Frame 7 was slow."}}
	text := flatText(t, r.WriteText)
	simtest.Equal(t, "the cost in "+text, strings.Count(text, "Profiler took 0.020 ms a frame"), 1)
	simtest.Equal(t, "spikes in "+text, strings.Count(text, "Frame 7"), 0)
}

func TestEachRemedyIsGivenWhereItApplies(t *testing.T) {
	serial := func(c *profiler.Capture, _ *report.Run) { c.Zones[2].CPU /= 2 }
	searching := func(neighbours int64) func(*profiler.Capture, *report.Run) {
		return func(c *profiler.Capture, _ *report.Run) {
			c.Zones[2].BuiltIn = true
			c.Zones[3].Name = "index.search"
			c.Counters = []profiler.CounterStats{
				{Name: "index.candidates", Total: 1e6}, {Name: "index.neighbours", Total: neighbours},
			}
		}
	}
	archetypes := func(nearEmpty int) func(*profiler.Capture, *report.Run) {
		return func(_ *profiler.Capture, run *report.Run) {
			run.World = &report.World{ArchetypeCount: 200, NearEmpty: nearEmpty}
		}
	}
	for name, c := range map[string]struct {
		change func(c *profiler.Capture, run *report.Run)
		want   string
	}{
		"a serial system":  {serial, "serial heavy"},
		"a plain loop":     {func(c *profiler.Capture, _ *report.Run) { c.Zones[3].Name = "think" }, "rule heavy"},
		"few neighbours":   {searching(100), "candidates"},
		"many neighbours":  {searching(100_000), ""},
		"small archetypes": {archetypes(150), "archetypes"},
		"a few of those":   {archetypes(30), ""},
		"serial, but starved": {func(c *profiler.Capture, run *report.Run) {
			serial(c, run)
			c.Contention = profiler.Contention{Measured: time.Second, Lost: time.Second / 2}
		}, ""},
		"serial, but failed": {func(c *profiler.Capture, run *report.Run) {
			serial(c, run)
			run.Failure = "heavy has failed"
		}, ""},
	} {
		capture, run := steadyCapture(), report.Run{}
		c.change(capture, &run)
		got := ""
		for _, advice := range report.New(run, capture).Advice {
			got += advice.Kind + " " + advice.Subject
		}
		simtest.Equal(t, name, strings.TrimSpace(got), c.want)
	}
}

func TestFrameThatLostItsProcessorBlamesNoSystem(t *testing.T) {
	for lost, want := range map[time.Duration]string{0: "heavy", 25 * time.Millisecond: report.CauseMachine} {
		c := steadyCapture()
		slow := &c.Recent[50]
		slow.Work += 30 * time.Millisecond
		slow.Wall[2] += 30 * time.Millisecond
		slow.Lost = lost
		c.Worst = c.Recent[50:51]
		simtest.Equal(t, "the cause", report.New(report.Run{}, c).Worst[0].Cause, want)
	}
}

func TestOwnSleepIsNoBusyMachine(t *testing.T) {
	c := steadyCapture()
	c.Contention = profiler.Contention{Measured: time.Second, Lost: time.Second / 2}
	busy := report.New(report.Run{}, c)
	c.Contention.Blocked = c.Contention.Lost
	sleepy := report.New(report.Run{}, c)
	simtest.Equal(
		t,
		"whether each is too busy",
		[]bool{busy.ContentionWarning() != "", sleepy.ContentionWarning() != ""},
		[]bool{true, false},
	)

	compared := report.Compare([]*report.Report{busy, sleepy}, []*report.Report{sleepy, sleepy}, report.CompareConfig{})
	simtest.Equal(
		t,
		"the summary",
		strings.HasSuffix(compared.Summary, "too busy for a sound verdict in 1 of 4 runs"),
		true,
	)
}

func TestComparisonLeavesOutTinySystems(t *testing.T) {
	slower := steadyCapture()
	for _, frame := range slower.Recent {
		frame.Wall[1] *= 24
	}
	before, after := report.New(report.Run{}, steadyCapture()), report.New(report.Run{}, slower)
	compared := report.Compare([]*report.Report{before}, []*report.Report{after}, report.CompareConfig{})
	text := flatText(t, compared.WriteText)
	simtest.Equal(t, "changes, and rows about tiny and heavy",
		[]int{len(compared.Changes), strings.Count(text, "tiny"), strings.Count(text, "heavy")}, []int{3, 0, 1})
}
