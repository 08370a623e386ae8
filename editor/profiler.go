//go:build editor

package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/profiler/report"
	"github.com/skein/skein/vec"
)

const graphedFrames = 120

type profile struct {
	profiler.Capture
	frozen bool
}

func ms(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1e3) }

func (e *editor) showProfiler() {
	p := &e.profile
	if !p.frozen {
		e.doc.Schedule.Profiler().Peek(&p.Capture, graphedFrames)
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
	p := plot{place(imgui.CursorScreenPos()), place(imgui.ContentRegionAvail()).Mul(vec.Vec2{X: 1, Y: share})}
	p.size.Y = max(p.size.Y, 20)
	imgui.Dummy(point(p.size))
	p.fill(0, 0, 1, 1, 0x18ffffff)
	return p
}

func (p plot) fill(left, top, right, bottom float32, color uint32) (lo, hi imgui.Vec2) {
	lo, hi = point(p.corner.Add(p.size.Mul(vec.Vec2{X: left, Y: top}))), point(p.corner.Add(p.size.Mul(vec.Vec2{X: right, Y: bottom})))
	hi = imgui.Vec2{X: max(hi.X, lo.X+1), Y: max(hi.Y, lo.Y+1)}
	imgui.WindowDrawList().AddRectFilled(lo, hi, color)
	return lo, hi
}

func (p *profile) graph(area plot) {
	top := 2 * p.Budget
	for i := range p.Recent {
		top = max(top, p.Recent[i].Work)
	}
	for i := range p.Recent {
		f, color := &p.Recent[i], uint32(green)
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
	at, lanes, pointed := func(t time.Duration) float32 { return float32(t-f.Start) / float32(max(f.Work, 1)) }, float32(len(p.Lanes)), ""
	for _, s := range f.Slices {
		zone := &p.Zones[s.Zone]
		if s.Role == profiler.Wait || zone.Kind == profiler.Waiting {
			continue
		}
		color := 0xff404040 | uint32(s.Zone+1)*0x9e3779b1&0xbfbfbf
		lo, hi := area.fill(at(s.Start), (float32(s.Lane)+0.12*float32(min(s.Depth, 4)))/lanes, at(s.End), (float32(s.Lane)+0.95)/lanes, color)
		if imgui.CalcTextSize(zone.Name).X < hi.X-lo.X && zone.Kind == profiler.System {
			imgui.WindowDrawList().AddTextVec2(lo, 0xff000000, zone.Name)
		}
		if imgui.IsMouseHoveringRect(lo, hi) {
			pointed = fmt.Sprintf("%s: %s ms on worker %d", zone.Name, ms(s.End-s.Start), s.Lane)
		}
	}
	if pointed != "" && imgui.BeginTooltip() {
		imgui.TextUnformatted(pointed)
		imgui.EndTooltip()
	}
}

func (p *profile) table() {
	type line struct {
		name       string
		mean, most time.Duration
	}
	var lines []line
	for zone := range p.Zones {
		l := line{name: p.Zones[zone].Name}
		for i := range p.Recent {
			l.mean, l.most = l.mean+p.Recent[i].Wall[zone]/time.Duration(len(p.Recent)), max(l.most, p.Recent[i].Wall[zone])
		}
		if kind := p.Zones[zone].Kind; l.most > 0 && (kind == profiler.System || kind == profiler.Event) {
			lines = append(lines, l)
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(b.mean, a.mean) })
	if !imgui.BeginTableV("systems", 3, imgui.TableFlagsScrollY|imgui.TableFlagsRowBg, imgui.Vec2{}, 0) {
		return
	}
	defer imgui.EndTable()
	imgui.TableSetupColumnV("ms a frame", imgui.TableColumnFlagsWidthStretch, 0, 0)
	imgui.TableSetupColumnV("mean", imgui.TableColumnFlagsWidthFixed, 52, 0)
	imgui.TableSetupColumnV("most", imgui.TableColumnFlagsWidthFixed, 52, 0)
	imgui.TableHeadersRow()
	for _, l := range lines {
		for _, cell := range []string{l.name, ms(l.mean), ms(l.most)} {
			imgui.TableNextColumn()
			imgui.TextUnformatted(cell)
		}
	}
}

func (e *editor) askCapture() {
	name := &field{"File", strings.TrimSuffix(e.doc.Title(), ".json") + ".capture"}
	e.ask(question{"Save all that has been profiled, for skein profile show.", []*field{name}, []answer{{"Save", func() error {
		run := report.ThisRun(e.doc.Title())
		run.Entities, run.Workers = e.doc.Schedule.World().Len(), e.doc.Pool.Workers()
		return safefile.Write(name.value, report.New(run, e.doc.Schedule.Profiler().Capture()).WriteCapture)
	}}, cancel}})
}
