//go:build editor

package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/editor/internal/edit"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/profiler/report"
	"github.com/skein/skein/vec"
)

const graphedFrames = 120

// profile is the profiler panel.
type profile struct {
	profiler.Capture      // the latest frames
	frozen           bool // Hold is ticked, so the capture stays as it is
}

func ms(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1e3) }

func (e *editor) showProfiler() {
	p := &e.profile
	if !p.frozen {
		e.doc.Profiler().Peek(&p.Capture, graphedFrames)
	}
	if len(p.Recent) == 0 {
		return
	}
	last := &p.Recent[len(p.Recent)-1]
	imgui.BeginChildStrV("charts", imgui.Vec2{X: 0.6 * imgui.ContentRegionAvail().X}, 0, 0)
	if e.gui.button("Save a capture") {
		e.askCapture()
	}
	imgui.SameLine()
	imgui.Checkbox("Hold", &p.frozen)
	imgui.SameLine()
	imgui.TextUnformatted(fmt.Sprintf("%s of %s ms; %d frames clamped", ms(last.Work), ms(p.Budget), p.Clamped))
	p.graph(chart(0.45))
	p.timeline(last, chart(1))
	imgui.EndChild()
	imgui.SameLine()
	p.table()
}

// A plot is a rectangle whose own coordinates go from 0 to 1.
type plot struct{ corner, size vec.Vec2 }

// chart takes a share of the height that is left.
func chart(share float32) plot {
	p := plot{corner: place(imgui.CursorScreenPos()), size: place(imgui.ContentRegionAvail())}
	p.size.Y = max(p.size.Y*share, 20)
	imgui.Dummy(point(p.size))
	p.fill(0, 0, 1, 1, 0x18ffffff)
	return p
}

// fill draws a rectangle of at least a pixel, and returns its corners in the window.
func (p plot) fill(left, top, right, bottom float32, color uint32) (lo, hi imgui.Vec2) {
	lo = point(p.corner.Add(p.size.Mul(vec.Vec2{X: left, Y: top})))
	hi = point(p.corner.Add(p.size.Mul(vec.Vec2{X: right, Y: bottom})))
	hi = imgui.Vec2{X: max(hi.X, lo.X+1), Y: max(hi.Y, lo.Y+1)}
	imgui.WindowDrawList().AddRectFilled(lo, hi, color)
	return lo, hi
}

// graph has a bar for each frame's work, and a line at the budget.
func (p *profile) graph(area plot) {
	top := 2 * p.Budget
	for i := range p.Recent {
		top = max(top, p.Recent[i].Work)
	}
	for i := range p.Recent {
		f := &p.Recent[i]
		color := uint32(green)
		if f.Dropped > 0 {
			color = red
		} else if f.Work > p.Budget {
			color = amber
		}
		area.fill(float32(i)/graphedFrames, 1-float32(f.Work)/float32(top), (float32(i)+0.8)/graphedFrames, 1, color)
	}
	line := 1 - float32(p.Budget)/float32(top)
	area.fill(0, line, 1, line, ink)
}

// timeline has a band for each worker, and shows the innermost zones of a frame on top.
func (p *profile) timeline(f *profiler.Frame, area plot) {
	slices.SortStableFunc(f.Slices, func(a, b profiler.Slice) int { return cmp.Compare(a.Depth, b.Depth) })
	// The wait for the display comes after the work, and is cut off.
	at := func(t time.Duration) float32 { return min(1, float32(t-f.Start)/float32(max(f.Work, 1))) }
	lanes := float32(len(p.Lanes))
	tooltip := ""
	for _, s := range f.Slices {
		zone := &p.Zones[s.Zone]
		if s.Role == profiler.Wait || zone.Kind == profiler.Waiting {
			continue
		}
		color := 0xff404040 | uint32(s.Zone+1)*0x9e3779b1&0xbfbfbf // a hash of the zone, opaque and never dark
		top := (float32(s.Lane) + 0.12*float32(min(s.Depth, 4))) / lanes
		bottom := (float32(s.Lane) + 0.95) / lanes
		lo, hi := area.fill(at(s.Start), top, at(s.End), bottom, color)
		if imgui.CalcTextSize(zone.Name).X < hi.X-lo.X && zone.Kind == profiler.System {
			imgui.WindowDrawList().AddTextVec2(lo, 0xff000000, zone.Name)
		}
		if imgui.IsMouseHoveringRect(lo, hi) {
			tooltip = fmt.Sprintf("%s: %s ms on worker %d", zone.Name, ms(s.End-s.Start), s.Lane)
		}
	}
	if tooltip != "" && imgui.BeginTooltip() {
		imgui.TextUnformatted(tooltip)
		imgui.EndTooltip()
	}
}

// A cost is the time that a system or an event takes in a frame.
type cost struct {
	name       string
	mean, most time.Duration
}

// costs returns those of the recent frames, highest first. It leaves out the editor's own event, whose time is
// that of the renderer's zones and the wait for the display.
func (p *profile) costs() (costs []cost) {
	for index := range p.Zones {
		zone := &p.Zones[index]
		if zone.Kind != profiler.System && zone.Kind != profiler.Event || zone.Name == edit.DrawEvent {
			continue
		}
		c := cost{name: zone.Name}
		for i := range p.Recent {
			wall := p.Recent[i].Wall[index]
			c.mean += wall / time.Duration(len(p.Recent))
			c.most = max(c.most, wall)
		}
		if c.most > 0 {
			costs = append(costs, c)
		}
	}
	slices.SortStableFunc(costs, func(a, b cost) int { return cmp.Compare(b.mean, a.mean) })
	return costs
}

func (p *profile) table() {
	if !imgui.BeginTableV("systems", 3, imgui.TableFlagsScrollY|imgui.TableFlagsRowBg, imgui.Vec2{}, 0) {
		return
	}
	defer imgui.EndTable()
	imgui.TableSetupColumnV("ms a frame", imgui.TableColumnFlagsWidthStretch, 0, 0)
	imgui.TableSetupColumnV("mean", imgui.TableColumnFlagsWidthFixed, 52, 0)
	imgui.TableSetupColumnV("most", imgui.TableColumnFlagsWidthFixed, 52, 0)
	imgui.TableHeadersRow()
	for _, c := range p.costs() {
		for _, cell := range []string{c.name, ms(c.mean), ms(c.most)} {
			imgui.TableNextColumn()
			imgui.TextUnformatted(cell)
		}
	}
}

func (e *editor) askCapture() {
	file := &field{name: "File", value: strings.TrimSuffix(e.doc.Title(), ".json") + ".capture"}
	save := answer{name: "Save", do: func() error { return e.saveCapture(file.value) }}
	e.ask(question{
		text:    "Save all that has been profiled, for skein profile show.",
		fields:  []*field{file},
		answers: []answer{save, cancel},
	})
}

func (e *editor) saveCapture(name string) error {
	capture := e.doc.Profiler().Capture()
	run := report.ThisRun(e.doc.Title())
	run.Entities = e.doc.Schedule.World().Len()
	run.Workers = len(capture.Lanes)
	return safefile.Write(name, report.New(run, capture).WriteCapture)
}
