package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/platform/machine"
	"github.com/skein/skein/internal/tool/chart"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/internal/tool/stress"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler/report"
)

type stressCommand struct {
	Scenario    string        `arg:"" help:"A scenario, which list shows, or a scene file."`
	Budget      time.Duration `default:"16.6ms" placeholder:"TIME" help:"What the 99th percentile of frames may take (default: 16.6ms)."`
	Steps       command.Count `default:"600" placeholder:"K" help:"Length of the run that confirms the answer (default: 600)."`
	Warmup      warmup        `default:"20" placeholder:"K|steps" help:"Steps that each trial runs before it is judged, or as many as --steps (default: 20)."`
	MinEntities command.Count `default:"100" placeholder:"N" help:"The smallest count to try (default: 100)."`
	MaxEntities command.Count `default:"500000000" placeholder:"N" help:"The largest count to try."`
	MaxMemory   command.Count `placeholder:"MB" help:"Megabytes to stay under (default: half of what is available)."`
	Set         []string      `placeholder:"KEY=VALUE" sep:"none" help:"Change a setting of the scenario; repeatable."`
	Assets      string        `placeholder:"DIR" help:"The asset root."`
	Seed        uint64        `default:"1" placeholder:"S" help:"Key of all random numbers (default: 1)."`
	Workers     *int          `placeholder:"W" help:"Workers, counting the caller (default: GOMAXPROCS)."`
	Kernel      string        `default:"auto" placeholder:"NAME" help:"auto, avx512, avx2, neon or go."`
	JSON        bool          `help:"Print one line of JSON."`
	Report      string        `placeholder:"F.html" help:"Write a page that plots cost against entities and against workers."`
}

// A warmup is a count of steps, or the word "steps".
type warmup struct {
	count   command.Count
	asSteps bool
}

func (w *warmup) UnmarshalText(text []byte) error {
	*w = warmup{asSteps: string(text) == "steps"}
	if w.asSteps {
		return nil
	}
	return w.count.UnmarshalText(text)
}

type stressResult struct {
	Format   int            `json:"format"`
	Scenario string         `json:"scenario"`
	Workers  int            `json:"workers"`
	Kernel   string         `json:"kernel"`
	Machine  report.Machine `json:"machine"`
	BudgetMS float64        `json:"budget_ms"`
	System   string         `json:"limiting_system"`
	stress.Result
	Scaling []stress.Trial `json:"scaling"`      // the answer's size on fewer workers
	Warmup  int            `json:"warmup_steps"` // that each trial leaves out
	TooBusy bool           `json:"too_busy"`     // the machine was, in a trial that missed the budget
}

func (c *stressCommand) check(workers int) error {
	switch {
	case c.Budget <= 0 || c.Steps < 1:
		return command.Bad("--budget and --steps must be above 0")
	case c.MinEntities < 1 || c.MinEntities > c.MaxEntities || c.MaxEntities > skein.MaxEntities:
		return command.Bad("--min-entities and --max-entities must be in order, from 1 to %d", skein.MaxEntities)
	case workers < 1 || workers > jobs.MaxWorkers:
		return command.Bad("--workers is %d, and must be from 1 to %d", workers, jobs.MaxWorkers)
	}
	return cmp.Or(command.UseKernel(c.Kernel), outputs{{"--report", c.Report, nil}}.check())
}

func (c *stressCommand) Run(s *session) error {
	workers := valueOr(c.Workers, command.Cores())
	scenario, err := s.scenario(c.Scenario)
	if err := cmp.Or(err, c.check(workers)); err != nil {
		return err
	}
	if c.Warmup.asSteps {
		c.Warmup.count = c.Steps
	}
	subject := stress.Subject{
		Scenario: scenario,
		Config:   skein.Config{Workers: workers, Seed: c.Seed, Log: s.newLog()},
		Set:      c.Set,
		Assets:   c.Assets,
		Budget:   c.Budget,
		Warmup:   int(c.Warmup.count),
	}
	progress, trials := command.NewProgress(s.stderr, "trials", -1), 0
	here := report.ThisRun(c.Scenario)
	r := stressResult{Format: 1, Scenario: c.Scenario, Workers: workers, Kernel: here.Kernel, Machine: here.Machine, BudgetMS: float64(c.Budget) / 1e6, Scaling: []stress.Trial{}}
	memory := machine.AvailableMemory() / 2
	if c.MaxMemory > 0 {
		memory = min(memory>>19, int64(c.MaxMemory)) * 1e6
	}
	frames := min(100, int(c.Steps))
	r.Result, err = stress.Search{
		Budget: r.BudgetMS, Least: int(c.MinEntities), Most: int(c.MaxEntities), Memory: memory, Frames: frames, ConfirmFrames: int(c.Steps),
		Try: func(ctx context.Context, entities, frames int) (stress.Trial, error) {
			trials++
			progress.Set(trials)
			return subject.Try(ctx, entities, frames)
		},
	}.Run(s.ctx)
	r.Warmup = subject.Warmup
	r.TooBusy = r.busiest().TooBusy
	subject.Budget = time.Hour // these runs measure, and are not cut short
	for count := 1; err == nil && r.MaxEntities > 0 && count < 2*workers; count *= 2 {
		var t stress.Trial
		subject.Config.Workers = min(count, workers)
		if t, err = subject.Try(s.ctx, r.MaxEntities, min(frames, 40)); err == nil {
			t.Holds = t.P99 <= r.BudgetMS
			r.Scaling = append(r.Scaling, t)
		}
	}
	if progress.Clear(); err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	return cmp.Or(c.show(s, &r), err, r.unmet())
}

func (r *stressResult) unmet() error {
	if r.MaxEntities > 0 {
		return nil
	}
	return unmetError(r.verdict())
}

// answer returns the latest trial that held, or else the latest.
func (r *stressResult) answer() (t stress.Trial) {
	for _, each := range r.Trials {
		if each.Holds || !t.Holds {
			t = each
		}
	}
	return t
}

// busiest returns the trial that lost most time, of those that a busy machine may have made miss the budget.
func (r *stressResult) busiest() (worst stress.Trial) {
	for _, t := range r.Trials {
		if t.TooBusy && !t.Holds && t.LostShare > worst.LostShare {
			worst = t
		}
	}
	return worst
}

// omissions says what the trials do not cover.
func (r *stressResult) omissions() string {
	return fmt.Sprintf("Each trial leaves out its set-up and its first %d steps, and draws nothing. "+
		"If the scenario gets dearer later on, raise --warmup.", r.Warmup)
}

// verdict is the finding, after a warning if other programs may have spoilt it.
func (r *stressResult) verdict() string {
	if !r.TooBusy {
		return r.finding()
	}
	return fmt.Sprintf("The machine was too busy for a verdict: the workers had no processor for up to %.0f%% of "+
		"a trial, so it may do better when idle. %s", 100*r.busiest().LostShare, r.finding())
}

func (r *stressResult) finding() string {
	t := r.answer()
	switch {
	case len(r.Trials) == 0:
		return "Interrupted before any trial had ended."
	case r.MaxEntities == 0:
		t = r.Trials[len(r.Trials)-1]
		return fmt.Sprintf("Even %d entities miss the budget of %v ms: they take %.3g ms, most of it in %s.", t.Entities, r.BudgetMS, t.P99, t.Heaviest)
	case !r.Confirmed:
		return fmt.Sprintf("Interrupted: the best guess so far is %d entities, not yet confirmed by a longer run.", r.MaxEntities)
	}
	return fmt.Sprintf("%d entities hold %v ms: over %d frames the 99th percentile was %.3g ms. ", r.MaxEntities, r.BudgetMS, t.Frames, t.P99) + map[string]string{
		stress.ByBudget:  fmt.Sprintf("The limit is %s, with %.0f%% of the frame.", t.Heaviest, 100*t.Share),
		stress.ByMemory:  "More might, but would not fit under the cap on memory.",
		stress.ByMaximum: "That is the most that was asked for.",
	}[r.LimitedBy]
}

func (c *stressCommand) show(s *session, r *stressResult) error {
	r.System = r.answer().Heaviest
	section := func(heading string, x chart.Axis, trials []stress.Trial, at func(stress.Trial) int) chart.Section {
		rows := [][]string{{x.Label, "frames", "p50 ms", "p99 ms", "MB", "holds"}}
		plot := chart.Chart{Title: heading, X: x, Y: chart.Axis{Label: "ms a frame", Log: x.Log, Marks: []chart.Mark{{Name: "budget", At: r.BudgetMS}}}}
		for _, t := range trials {
			rows = append(rows, []string{fmt.Sprint(at(t)), fmt.Sprint(t.Frames), chart.Short(t.P50), chart.Short(t.P99), fmt.Sprint(t.Bytes / 1e6), map[bool]string{true: "yes", false: "no"}[t.Holds]})
		}
		for _, t := range slices.SortedStableFunc(slices.Values(trials), func(a, b stress.Trial) int { return at(a) - at(b) }) {
			plot.Add("median", chart.Point{X: float64(at(t)), Y: t.P50})
			plot.Add("99th percentile", chart.Point{X: float64(at(t)), Y: t.P99})
		}
		return chart.Section{Heading: heading, Table: rows, Charts: []chart.Chart{plot}}
	}
	page := chart.Page{Title: r.Scenario + ": " + r.verdict(), Sections: []chart.Section{
		section("Cost against entities", chart.Axis{Label: "entities", Log: true}, r.Trials, func(t stress.Trial) int { return t.Entities }),
	}}
	page.Sections[0].Intro = r.omissions()
	if len(r.Scaling) > 0 {
		page.Sections = append(page.Sections, section("Cost against workers", chart.Axis{Label: "workers"}, r.Scaling, func(t stress.Trial) int { return t.Workers }))
	}
	err := outputs{{"--report", c.Report, page.WriteHTML}}.write()
	if c.JSON {
		return errors.Join(err, json.NewEncoder(s.stdout).Encode(r))
	}
	return errors.Join(err, page.WriteText(s.stdout))
}
