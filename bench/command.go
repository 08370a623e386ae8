package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/tool/chart"
	"github.com/skein/skein/internal/tool/command"
)

const about = "Time Skein against fair baselines, or run the experiments layout and classic."

// Command returns the command "bench", for a [cli.Program].
func Command() cli.Command { return cli.Command{Name: "bench", Help: about, Run: run} }

func benchmarks() []benchmark {
	return slices.Concat(flockBenchmarks, ruleBenchmarks, spatialBenchmarks, jobsBenchmarks, soaBenchmarks,
		frameBenchmarks, profilerBenchmarks, renderBenchmarks, gameplayBenchmarks)
}

type flags struct {
	IDs    []string `arg:"" optional:"" name:"suite or id" help:"Such as jobs or soa/get (default: every suite); or layout, or classic."`
	List   bool     `help:"List the benchmarks and their baselines."`
	Format string   `placeholder:"FORM" help:"go, table, json or csv (default: go for suites, and table for experiments)."`
	JSON   bool     `help:"Short for --format json."`
	Report string   `placeholder:"F.html" help:"Write a page with tables and plots."`
	Plots  string   `placeholder:"DIR" help:"Write each plot as an SVG file."`
	Rounds *int     `placeholder:"N" help:"Turns that each side takes (default: 21, or 7 for layout)."`
	Count  int      `default:"1" placeholder:"N" help:"Run everything this often, as benchstat likes (default: 1)."`
	Kernel string   `default:"auto" placeholder:"NAME" help:"auto, avx512, avx2, neon or go."`

	Full     bool           `group:"layout" help:"Sweep from 1,000 to 10 million entities, and more struct sizes."`
	Entities *command.Count `group:"layout" placeholder:"N" help:"Measure at this size alone (default with --struct: 100000)."`
	Struct   string         `group:"layout" placeholder:"FILE.go:Type" help:"Measure the shape of a struct of your own."`
	Touch    []string       `group:"layout" placeholder:"A,B[:random][:read]" sep:"none" help:"The fields of one loop over it, which is sequential and writes unless told; repeatable."`
}

func (f *flags) rounds(usual int) int {
	if f.Rounds == nil {
		return usual
	}
	return *f.Rounds
}

func (f *flags) check() error {
	forLayout := f.Full || f.Entities != nil || f.Struct != "" || f.Touch != nil
	switch {
	case f.rounds(1) < 1 || f.Count < 1 || f.Entities != nil && (*f.Entities < 1 || *f.Entities > 1e9):
		return command.Bad("--rounds, --count and --entities must be at least 1, and --entities at most 1e9")
	case !slices.Contains([]string{"", "go", "table", "json", "csv"}, f.Format):
		return command.Bad("--format is %q, and must be go, table, json or csv", f.Format)
	case len(f.IDs) > 1 && (slices.Contains(f.IDs, "layout") || slices.Contains(f.IDs, "classic")):
		return command.Bad("layout and classic each run alone; name one")
	case forLayout && !slices.Contains(f.IDs, "layout"):
		return command.Bad("--full, --entities, --struct and --touch belong to bench layout")
	case f.Touch != nil && f.Struct == "":
		return command.Bad("--touch needs a --struct")
	}
	for _, name := range []string{f.Report, f.plotFile("plot")} {
		if name != "" {
			if err := safefile.Check(name); err != nil {
				return command.AsBad(err)
			}
		}
	}
	return command.UseKernel(f.Kernel)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var f flags
	if parsed, err := command.Parse("skein bench", about, &f, args, stdout); parsed == nil {
		return err
	}
	if err := f.check(); err != nil {
		return err
	}
	if f.JSON {
		f.Format = "json"
	}
	o := newOutcome()
	var err error
	if experiment := f.experiment(); experiment != nil && !f.List {
		f.Format, err = cmp.Or(f.Format, "table"), f.explore(ctx, experiment, o, stderr)
	} else {
		chosen, unknown := choose(f.IDs)
		if unknown != nil || f.List {
			return cmp.Or(unknown, list(stdout, chosen))
		}
		f.Format, err = cmp.Or(f.Format, "go"), f.measure(ctx, slices.Repeat(chosen, f.Count), o, stderr)
	}
	if err != nil && ctx.Err() == nil {
		return err
	}
	if warning := o.Load.warning(); warning != "" && f.Format != "table" {
		fmt.Fprintln(stderr, "skein: warning: "+warning)
	}
	return cmp.Or(errors.Join(f.writeFiles(o), o.write(stdout, f.Format)), err)
}

func (f *flags) experiment() func(*lab) error {
	switch {
	case f.Struct != "":
		return (*lab).ownStruct
	case slices.Contains(f.IDs, "layout"):
		return (*lab).layouts
	case slices.Contains(f.IDs, "classic"):
		return (*lab).classic
	}
	return nil
}

func (f *flags) explore(ctx context.Context, experiment func(*lab) error, o *outcome, stderr io.Writer) (err error) {
	races := -1
	if f.Struct == "" && f.IDs[0] == "layout" {
		races = f.Count * f.races()
	}
	l := &lab{ctx: ctx, flags: f, load: &o.Load, progress: command.NewProgress(stderr, f.IDs[0], races)}
	defer l.progress.Clear()
	for i := 0; i < f.Count && err == nil; i++ {
		l.progress.Set(l.done)
		err = experiment(l)
	}
	o.Load.sample()
	o.findings = &l.findings
	o.page = l.page
	return err
}

func choose(names []string) (chosen []benchmark, err error) {
	all := benchmarks()
	if len(names) == 0 {
		return all, nil
	}
	for _, name := range names {
		var matches []benchmark
		for _, b := range all {
			if b.id == name || strings.HasPrefix(b.id, name+"/") {
				matches = append(matches, b)
			}
			// A benchmark runs its cases itself, so one is chosen only by its full name.
			for _, each := range b.cases() {
				if each.id == name {
					matches = append(matches, each)
				}
			}
		}
		if len(matches) == 0 {
			return nil, command.Bad("there is no benchmark or suite %q; bench --list shows them", name)
		}
		chosen = append(chosen, matches...)
	}
	return chosen, nil
}

func list(w io.Writer, chosen []benchmark) error {
	var text strings.Builder
	for _, b := range chosen {
		fmt.Fprintf(&text, "%s\n  %s\n  against %s\n", b.id, b.work, b.baseline)
		if b.worstOf != nil {
			text.WriteString("  the worst of these, which can also be run alone:\n")
		}
		for _, v := range b.worstOf {
			fmt.Fprintf(&text, "    %s/%s: %s\n", b.id, v.name, v.about)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (f *flags) measure(ctx context.Context, chosen []benchmark, o *outcome, stderr io.Writer) error {
	progress := command.NewProgress(stderr, "bench", len(chosen))
	defer progress.Clear()
	o.page = chart.Page{Title: "A cost is Skein's time over the baseline's. Times are ns per item.", Sections: []chart.Section{{Table: [][]string{{"benchmark", "cost", "quartiles", "Skein", "baseline"}}}}}
	table := &o.page.Sections[0].Table
	for i, b := range chosen {
		progress.Set(i)
		r, err := b.measure(ctx, f.rounds(cmp.Or(b.rounds, 21)))
		if err != nil {
			return err
		}
		o.Load.sample()
		o.Results = append(o.Results, r)
		*table = append(*table, []string{r.ID, fmt.Sprintf("%.3f", r.Cost), chart.Short(r.CostLo) + "-" + chart.Short(r.CostHi), chart.Short(r.OursNS), chart.Short(r.BaselineNS)})
	}
	return nil
}
