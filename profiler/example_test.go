package profiler_test

import (
	"fmt"
	"slices"

	"github.com/skein/skein/profiler"
)

// Any loop can be profiled. Pass the capture to report.New for text, a page or a trace.
func Example() {
	p := profiler.New(profiler.Config{})
	update, sorting, sorted := p.Zone("update"), p.Zone("sort"), p.Counter("sorted")

	depths := make([]int, 1000)
	for frame := range 100 {
		p.BeginFrame()
		update.Begin(0)
		for i := range depths {
			depths[i] = (i*frame + 7) % 31
		}
		sorting.Begin(0)
		slices.Sort(depths)
		sorting.End(0)
		update.End(0)
		sorted.Add(len(depths))
		p.EndFrame(profiler.Outcome{Warmup: frame < 5})
	}

	c := p.Capture()
	fmt.Println(c.Frames, c.Zones[1].Name, c.Zones[1].Wall.Count, c.Counters[0].Total)
	// Output: 100 sort 100 100000
}
