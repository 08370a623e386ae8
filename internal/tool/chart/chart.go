// Package chart draws line charts as SVG, and pages of them with tables.
//
// It is a template and a little arithmetic, rather than a plotting library, because every
// program made with package cli links it, and its charts follow a reader's dark mode.
package chart

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strconv"
)

//go:embed *.html
var files embed.FS

func render[T any](w io.Writer, name string, data T) error {
	t, err := template.ParseFS(files, "*.html")
	if err != nil {
		return fmt.Errorf("drawing: %w", err)
	}
	if err := t.ExecuteTemplate(w, name, data); err != nil {
		return fmt.Errorf("drawing: %w", err)
	}
	return nil
}

// Chart is some lines over two axes.
type Chart struct {
	Title string
	X, Y  Axis
	Lines []Line
}

// Axis is linear and takes in 0, or is logarithmic.
type Axis struct {
	Label string
	Log   bool
	Marks []Mark // drawn as dashed lines across the chart
	Ticks []Mark // in place of round numbers, if there are any
}

// Mark is a named value on an axis.
type Mark struct {
	Name string
	At   float64
}

// Line is a named series.
type Line struct {
	Name   string
	Points []Point
}

// Point is a value, with an interval unless Lo and Hi are 0.
type Point struct{ X, Y, Lo, Hi float64 }

// Add appends a point to the line with the given name, starting one if need be.
func (c *Chart) Add(name string, p Point) {
	for i := range c.Lines {
		if line := &c.Lines[i]; line.Name == name {
			line.Points = append(line.Points, p)
			return
		}
	}
	c.Lines = append(c.Lines, Line{Name: name, Points: []Point{p}})
}

// WriteSVG writes the chart as a file of its own.
func (c Chart) WriteSVG(w io.Writer) error { return render(w, "chart.html", c.Drawing()) }

// Drawing is a chart in pixels, for the templates.
type Drawing struct {
	Chart
	XTicks, YTicks, XMarks, YMarks []Mark
	Strokes                        []Stroke
}

// Stroke is a line in pixels.
type Stroke struct {
	Name, Colour string
	LegendY      int
	Dots         []Dot
}

// Dot is a point in pixels.
type Dot struct {
	Point
	Tip string // shown under the pointer
}

// The plot's edges, which chart.html shares.
const left, right, top, bottom = 60, 450, 40, 290

var colours = []string{
	"#4a86c8", "#e0812f", "#3fa370", "#d1453b", "#9a6fc4", "#2fa8b8", "#b59a1f", "#d66aa5", "#8a8f99", "#8c6244",
}

// Drawing lays the chart out.
func (c Chart) Drawing() Drawing {
	var xs, ys []float64
	for _, line := range c.Lines {
		for _, p := range line.Points {
			xs = append(xs, p.X)
			ys = append(ys, p.Y, p.Lo, p.Hi)
		}
	}
	for _, m := range c.Y.Marks {
		ys = append(ys, m.At)
	}
	x, y := fit(c.X, xs, left, right), fit(c.Y, ys, bottom, top)
	d := Drawing{
		Chart:  c,
		XTicks: x.place(x.ticks(c.X)),
		YTicks: y.place(y.ticks(c.Y)),
		XMarks: x.place(c.X.Marks),
		YMarks: y.place(c.Y.Marks),
	}
	for i, line := range c.Lines {
		stroke := Stroke{Name: line.Name, Colour: colours[i%len(colours)], LegendY: top + 8 + 18*i}
		for _, p := range line.Points {
			if p.Lo == 0 && p.Hi == 0 {
				p.Lo, p.Hi = p.Y, p.Y
			}
			tip := fmt.Sprintf("%s: %s at %s", line.Name, Short(p.Y), Short(p.X))
			at := Point{X: x.pixel(p.X), Y: y.pixel(p.Y), Lo: y.pixel(p.Lo), Hi: y.pixel(p.Hi)}
			stroke.Dots = append(stroke.Dots, Dot{Point: at, Tip: tip})
		}
		d.Strokes = append(d.Strokes, stroke)
	}
	return d
}

// A scale maps the values on one axis to pixels.
type scale struct {
	log      bool
	lo, hi   float64 // the values at its ends
	from, to float64 // the pixels at its ends
}

// fit returns a scale that takes in the values, with a margin. A logarithmic one leaves out all but the positive.
func fit(a Axis, values []float64, from, to float64) scale {
	s := scale{log: a.Log, from: from, to: to}
	if s.log {
		s.lo = math.Inf(1)
	}
	for _, v := range values {
		if v > 0 || !s.log {
			s.lo, s.hi = min(s.lo, v), max(s.hi, v)
		}
	}
	switch {
	case s.log && s.hi == 0:
		s.lo, s.hi = 1/1.2, 1.2
	case s.log:
		s.lo, s.hi = s.lo/1.2, s.hi*1.2
	case s.lo == s.hi:
		s.hi = 1.05
	case a.Ticks != nil:
		s.hi++
	default:
		s.lo, s.hi = s.lo*1.05, s.hi*1.05
	}
	return s
}

func (s scale) pixel(v float64) float64 {
	share := (v - s.lo) / (s.hi - s.lo)
	if s.log {
		share = math.Log(max(v, s.lo)/s.lo) / math.Log(s.hi/s.lo)
	}
	return math.Round((s.from+share*(s.to-s.from))*10) / 10
}

func (s scale) ticks(a Axis) (ticks []Mark) {
	if a.Ticks != nil {
		return a.Ticks
	}
	add := func(v float64) { ticks = append(ticks, Mark{Name: Short(v), At: v}) }
	if s.log {
		for power := math.Pow10(int(math.Floor(math.Log10(s.lo)))); power <= s.hi; power *= 10 {
			add(power)
			if s.hi/s.lo < 300 {
				add(2 * power)
				add(5 * power)
			}
		}
		return ticks
	}
	span := s.hi - s.lo
	step := math.Pow10(int(math.Floor(math.Log10(span / 6))))
	for _, factor := range []float64{2, 2.5, 2} {
		if span/step > 7 {
			step *= factor
		}
	}
	for i := math.Ceil(s.lo / step); i*step <= s.hi && len(ticks) < 10; i++ {
		add(i*step + 0) // which is never -0
	}
	return ticks
}

// place turns the marks that are in range into pixels.
func (s scale) place(marks []Mark) (placed []Mark) {
	for _, m := range marks {
		if m.At >= s.lo && m.At <= s.hi {
			placed = append(placed, Mark{Name: m.Name, At: s.pixel(m.At)})
		}
	}
	return placed
}

// Short gives a number to three figures, with k or M for thousands and millions.
func Short(v float64) string {
	if size := math.Abs(v); size >= 1e12 || size > 0 && size < 1e-4 {
		return strconv.FormatFloat(v, 'g', 3, 64)
	}
	suffix := ""
	for _, next := range []string{"k", "M"} {
		if math.Abs(v) >= 999.5 {
			v /= 1000
			suffix = next
		}
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64) // it was just formatted
	return strconv.FormatFloat(rounded, 'f', -1, 64) + suffix
}
