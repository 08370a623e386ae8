package render

import (
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/profiler"
)

// gpuTimes passes the GPU's time for each stage of a frame from the device to the profiler.
type gpuTimes struct {
	timer    rhi.Timer // nil in software
	profiler *profiler.Profiler
	counters [rhi.StageCount]*profiler.Counter // nil until the stage is drawn, so a profile lists no others
}

func (g *gpuTimes) init(device rhi.Device, p *profiler.Profiler) {
	g.timer, _ = device.(rhi.Timer)
	g.profiler = p
}

// wanted reports whether the next frame can be timed, and its times kept. A profiler that records frames only
// ignores counters, and an App puts it in that mode during a screenshot.
func (g *gpuTimes) wanted() bool {
	return g.timer != nil && g.profiler != nil && !g.profiler.FramesOnly()
}

// record follows the submission of a timed list. It adds an earlier frame's times to this frame's counters.
func (g *gpuTimes) record() {
	timings := g.timer.Timings()
	for stage := range rhi.StageCount {
		// Making a counter allocates. By the time its first result arrives, the warm-up may be over.
		if timings.Started[stage] && g.counters[stage] == nil {
			g.counters[stage] = g.profiler.Counter("gpu " + stage.String() + " ns")
		}
		g.counters[stage].Add(int(timings.Elapsed[stage].Nanoseconds()))
	}
}
