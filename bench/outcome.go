package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/skein/skein/internal/format/csv"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/tool/chart"
	"github.com/skein/skein/profiler/report"
)

// outcome is what one command has measured: results of suites, or findings of an experiment.
type outcome struct {
	Format  int            `json:"format"`
	Version string         `json:"version"`
	Kernel  string         `json:"kernel"`
	Machine report.Machine `json:"machine"`
	Results []result       `json:"results"`
	Load    load           `json:"contention"`
	*findings

	page chart.Page
}

func newOutcome() *outcome {
	here := report.ThisRun("bench")
	return &outcome{Format: 1, Version: here.Version, Kernel: here.Kernel, Machine: here.Machine, Results: []result{}}
}

func (o *outcome) write(w io.Writer, format string) error {
	switch format {
	case "json":
		return json.NewEncoder(w).Encode(o)
	case "csv":
		return o.writeCSV(w)
	case "go":
		return o.writeGo(w)
	}
	return o.signed().WriteText(w)
}

// signed returns the page with a last line that says where it was measured.
func (o *outcome) signed() chart.Page {
	m, page := o.Machine, o.page
	if warning := o.Load.warning(); warning != "" {
		page.Title = warning + " " + page.Title
	}
	page.Sections = append(page.Sections, chart.Section{Intro: fmt.Sprintf("Measured on %s, %d cores, %s/%s, %s, %s kernel.", m.CPU, m.Cores, m.OS, m.Arch, m.Go, o.Kernel)})
	return page
}

var notInNames = regexp.MustCompile(`[^\pL\pN.,=/-]+`)

func (o *outcome) writeGo(w io.Writer) error {
	text := fmt.Sprintf("goos: %s\ngoarch: %s\ncpu: %s\nkernel: %s\n", o.Machine.OS, o.Machine.Arch, o.Machine.CPU, o.Kernel)
	name := func(id string) string {
		return fmt.Sprintf("Benchmark%s%s-%d", strings.ToUpper(id[:1]), notInNames.ReplaceAllString(id[1:], "_"), runtime.GOMAXPROCS(0))
	}
	for _, whole := range o.Results {
		for _, r := range append([]result{whole}, whole.Cases...) {
			text += fmt.Sprintf("%-32s %3d %9.4g ns/op %9.4g baseline-ns/op %8.3g cost\n",
				name(r.ID), r.Rounds, r.OursNS, r.BaselineNS, r.Cost)
		}
	}
	if o.findings != nil {
		for _, r := range o.Rows {
			text += fmt.Sprintf("%s 1 %.4g ns/op %.4g GB/s %.0f B/entity\n", name(r.id()), r.NS, r.Speed, r.Bytes)
		}
	}
	_, err := io.WriteString(w, text)
	return err
}

func (o *outcome) writeCSV(w io.Writer) error {
	if o.findings == nil {
		out := csv.NewWriter(w, "id", "cost", "cost_lo", "cost_hi", "ours_ns", "baseline_ns")
		for _, r := range o.Results {
			out.Text(r.ID)
			out.Float64(r.Cost, r.CostLo, r.CostHi, r.OursNS, r.BaselineNS)
			out.EndRow()
		}
		return out.Flush()
	}
	out := csv.NewWriter(w, "experiment", "workload", "layout", "code", "entities", "workers",
		"ns", "ns_lo", "ns_hi", "bytes_per_entity", "gb_per_s")
	for _, r := range o.Rows {
		for _, text := range []string{r.Experiment, r.Workload, r.Layout, r.Code} {
			out.Text(text)
		}
		out.Int(int64(r.Entities), int64(r.Workers))
		out.Float64(r.NS, r.Lo, r.Hi, r.Bytes, r.Speed)
		out.EndRow()
	}
	return out.Flush()
}

func (f *flags) plotFile(title string) string {
	if f.Plots == "" {
		return ""
	}
	return filepath.Join(f.Plots, notInNames.ReplaceAllString(title, "-")+".svg")
}

func (f *flags) writeFiles(o *outcome) (err error) {
	if f.Report != "" {
		err = safefile.Write(f.Report, o.signed().WriteHTML)
	}
	for _, section := range o.page.Sections {
		for _, plot := range section.Charts {
			if name := f.plotFile(plot.Title); name != "" {
				err = errors.Join(err, safefile.Write(name, plot.WriteSVG))
			}
		}
	}
	return err
}
