package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/aclements/go-moremath/stats"

	"github.com/skein/skein/profiler"
)

// Verdict is what a comparison can say, given its interval.
type Verdict string

// The verdicts. The first three are against a limit, and the others for want of one.
const (
	Pass         Verdict = "pass"       // the whole interval is within the limit
	Regression   Verdict = "regression" // the whole interval is over it
	Inconclusive Verdict = "inconclusive"
	Faster       Verdict = "faster"
	Slower       Verdict = "slower"
)

const (
	// All the intervals of one comparison hold together with this probability.
	confidence = 0.99

	// A system with less of the step than this is listed, but decides nothing.
	material = 0.05

	wholeStep = "(whole step)"
)

// CompareConfig describes a comparison.
type CompareConfig struct {
	Limit  *float64 // the slowdown allowed, such as 0.05; may be nil
	Paired bool     // run i of each side ran straight after the other's
}

// Comparison says how times have changed from some runs to others.
type Comparison struct {
	Format   int      `json:"format"`
	OldRuns  int      `json:"old_runs"`
	NewRuns  int      `json:"new_runs"`
	Verdict  Verdict  `json:"verdict"`
	Summary  string   `json:"summary"`
	Changes  []Change `json:"changes"` // the whole step first
	Warnings []string `json:"warnings"`
	TooBusy  bool     `json:"too_busy,omitempty"` // the machine was too busy for a verdict in some run
}

// Change is that of one system, listener or zone, in its time per step.
type Change struct {
	Name     string      `json:"name"`
	OldMS    float64     `json:"old_ms"` // 0 if that side lacks it
	NewMS    float64     `json:"new_ms"`
	Change   float64     `json:"change"`   // 0.25 is a quarter slower
	Interval *[2]float64 `json:"interval"` // nil with fewer than two runs a side
	Decides  bool        `json:"decides"`
	Verdict  Verdict     `json:"verdict"`
}

// perStep returns the milliseconds that each zone took in a step, or in a frame if there
// were no steps. It leaves out the warm-up, and the slowest 2% of frames as likely noise.
func (r *Report) perStep() (names []string, times map[string]float64) {
	c := r.capture
	frames := slices.DeleteFunc(slices.Clone(c.Recent), func(f profiler.Frame) bool { return f.Warmup && c.Frames > c.Warmup.Frames })
	slices.SortFunc(frames, func(a, b profiler.Frame) int {
		return cmp.Compare(ratio(a.Work, max(1, a.Steps)), ratio(b.Work, max(1, b.Steps)))
	})
	frames = frames[:len(frames)-len(frames)/50]
	steps := 0
	for _, f := range frames {
		steps += f.Steps
	}
	names, times = []string{wholeStep}, map[string]float64{}
	for _, f := range frames {
		times[wholeStep] += ratio(ms(f.Work), cmp.Or(steps, len(frames)))
	}
	for i, z := range c.Zones {
		if z.Wall.Count > 0 && (z.Kind == profiler.System || z.Kind == profiler.Listener || z.Kind == profiler.User) {
			names = append(names, label(z))
			for _, f := range frames {
				times[label(z)] += ratio(ms(f.Wall[i]), cmp.Or(steps, len(frames)))
			}
		}
	}
	return names, times
}

// Compare compares two sets of runs, each of at least one. Its intervals come from the
// spread between runs, since frames within a run share that run's luck.
func Compare(before, after []*Report, config CompareConfig) *Comparison {
	c := &Comparison{Format: 1, OldRuns: len(before), NewRuns: len(after), Warnings: differences(slices.Concat(before, after))}
	var names []string
	var logs [2]map[string][]float64 // a change is a ratio, so the statistics are of logarithms
	for side, reports := range [2][]*Report{before, after} {
		logs[side] = map[string][]float64{}
		for _, r := range reports {
			order, times := r.perStep()
			for _, name := range order {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
				logs[side][name] = append(logs[side][name], math.Log(max(times[name], 1e-6)))
			}
		}
	}
	typical := func(logs []float64) float64 {
		if len(logs) == 0 {
			return 0
		}
		return math.Exp(stats.Mean(logs))
	}
	deciders := 0
	for _, name := range names {
		change := Change{Name: name, OldMS: typical(logs[0][name]), NewMS: typical(logs[1][name])}
		if change.OldMS > 0 && change.NewMS > 0 {
			change.Change = change.NewMS/change.OldMS - 1
			change.Decides = max(change.OldMS/typical(logs[0][wholeStep]), change.NewMS/typical(logs[1][wholeStep])) >= material
		}
		if c.Changes = append(c.Changes, change); change.Decides {
			deciders++
		}
	}
	for i := range c.Changes {
		change := &c.Changes[i]
		change.Interval = interval(logs[0][change.Name], logs[1][change.Name], config.Paired, (1-confidence)/float64(max(1, deciders)))
		change.Verdict = judge(change.Interval, config.Limit)
	}
	c.conclude(config.Limit)
	c.noteContention(slices.Concat(before, after))
	return c
}

// interval is Student's for paired runs and Welch's for others, as a change.
func interval(before, after []float64, paired bool, risk float64) *[2]float64 {
	m, n := float64(len(before)), float64(len(after))
	if m < 2 || n < 2 {
		return nil
	}
	a, b := stats.Variance(before)/m, stats.Variance(after)/n
	variance, freedom := a+b, ratio((a+b)*(a+b), a*a/(m-1)+b*b/(n-1))
	if paired && m == n {
		gaps := make([]float64, len(before))
		for i := range gaps {
			gaps[i] = after[i] - before[i]
		}
		variance, freedom = stats.Variance(gaps)/n, n-1
	}
	middle, reach := stats.Mean(after)-stats.Mean(before), 0.0
	if variance > 0 {
		reach = min(stats.InvCDF(stats.TDist{V: freedom})(1-risk/2)*math.Sqrt(variance), 10)
	}
	return &[2]float64{math.Expm1(middle - reach), math.Expm1(middle + reach)}
}

func judge(interval *[2]float64, limit *float64) Verdict {
	switch {
	case interval == nil:
	case limit != nil && interval[0] > *limit:
		return Regression
	case limit != nil && interval[1] <= *limit:
		return Pass
	case limit == nil && interval[0] > 0:
		return Slower
	case limit == nil && interval[1] < 0:
		return Faster
	}
	return Inconclusive
}

func (c *Comparison) conclude(limit *float64) {
	with := map[Verdict][]string{}
	for _, change := range c.Changes {
		if change.Decides {
			with[change.Verdict] = append(with[change.Verdict], printable(change.Name))
		}
	}
	switch c.Verdict = c.Changes[0].Verdict; {
	case c.Changes[0].Interval == nil:
		c.Summary = "an interval takes at least two runs a side; give folders of captures, or programs"
	case limit == nil && c.Verdict == Inconclusive:
		c.Summary = "the step has not clearly changed"
	case limit == nil:
		c.Summary = fmt.Sprintf("the step changed by %s", signed(c.Changes[0].Change))
	case with[Regression] != nil:
		c.Verdict, c.Summary = Regression, fmt.Sprintf("slower by more than %s: %s", percent(*limit), strings.Join(with[Regression], ", "))
	case with[Inconclusive] != nil:
		c.Verdict, c.Summary = Inconclusive, fmt.Sprintf("a slowdown over %s is neither shown nor ruled out for %s; more runs narrow the intervals", percent(*limit), strings.Join(with[Inconclusive], ", "))
	default:
		c.Summary = "nothing that decides is slower by more than " + percent(*limit)
	}
}

// noteContention leaves the verdict as it is, since its interval allows for noise that all runs share.
func (c *Comparison) noteContention(reports []*Report) {
	busy := slices.DeleteFunc(slices.Clone(reports), func(r *Report) bool { return !r.Contention.TooBusy })
	if len(busy) > 0 {
		c.TooBusy = true
		c.Summary += fmt.Sprintf("; but the machine was too busy for a sound verdict in %d of %d runs",
			len(busy), len(reports))
	}
}

// differences names what should have been the same in all runs, but was not.
func differences(reports []*Report) []string {
	values := map[string][]string{}
	for _, r := range reports {
		facts := map[string]string{
			"scenario": r.Scenario, "entities": fmt.Sprint(r.Entities), "steps": fmt.Sprint(r.Steps), "workers": fmt.Sprint(len(r.Lanes)),
			"kernel": r.Kernel, "seed": fmt.Sprint(r.Seed), "profiler": map[bool]string{true: "off", false: "on"}[r.capture.FramesOnly],
			"machine": fmt.Sprintf("%s, %d cores, %s/%s", r.Machine.CPU, r.Machine.Cores, r.Machine.OS, r.Machine.Arch),
		}
		for key, value := range r.Settings {
			facts["setting "+key] = string(value)
		}
		for key, value := range facts {
			if !slices.Contains(values[key], value) {
				values[key] = append(values[key], value)
			}
		}
	}
	warnings := []string{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if len(values[key]) > 1 {
			warnings = append(warnings, printable(fmt.Sprintf("the runs differ in %s: %s", key, strings.Join(values[key], " against "))))
		}
	}
	return warnings
}

func signed(change float64) string {
	if math.Abs(change) >= 0.9995 {
		return fmt.Sprintf("%+.0f%%", 100*change)
	}
	return fmt.Sprintf("%+.1f%%", 100*change)
}

// listedShare is the share of the step below which a change, however large in percent, is only noise to a reader.
const listedShare = 0.01

// worthListing returns the whole step, and then the changes that have moved it most. It counts the others.
func (c *Comparison) worthListing() (changes []Change, minor int) {
	if len(c.Changes) == 0 {
		return nil, 0
	}
	whole := c.Changes[0]
	changes = slices.DeleteFunc(slices.Clone(c.Changes[1:]), func(change Change) bool {
		return change.OldMS < listedShare*whole.OldMS && change.NewMS < listedShare*whole.NewMS
	})
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Compare(math.Abs(b.NewMS-b.OldMS), math.Abs(a.NewMS-a.OldMS))
	})
	return append([]Change{whole}, changes...), len(c.Changes) - 1 - len(changes)
}

// WriteText writes the comparison, but not its warnings, for a terminal of 80 columns.
func (c *Comparison) WriteText(w io.Writer) error {
	var p page
	p.paragraph("", "%s against %s. The intervals of the rows that decide, which have %.0f%% of the step, hold together with %.0f%% confidence.",
		plural(c.OldRuns, "old run"), plural(c.NewRuns, "new run"), 100*material, 100*confidence)
	rows := [][]string{{"ms a step", "old", "new", "change", "interval", ""}}
	changes, minor := c.worthListing()
	for _, change := range changes {
		row := []string{change.Name, millis(change.OldMS), millis(change.NewMS), signed(change.Change), "", ""}
		if change.Interval != nil {
			row[4] = signed(change.Interval[0]) + " to " + signed(change.Interval[1])
		}
		switch {
		case change.OldMS == 0:
			row[1], row[3] = "-", "added"
		case change.NewMS == 0:
			row[2], row[3] = "-", "gone"
		case change.Decides:
			row[5] = string(change.Verdict)
		}
		rows = append(rows, row)
	}
	p.blank()
	p.table(rows)
	if minor > 0 {
		p.paragraph(
			"",
			"Left out: %s with under %s of the step; --json has all.",
			plural(minor, "row"),
			percent(listedShare),
		)
	}
	p.blank()
	p.paragraph("", "%s: %s.", c.Verdict, c.Summary)
	_, err := io.WriteString(w, p.String())
	return describe("the comparison", err)
}

// WriteJSON writes the comparison as one line.
func (c *Comparison) WriteJSON(w io.Writer) error {
	return describe("the comparison", json.NewEncoder(w).Encode(c))
}
