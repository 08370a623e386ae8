package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/command"
	"github.com/skein/skein/profiler/report"
)

const about = "Time Skein against fair baselines, in turns. A cost below 1 means that Skein is faster."

// Command returns the command "bench", for a [cli.Program].
func Command() cli.Command { return cli.Command{Name: "bench", Help: about, Run: run} }

func benchmarks() []benchmark {
	return slices.Concat(flockBenchmarks, jobsBenchmarks, soaBenchmarks, frameBenchmarks, profilerBenchmarks)
}

type flags struct {
	IDs    []string `arg:"" optional:"" name:"suite or id" help:"What to run, such as jobs or soa/get (default: everything)."`
	List   bool     `help:"List the benchmarks and their baselines."`
	JSON   bool     `help:"Print one line of JSON, rather than Go's benchmark format."`
	Rounds int      `default:"21" placeholder:"N" help:"Turns that each side takes (default: 21)."`
	Count  int      `default:"1" placeholder:"N" help:"Run each benchmark this often, as benchstat likes (default: 1)."`
	Kernel string   `default:"auto" placeholder:"NAME" help:"auto, avx512, avx2, neon or go."`
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var f flags
	if parsed, err := command.Parse("skein bench", about, &f, args, stdout); parsed == nil {
		return err
	}
	if f.Rounds < 1 || f.Count < 1 {
		return command.Bad("--rounds and --count must be at least 1")
	}
	chosen, err := choose(f.IDs)
	if err == nil {
		err = command.UseKernel(f.Kernel)
	}
	if err != nil {
		return err
	}
	if f.List {
		for _, b := range chosen {
			fmt.Fprintf(stdout, "%s\n  %s\n  against %s\n", b.id, b.work, b.baseline)
		}
		return nil
	}
	return f.measure(ctx, slices.Repeat(chosen, f.Count), stdout, stderr)
}

func choose(names []string) (chosen []benchmark, err error) {
	all := benchmarks()
	if len(names) == 0 {
		return all, nil
	}
	for _, name := range names {
		matches := slices.DeleteFunc(slices.Clone(all), func(b benchmark) bool { return b.id != name && !strings.HasPrefix(b.id, name+"/") })
		if len(matches) == 0 {
			return nil, command.Bad("there is no benchmark or suite %q; bench --list shows them", name)
		}
		chosen = append(chosen, matches...)
	}
	return chosen, nil
}

func (f *flags) measure(ctx context.Context, chosen []benchmark, stdout, stderr io.Writer) (err error) {
	here := report.ThisRun("bench")
	if !f.JSON {
		fmt.Fprintf(stdout, "goos: %s\ngoarch: %s\ncpu: %s\nkernel: %s\n", here.Machine.OS, here.Machine.Arch, here.Machine.CPU, here.Kernel)
	}
	results := []result{}
	progress := command.NewProgress(stderr, "bench", len(chosen))
	for i := 0; i < len(chosen) && err == nil; i++ {
		var r result
		progress.Set(i)
		r, err = chosen[i].measure(ctx, f.Rounds)
		if progress.Clear(); err != nil {
			break
		}
		if results = append(results, r); !f.JSON {
			name := fmt.Sprintf("Benchmark%s%s-%d", strings.ToUpper(r.ID[:1]), r.ID[1:], runtime.GOMAXPROCS(0))
			_, err = fmt.Fprintf(stdout, "%-32s %3d %9.4g ns/op %9.4g baseline-ns/op %8.3g cost\n", name, r.Rounds, r.OursNS, r.BaselineNS, r.Cost)
		}
	}
	if !f.JSON || err != nil && ctx.Err() == nil {
		return err
	}
	if err := json.NewEncoder(stdout).Encode(struct {
		Format  int            `json:"format"`
		Version string         `json:"version"`
		Kernel  string         `json:"kernel"`
		Machine report.Machine `json:"machine"`
		Results []result       `json:"results"`
	}{1, here.Version, here.Kernel, here.Machine, results}); err != nil {
		return err
	}
	return err
}
