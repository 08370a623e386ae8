package report

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/skein/skein/internal/tool/chart"
	"github.com/skein/skein/profiler"
)

// Period sums up some consecutive frames of a long run.
type Period struct {
	FirstFrame int     `json:"first_frame"`
	Frames     int     `json:"frames"`
	Steps      int     `json:"steps"`
	Clamped    int     `json:"clamped_frames"`
	MeanMS     float64 `json:"mean_ms"`
	MaxMS      float64 `json:"max_ms"`
	LostMS     float64 `json:"lost_ms"` // to other programs
}

func historyOf(c *profiler.Capture) (history []Period) {
	for _, p := range c.Periods {
		history = append(history, Period{
			FirstFrame: p.FirstFrame,
			Frames:     p.Frames,
			Steps:      p.Steps,
			Clamped:    p.Clamped,
			MeanMS:     ratio(ms(p.Work), p.Frames),
			MaxMS:      ms(p.Longest),
			LostMS:     ms(p.Lost),
		})
	}
	return history
}

func (r *Report) historyFact() string {
	const parts = 5
	if len(r.History) < parts {
		return ""
	}
	var means []string
	for part := range parts {
		total, frames := 0.0, 0
		for _, p := range r.History[part*len(r.History)/parts : (part+1)*len(r.History)/parts] {
			total += p.MeanMS * float64(p.Frames)
			frames += p.Frames
		}
		means = append(means, millis(ratio(total, frames)))
	}
	return fmt.Sprintf("the mean frame took %s ms in each fifth of the run", strings.Join(means, ", "))
}

// historyChart returns "" if the run was short enough for its frames to be listed.
func (r *Report) historyChart() (template.HTML, error) {
	if len(r.History) == 0 {
		return "", nil
	}
	c := chart.Chart{Title: "The whole run", X: chart.Axis{Label: "frame"}, Y: chart.Axis{Label: "ms", Log: true}}
	for _, p := range r.History {
		c.Add("mean", chart.Point{X: float64(p.FirstFrame), Y: p.MeanMS})
		c.Add("longest", chart.Point{X: float64(p.FirstFrame), Y: p.MaxMS})
	}
	var svg strings.Builder
	err := c.WriteSVG(&svg)
	return template.HTML(svg.String()), err //nolint:gosec // a template has made it, from numbers
}
