package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skein/skein/internal/display/charts"
	"github.com/skein/skein/profiler"
)

//go:embed web
var web embed.FS

// pageData is what the page's script draws from. Times are in milliseconds.
type pageData struct {
	Budget float64     `json:"budget"`
	Lanes  int         `json:"lanes"`
	Zones  []pageZone  `json:"zones"`
	Frames []pageFrame `json:"frames"`
	Worst  []pageFrame `json:"worst"`
}

type pageZone struct {
	Name string        `json:"name"`
	Kind profiler.Kind `json:"kind"`
}

type pageFrame struct {
	Number  int          `json:"number"`
	Work    float64      `json:"work"`
	Wait    float64      `json:"wait"`
	Steps   int          `json:"steps"`
	Dropped float64      `json:"dropped"`
	Warmup  bool         `json:"warmup"`
	Garbage int64        `json:"collections"`
	Wall    []float32    `json:"wall"`
	Slices  [][6]float64 `json:"slices"` // lane, depth, zone, role, start and end within the frame
}

func pageFrames(frames []profiler.Frame) []pageFrame {
	all := []pageFrame{}
	for _, f := range frames {
		p := pageFrame{f.Number, ms(f.Work), ms(f.Wait), f.Steps, ms(f.Dropped), f.Warmup, f.Heap.Collections, []float32{}, [][6]float64{}}
		for _, wall := range f.Wall {
			p.Wall = append(p.Wall, float32(ms(wall.Round(100*time.Nanosecond))))
		}
		for _, s := range f.Slices {
			p.Slices = append(p.Slices, [6]float64{float64(s.Lane), float64(s.Depth), float64(s.Zone), float64(s.Role), ms(s.Start - f.Start), ms(s.End - f.Start)})
		}
		all = append(all, p)
	}
	return all
}

// WriteHTML writes a page of charts, tables and timelines that needs no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	page, err := template.New("page.html").Funcs(template.FuncMap{
		"millis": millis, "number": number, "percent": percent, "bytes": byteSize, "grouped": grouped[int64], "count": grouped[int],
		"size": func(bytes int) string { return byteSize(int64(bytes)) },
	}).ParseFS(web, "web/page.html")
	if err != nil {
		return describe("the page", err)
	}
	data := pageData{Budget: r.BudgetMS, Lanes: len(r.Lanes), Frames: pageFrames(r.capture.Recent), Worst: pageFrames(r.capture.Worst), Zones: []pageZone{}}
	for _, z := range r.capture.Zones {
		data.Zones = append(data.Zones, pageZone{z.Name, z.Kind})
	}
	var settings []string
	for _, key := range slices.Sorted(maps.Keys(r.Settings)) {
		settings = append(settings, key+"="+strings.Trim(string(r.Settings[key]), `"`))
	}
	m := r.Machine
	facts := append(r.facts(), fact{"Machine", fmt.Sprintf("%s, %s, %s/%s, %s", m.CPU, plural(m.Cores, "core"), m.OS, m.Arch, m.Go)})
	if settings != nil {
		facts = append(facts, fact{"Settings", strings.Join(settings, ", ")})
	}
	rows, _ := r.tableRows()
	history, err := r.historyChart()
	if err != nil {
		return describe("the page", err)
	}
	own, _ := web.ReadFile("web/page.js") // it is embedded
	style, script := charts.Style, charts.Script+string(own)
	return describe("the page", page.Execute(w, struct {
		*Report
		Title, Verdict string
		Rows           []tableRow
		Chart          template.HTML
		Facts          []fact
		Data           pageData
		Style          template.CSS
		Script         template.JS
	}{r, r.title(), r.summary(), rows, history, facts, data, template.CSS(style), template.JS(script)}))
}
