package viewer

import (
	"cmp"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/vec"
)

const (
	graphedFrames  = 150
	averagedFrames = 30
	mostSystems    = 10
	mostEvents     = 4
)

// The layout, in units of the canvas.
const (
	margin      = 20 // from the corner of the window to the contents; the panel takes half of it
	frameWidth  = 2  // of a bar of the graph
	width       = frameWidth * graphedFrames
	graphHeight = 54
	textSize    = 12
	lineHeight  = 16
	gap         = 4 // between sections
)

var (
	panelColor = color.NRGBA{R: 12, G: 15, B: 22, A: 205}
	graphColor = color.NRGBA{R: 255, G: 255, B: 255, A: 22}
	barColor   = color.NRGBA{R: 80, G: 145, B: 235, A: 170}
	textColor  = gfx.Tint(0xe9edf2)
	faintColor = gfx.Tint(0x9aa5b4)

	inBudgetColor   = gfx.Tint(0x5fc98a)
	overBudgetColor = gfx.Tint(0xf2b84b)
	clampedColor    = gfx.Tint(0xf0605d)
)

// An overlay is the live profile. It allocates nothing: the methods add, number, count and ms build a piece of text
// in one buffer, and left or right draws that and empties the buffer.
type overlay struct {
	capture profiler.Capture // the frames that are graphed
	recent  []profiler.Frame // the last of those, which are averaged
	costs   []cost           // scratch space for bars
	canvas  *gfx.Canvas      // of the frame under way
	text    []byte           // the piece being built
	y       float32          // the top of the line being drawn
	height  float32          // of the panel in the last frame, since that is drawn before its contents
}

// A cost is the mean time that a zone takes in a frame.
type cost struct {
	zone int // an index into the capture's zones
	mean time.Duration
}

func (o *overlay) add(s string) *overlay {
	o.text = append(o.text, s...)
	return o
}

func (o *overlay) number(x float64, decimals int) *overlay {
	o.text = strconv.AppendFloat(o.text, x, 'f', decimals, 64)
	return o
}

// count adds a whole number, with commas between its thousands.
func (o *overlay) count(n int) *overlay {
	if n < 1000 {
		return o.number(float64(n), 0)
	}
	o.count(n / 1000)
	o.text = append(o.text, ',', byte('0'+n/100%10), byte('0'+n/10%10), byte('0'+n%10))
	return o
}

func (o *overlay) ms(d time.Duration) *overlay { return o.number(d.Seconds()*1e3, 2).add(" ms") }

// flush draws the text with its point align at a place, as in [gfx.TextStyle].
func (o *overlay) flush(at, align vec.Vec2, c color.NRGBA) {
	o.canvas.TextBytes(at, o.text, gfx.TextStyle{Size: textSize, Color: c, Align: align})
	o.text = o.text[:0]
}

// left draws the text at the start of the line.
func (o *overlay) left(c color.NRGBA) { o.flush(vec.Vec2{X: margin, Y: o.y}, vec.Vec2{}, c) }

// right draws the text at the end of the line, and moves on to the next.
func (o *overlay) right(c color.NRGBA) {
	o.flush(vec.Vec2{X: margin + width, Y: o.y}, vec.Vec2{X: 1}, c)
	o.y += lineHeight
}

func (o *overlay) draw(v *Viewer, canvas *gfx.Canvas) {
	c := &o.capture
	v.Schedule.Profiler().Peek(c, graphedFrames)
	if c.Frames == 0 {
		return
	}
	o.canvas = canvas
	o.recent = c.Recent[max(0, len(c.Recent)-averagedFrames):]
	o.y = margin - 2
	canvas.Rect(vec.Vec2{X: margin / 2, Y: margin / 2}, vec.Vec2{X: width + margin, Y: o.height}, panelColor)

	o.drawRates(v)
	o.drawStatus(v)
	o.drawGraph()
	o.drawOverload()
	o.drawBars("Systems", profiler.System, mostSystems)
	o.drawBars("Events", profiler.Event, mostEvents)
	o.drawCounters()
	o.drawGPU()
	o.height = o.y - 2
}

func (o *overlay) drawRates(v *Viewer) {
	var work time.Duration
	for i := range o.recent {
		work += o.recent[i].Work
	}
	frames := len(o.recent)
	span := o.recent[frames-1].Start - o.recent[0].Start
	fps := float64(frames-1) / max(span.Seconds(), 1e-9)
	o.count(v.Schedule.World().Len()).add(" entities").left(textColor)
	o.number(fps, 0).add(" fps, ").ms(work / time.Duration(frames)).add(" of work").right(textColor)
}

func (o *overlay) drawStatus(v *Viewer) {
	o.add("step ").count(int(v.Schedule.Steps()))
	if v.Clock.Paused() {
		o.add(", paused")
	} else if scale := v.Clock.Scale(); scale != 1 {
		o.add(", speed ").number(scale, -1)
	}
	o.left(faintColor)
	if v.Screen.Target.Frustum != nil {
		o.add("culling frozen, ")
	}
	o.add(cameraNames[v.mode]).add(" camera").right(faintColor)
}

// drawGraph shows each frame's work, with the budget at half height unless some go far over.
func (o *overlay) drawGraph() {
	c := &o.capture
	top := 2 * c.Budget
	for i := range c.Recent {
		top = max(top, min(c.Recent[i].Work, 8*c.Budget))
	}
	heightOf := func(d time.Duration) float32 { return max(1, graphHeight*float32(min(d, top))/float32(top)) }

	bottom := o.y + gap + graphHeight
	o.canvas.Rect(vec.Vec2{X: margin, Y: bottom - graphHeight}, vec.Vec2{X: width, Y: graphHeight}, graphColor)
	for i := range c.Recent {
		f := &c.Recent[i]
		fill := inBudgetColor
		if f.Dropped > 0 {
			fill = clampedColor
		} else if f.Work > c.Budget {
			fill = overBudgetColor
		}
		x := margin + width - frameWidth*float32(len(c.Recent)-i) // the latest is on the right
		height := heightOf(f.Work)
		o.canvas.Rect(vec.Vec2{X: x, Y: bottom - height}, vec.Vec2{X: frameWidth, Y: height}, fill)
	}
	budget := vec.Vec2{X: margin, Y: bottom - heightOf(c.Budget)}
	o.canvas.Rect(budget, vec.Vec2{X: width, Y: 1}, textColor)
	o.add("budget ").ms(c.Budget).flush(budget.Add(vec.Vec2{X: 3}), vec.Vec2{Y: 1}, textColor)
	o.y = bottom + gap
}

func (o *overlay) drawOverload() {
	c := &o.capture
	tint := faintColor
	if c.Clamped > 0 {
		tint = clampedColor
	}
	o.count(c.Clamped).add(" clamped, ").ms(c.Dropped).add(" dropped").left(tint)
	o.count(c.OverBudget).add(" over budget").right(faintColor)
}

// drawBars shows the costliest zones of a kind, as parts of the budget.
func (o *overlay) drawBars(heading string, kind profiler.Kind, most int) {
	c := &o.capture
	o.costs = o.costs[:0]
	for zone := range c.Zones {
		var total time.Duration
		for i := range o.recent {
			total += o.recent[i].Wall[zone]
		}
		if c.Zones[zone].Kind == kind && total > 0 {
			o.costs = append(o.costs, cost{zone: zone, mean: total / time.Duration(len(o.recent))})
		}
	}
	if len(o.costs) == 0 {
		return
	}
	slices.SortFunc(o.costs, func(a, b cost) int { return cmp.Compare(b.mean, a.mean) })
	fullBar := max(c.Budget, o.costs[0].mean)
	shown := o.costs[:min(most, len(o.costs))]
	slices.SortFunc(shown, func(a, b cost) int { return a.zone - b.zone }) // so that they hold still

	o.y += gap
	o.add(heading).left(faintColor)
	o.add("a frame").right(faintColor)
	for _, s := range shown {
		zone := &c.Zones[s.zone]
		length := max(1, width*float32(s.mean)/float32(fullBar))
		o.canvas.Rect(vec.Vec2{X: margin, Y: o.y + 1}, vec.Vec2{X: length, Y: lineHeight - 2}, barColor)
		o.add(" ").add(zone.Name).left(textColor)
		if kind == profiler.Event {
			o.count(int(zone.Items) / c.Frames).add(" in ")
		}
		o.ms(s.mean).right(textColor)
	}
}

// isGPUTime reports whether a counter holds the GPU's nanoseconds for a render pass.
func isGPUTime(counter string) bool {
	return strings.HasPrefix(counter, "gpu ") && strings.HasSuffix(counter, " ns")
}

// drawGPU shows the GPU's mean time for a frame. Frames that got no times are left out, as they would lower the mean.
func (o *overlay) drawGPU() {
	var total time.Duration
	measured := 0
	for i := range o.recent {
		if elapsed := o.gpuTime(&o.recent[i]); elapsed > 0 {
			total += elapsed
			measured++
		}
	}
	// The line is there before any time arrives, so that its letters are added to the atlas during the warm-up.
	o.add("GPU").left(faintColor)
	if measured == 0 {
		o.add("not measured").right(faintColor)
		return
	}
	o.ms(total / time.Duration(measured)).right(textColor)
}

// gpuTime returns the sum of the passes' times that arrived in a frame.
func (o *overlay) gpuTime(f *profiler.Frame) time.Duration {
	var sum time.Duration
	for i, counter := range o.capture.Counters {
		if isGPUTime(counter.Name) {
			sum += time.Duration(f.Counters[i])
		}
	}
	return sum
}

func (o *overlay) drawCounters() {
	last := &o.recent[len(o.recent)-1]
	o.y += gap
	for i, counter := range o.capture.Counters {
		if isGPUTime(counter.Name) {
			continue // drawGPU shows their sum
		}
		o.add(counter.Name).left(faintColor)
		o.count(int(last.Counters[i])).right(textColor)
	}
}
