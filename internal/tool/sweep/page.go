package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skein/skein/internal/tool/chart"
)

// More lines than this do not fit a legend, and more failures than that say nothing new.
const (
	mostLines    = 15
	mostFailures = 10
)

// Page returns the summary as a table, and as a chart of each figure against each axis.
func (s *Summary) Page(scenario string) chart.Page {
	page := chart.Page{Title: "Sweep of " + scenario}
	for axis, a := range s.Axes {
		if len(a.Values) > 1 {
			page.Sections = append(page.Sections, s.against(axis))
		}
	}
	page.Sections = append(page.Sections, s.Table())
	return page
}

// Table returns the summary's figures and failures.
func (s *Summary) Table() chart.Section {
	section := chart.Section{Intro: "The metrics are those of each run's last step."}
	if s.Averaged {
		section.Intro = "The metrics are each run's averages over time."
	}
	if s.Seeds > 1 {
		section.Intro += fmt.Sprintf(" Each figure is the mean over %d seeds, with its standard error.", s.Seeds)
	}
	var header []string
	for _, a := range s.Axes {
		header = append(header, a.Key)
	}
	section.Table = [][]string{slices.Concat(header, []string{"runs"}, s.Figures)}
	for _, row := range s.Rows {
		cells := append(slices.Clone(row.Values), strconv.Itoa(row.Runs))
		for _, figure := range s.Figures {
			cells = append(cells, row.spell(figure))
		}
		section.Table = append(section.Table, cells)
	}
	for _, failure := range s.Failures[:min(len(s.Failures), mostFailures)] {
		section.Notes = append(section.Notes, "Failed: "+failure)
	}
	if more := len(s.Failures) - mostFailures; more > 0 {
		section.Notes = append(section.Notes, fmt.Sprintf("%d more failures are in %s.", more, RunsFile))
	}
	return section
}

func (r Row) spell(figure string) string {
	estimate, measured := r.Estimates[figure]
	switch {
	case !measured:
		return "-"
	case !isFinite(estimate.StandardError):
		return fmt.Sprintf("%.4g", estimate.Mean)
	}
	return fmt.Sprintf("%.4g ± %.2g", estimate.Mean, estimate.StandardError)
}

// against draws each figure against one axis, with a line for each combination of the others.
func (s *Summary) against(axis int) chart.Section {
	a := s.Axes[axis]
	section := chart.Section{Heading: "Against " + a.Key}
	x := chart.Axis{Label: a.Key}
	places := a.numbers()
	if places == nil {
		for i, value := range a.Values {
			places = append(places, float64(i+1))
			x.Ticks = append(x.Ticks, chart.Mark{Name: value, At: float64(i + 1)})
		}
	} else {
		x.Log = isGeometric(places)
	}
	placeOf := map[string]float64{}
	for i, value := range a.Values {
		placeOf[value] = places[i]
	}

	for _, figure := range s.Figures {
		c := chart.Chart{Title: figure + " against " + a.Key, X: x, Y: chart.Axis{Label: figure}}
		for _, row := range s.Rows {
			estimate, measured := row.Estimates[figure]
			line := s.lineOf(row, axis)
			known := slices.ContainsFunc(c.Lines, func(l chart.Line) bool { return l.Name == line })
			if measured && isFinite(estimate.Mean) && (known || len(c.Lines) < mostLines) {
				c.Add(line, estimate.pointAt(placeOf[row.Values[axis]]))
			}
		}
		for _, line := range c.Lines {
			slices.SortStableFunc(line.Points, func(p, q chart.Point) int { return cmp.Compare(p.X, q.X) })
		}
		section.Charts = append(section.Charts, c)
	}
	if lines := len(s.Rows) / len(a.Values); lines > mostLines {
		section.Notes = []string{fmt.Sprintf("The charts show the first %d of %d lines.", mostLines, lines)}
	}
	return section
}

// isGeometric reports whether values would crowd at one end of a linear axis.
func isGeometric(values []float64) bool {
	sorted := slices.Sorted(slices.Values(values))
	least, median, most := sorted[0], sorted[(len(sorted)-1)/2], sorted[len(sorted)-1]
	return least > 0 && len(sorted) > 2 && median < most/8
}

// lineOf names a row's values on the other axes.
func (s *Summary) lineOf(row Row, axis int) string {
	var parts []string
	for i, a := range s.Axes {
		if i != axis && len(a.Values) > 1 {
			parts = append(parts, a.Key+" "+row.Values[i])
		}
	}
	if parts == nil {
		return "mean"
	}
	return strings.Join(parts, ", ")
}

func (e Estimate) pointAt(x float64) chart.Point {
	p := chart.Point{X: x, Y: e.Mean}
	if isFinite(e.StandardError) {
		p.Lo = e.Mean - e.StandardError
		p.Hi = e.Mean + e.StandardError
	}
	return p
}
