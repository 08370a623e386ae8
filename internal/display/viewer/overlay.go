package viewer

import (
	"cmp"
	"image/color"
	"slices"
	"strconv"
	"time"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/vec"
)

const (
	graphed, averaged    = 150, 30 // frames
	left, width, leading = 20, 2 * graphed, 16
	graphHeight          = 54
	mostSystems          = 10
	mostEvents           = 4
)

var (
	panel, track    = color.NRGBA{R: 12, G: 15, B: 22, A: 205}, color.NRGBA{R: 255, G: 255, B: 255, A: 22}
	ink, faint      = gfx.Tint(0xe9edf2), gfx.Tint(0x9aa5b4)
	good, slow, bad = gfx.Tint(0x5fc98a), gfx.Tint(0xf2b84b), gfx.Tint(0xf0605d)
	barColor        = color.NRGBA{R: 80, G: 145, B: 235, A: 170}
)

// An overlay is the live profile. It builds its text in one buffer, and allocates nothing.
type overlay struct {
	capture profiler.Capture
	recent  []profiler.Frame // those that are averaged
	costs   []cost
	canvas  *gfx.Canvas
	text    []byte
	y       float32
	height  float32 // in the last frame
}

type cost struct {
	zone int
	mean time.Duration
}

func (o *overlay) add(s string) *overlay {
	o.text = append(o.text, s...)
	return o
}

func (o *overlay) number(x float64, digits int) *overlay {
	o.text = strconv.AppendFloat(o.text, x, 'f', digits, 64)
	return o
}

func (o *overlay) count(n int) *overlay {
	if n < 1000 {
		return o.number(float64(n), 0)
	}
	o.count(n / 1000)
	o.text = append(o.text, ',', byte('0'+n/100%10), byte('0'+n/10%10), byte('0'+n%10))
	return o
}

func (o *overlay) ms(d time.Duration) *overlay { return o.number(d.Seconds()*1e3, 2).add(" ms") }

// put draws the text at the left of the line, or at 1 on its right.
func (o *overlay) put(side float32, c color.NRGBA) {
	o.canvas.TextBytes(vec.Vec2{X: left + side*width, Y: o.y}, o.text, gfx.TextStyle{Size: 12, Color: c, Align: vec.Vec2{X: side}})
	o.text, o.y = o.text[:0], o.y+side*leading
}

func (o *overlay) draw(v *Viewer, canvas *gfx.Canvas) {
	c := &o.capture
	if v.Schedule.Profiler().Peek(c, graphed); c.Frames == 0 {
		return
	}
	o.canvas, o.recent, o.y = canvas, c.Recent[max(0, len(c.Recent)-averaged):], left-2
	canvas.Rect(vec.Vec2{X: left / 2, Y: left / 2}, vec.Vec2{X: width + left, Y: o.height}, panel)

	var work time.Duration
	for i := range o.recent {
		work += o.recent[i].Work
	}
	first, last := &o.recent[0], &o.recent[len(o.recent)-1]
	o.count(v.Schedule.World().Len()).add(" entities").put(0, ink)
	o.number(float64(len(o.recent)-1)/max((last.Start-first.Start).Seconds(), 1e-9), 0).add(" fps, ").ms(work/time.Duration(len(o.recent))).add(" of work").put(1, ink)
	o.status(v)
	o.graph()
	if o.count(c.Clamped).add(" clamped, ").ms(c.Dropped).add(" dropped"); c.Clamped > 0 {
		o.put(0, bad)
	} else {
		o.put(0, faint)
	}
	o.count(c.OverBudget).add(" over budget").put(1, faint)
	o.bars("Systems", profiler.System, mostSystems)
	o.bars("Events", profiler.Event, mostEvents)
	o.y += 4
	for i, counter := range c.Counters {
		o.add(counter.Name).put(0, faint)
		o.count(int(last.Counters[i])).put(1, ink)
	}
	o.height = o.y - 2
}

func (o *overlay) status(v *Viewer) {
	if o.add("step ").count(int(v.Schedule.Steps())); v.Clock.Paused() {
		o.add(", paused")
	} else if scale := v.Clock.Scale(); scale != 1 {
		o.add(", speed ").number(scale, -1)
	}
	o.put(0, faint)
	if v.Screen.Target.Frustum != nil {
		o.add("culling frozen, ")
	}
	o.add([...]string{"scene", "orbit", "free"}[v.mode]).add(" camera").put(1, faint)
}

// graph shows each frame's work, with the budget at half height unless some go far over.
func (o *overlay) graph() {
	c := &o.capture
	top := 2 * c.Budget
	for i := range c.Recent {
		top = max(top, min(c.Recent[i].Work, 8*c.Budget))
	}
	o.y += 4 + graphHeight
	o.canvas.Rect(vec.Vec2{X: left, Y: o.y - graphHeight}, vec.Vec2{X: width, Y: graphHeight}, track)
	height := func(d time.Duration) float32 { return max(1, graphHeight*float32(min(d, top))/float32(top)) }
	for i := range c.Recent {
		f, fill := &c.Recent[i], good
		if f.Dropped > 0 {
			fill = bad
		} else if f.Work > c.Budget {
			fill = slow
		}
		o.canvas.Rect(vec.Vec2{X: left + width - 2*float32(len(c.Recent)-i), Y: o.y - height(f.Work)}, vec.Vec2{X: 2, Y: height(f.Work)}, fill)
	}
	line := vec.Vec2{X: left, Y: o.y - height(c.Budget)}
	o.canvas.Rect(line, vec.Vec2{X: width, Y: 1}, ink)
	o.canvas.TextBytes(line.Add(vec.Vec2{X: 3}), o.add("budget ").ms(c.Budget).text, gfx.TextStyle{Size: 12, Color: ink, Align: vec.Vec2{Y: 1}})
	o.text, o.y = o.text[:0], o.y+4
}

// bars shows the costliest zones of a kind, as parts of the budget.
func (o *overlay) bars(heading string, kind profiler.Kind, most int) {
	c := &o.capture
	o.costs = o.costs[:0]
	for zone := range c.Zones {
		var total time.Duration
		for i := range o.recent {
			total += o.recent[i].Wall[zone]
		}
		if c.Zones[zone].Kind == kind && total > 0 {
			o.costs = append(o.costs, cost{zone, total / time.Duration(len(o.recent))})
		}
	}
	if len(o.costs) == 0 {
		return
	}
	slices.SortFunc(o.costs, func(a, b cost) int { return cmp.Compare(b.mean, a.mean) })
	whole := max(c.Budget, o.costs[0].mean)
	shown := o.costs[:min(most, len(o.costs))]
	slices.SortFunc(shown, func(a, b cost) int { return a.zone - b.zone }) // so that they hold still
	o.y += 4
	o.add(heading).put(0, faint)
	o.add("a frame").put(1, faint)
	for _, s := range shown {
		z := &c.Zones[s.zone]
		o.canvas.Rect(vec.Vec2{X: left, Y: o.y + 1}, vec.Vec2{X: max(1, width*float32(s.mean)/float32(whole)), Y: leading - 2}, barColor)
		o.add(" ").add(z.Name).put(0, ink)
		if kind == profiler.Event {
			o.count(int(z.Items) / c.Frames).add(" in ")
		}
		o.ms(s.mean).put(1, ink)
	}
}
