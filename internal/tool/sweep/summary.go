package sweep

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/skein/skein/internal/format/csv"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/tool/average"
)

// stepTime is the figure that a summary has beside the metrics: the mean time of a run's steps.
const stepTime = "step_ms"

// Summary has a row for each combination of values.
type Summary struct {
	Plan
	Figures  []string // the metrics, and last stepTime
	Rows     []Row
	Failures []string // each a run's name and its cause
	Averaged bool     // the metrics are averages over time
}

// Row sums up the seeds of one combination.
type Row struct {
	Values       []string
	Runs, Failed int
	Estimates    map[string]Estimate // by figure
}

// Estimate is a mean over seeds. Its standard error is NaN if there is only one.
type Estimate struct{ Mean, StandardError float64 }

// result is what a summary needs of a report.
type result struct {
	Failure   string              `json:"failure"`
	Metrics   map[string]*float64 `json:"metrics"`
	NonFinite map[string]string   `json:"non_finite_metrics"`
	Averages  map[string]mean     `json:"averages"`
	StepMS    mean                `json:"step_ms"`
}

type mean struct {
	Mean *float64 `json:"mean"`
}

// figures returns a run's values. One that its report has as null is NaN, unless that says what it was.
func (r *result) figures() map[string]float64 {
	values := maps.Clone(r.Metrics)
	if values == nil {
		values = map[string]*float64{}
	}
	for name, text := range r.NonFinite {
		x, _ := strconv.ParseFloat(text, 64) // it is NaN or an infinity
		values[name] = &x
	}
	for name, a := range r.Averages {
		values[name] = a.Mean
	}
	values[stepTime] = r.StepMS.Mean
	figures := map[string]float64{}
	for name, x := range values {
		figures[name] = math.NaN()
		if x != nil {
			figures[name] = *x
		}
	}
	return figures
}

// Gather writes the two files of a sweep whose runs have all ended.
func (s Store) Gather() (*Summary, error) {
	summary := &Summary{Plan: s.Plan}
	err := safefile.Write(filepath.Join(s.Folder, RunsFile), func(w io.Writer) error {
		lines := bufio.NewWriter(w)
		for first := 0; first < s.Len(); first += s.Seeds {
			if err := s.gatherSeeds(first, summary, lines); err != nil {
				return err
			}
		}
		return lines.Flush()
	})
	if err != nil {
		return nil, err
	}
	metrics := map[string]Estimate{}
	for _, row := range summary.Rows {
		maps.Copy(metrics, row.Estimates)
	}
	delete(metrics, stepTime)
	summary.Figures = append(slices.Sorted(maps.Keys(metrics)), stepTime)
	return summary, safefile.Write(filepath.Join(s.Folder, SummaryFile), summary.writeCSV)
}

// gatherSeeds adds the row of one combination, and the lines of its runs.
func (s Store) gatherSeeds(first int, summary *Summary, lines *bufio.Writer) error {
	row := Row{Values: s.Run(first).Values, Estimates: map[string]Estimate{}}
	samples := map[string][]float64{}
	for run := first; run < first+s.Seeds; run++ {
		name, text, err := s.read(run)
		var r result
		if err == nil {
			err = json.Unmarshal(text, &r)
		}
		if err == nil && r.Failure == "" && r.StepMS.Mean == nil {
			err = errors.New("it is no report")
		}
		if err != nil {
			return fmt.Errorf("%s is damaged: %w; remove it to run that again", name, err)
		}
		_, _ = lines.Write(s.withValues(text, row.Values)) // Flush returns the error
		if r.Failure != "" {
			row.Failed++
			summary.Failures = append(summary.Failures, s.Name(run)+": "+r.Failure)
			continue
		}
		row.Runs++
		summary.Averaged = summary.Averaged || len(r.Averages) > 0
		for figure, x := range r.figures() {
			samples[figure] = append(samples[figure], x)
		}
	}
	for figure, values := range samples {
		mean, standardError := average.Of(values)
		row.Estimates[figure] = Estimate{Mean: mean, StandardError: standardError}
	}
	summary.Rows = append(summary.Rows, row)
	return nil
}

// withValues returns a report as one line, with the key "varied" added.
func (s Store) withValues(report []byte, values []string) []byte {
	varied := map[string]json.RawMessage{}
	for i, a := range s.Axes {
		varied[a.Key], _ = json.Marshal(values[i]) // every string can be marshalled
		if isNumber(values[i]) && json.Valid([]byte(values[i])) {
			varied[a.Key] = json.RawMessage(values[i])
		}
	}
	object, _ := json.Marshal(varied) // its parts are valid
	var line bytes.Buffer
	_ = json.Compact(&line, report) // it has been parsed
	line.Truncate(line.Len() - len("}"))
	fmt.Fprintf(&line, `,"varied":%s}`+"\n", object)
	return line.Bytes()
}

func isNumber(text string) bool {
	x, err := strconv.ParseFloat(text, 64)
	return err == nil && isFinite(x)
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// writeCSV leaves a cell empty if there are too few runs for it.
func (s *Summary) writeCSV(w io.Writer) error {
	var header []string
	for _, a := range s.Axes {
		header = append(header, a.Key)
	}
	header = append(header, "runs", "failed")
	for _, figure := range s.Figures {
		header = append(header, figure+"_mean", figure+"_stderr")
	}
	out := csv.NewWriter(w, header...)
	for _, row := range s.Rows {
		for _, value := range row.Values {
			out.Value(value)
		}
		out.Int(int64(row.Runs), int64(row.Failed))
		for _, figure := range s.Figures {
			switch estimate, measured := row.Estimates[figure]; {
			case !measured:
				out.Text("")
				out.Text("")
			case row.Runs == 1:
				out.Float64(estimate.Mean)
				out.Text("")
			default:
				out.Float64(estimate.Mean, estimate.StandardError)
			}
		}
		out.EndRow()
	}
	return out.Flush()
}
