//go:build gl

package render_test

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/render"
	"github.com/skein/skein/vec"
)

func newTimedRig(t *testing.T, p *profiler.Profiler) (*rig, rhi.Timer) {
	device := newGLDevice(t)
	return newRig(t, render.Config{Device: rhi.Choose(device), Profiler: p}), device.(rhi.Timer)
}

func (r *rig) useEveryPass() {
	r.wall(gfx.Material{}, 3)
	r.wall(gfx.Material{Blend: gfx.Blended}, 2)
	r.wall(gfx.Material{Blend: gfx.Additive}, 1)
	r.Environment.Bloom = 1
	r.Canvas.Rect(vec.Vec2{}, r.Canvas.Size(), blue)
}

// profile draws some frames, and returns the GPU's counters. Draw fails on any error of OpenGL, and reading the
// picture back makes the GPU finish, so no frame is dropped.
func (r *rig) profile(p *profiler.Profiler, frames int) []profiler.CounterStats {
	for range frames {
		p.BeginFrame()
		r.draw()
		p.EndFrame(profiler.Outcome{})
	}
	var counters []profiler.CounterStats
	for _, counter := range p.Capture().Counters {
		if strings.HasPrefix(counter.Name, "gpu ") {
			counters = append(counters, counter)
		}
	}
	return counters
}

func TestOnlyPassesThatAreDrawnHaveGPUTimes(t *testing.T) {
	for _, test := range []struct {
		name   string
		setUp  func(r *rig)
		passes string
	}{
		{"empty", func(*rig) {}, "sky resolve post"},
		{"masked", func(r *rig) { r.wall(gfx.Material{Blend: gfx.Masked}, 1) }, "sky opaque resolve post"},
		{"additive", func(r *rig) { r.wall(gfx.Material{Blend: gfx.Additive}, 1) }, "sky transparent resolve post"},
		{"everything", (*rig).useEveryPass, "sky opaque transparent resolve bloom post canvas"},
		{"nothing", func(r *rig) { r.Viewport = image.Rectangle{} }, ""},
		{"no viewport", func(r *rig) {
			r.useEveryPass()
			r.Viewport = image.Rectangle{}
		}, "canvas"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := profiler.New(profiler.Config{})
			r, _ := newTimedRig(t, p)
			test.setUp(r)
			start := time.Now()
			counters := r.profile(p, 3*rhi.TimerLatency)
			wall := time.Since(start)

			var got, want []string
			for _, counter := range counters {
				got = append(got, counter.Name)
				if total := time.Duration(counter.Total); total <= 0 || total > wall {
					t.Errorf("%s is %v, in a run of %v", counter.Name, total, wall)
				}
			}
			for pass := range strings.FieldsSeq(test.passes) {
				want = append(want, "gpu "+pass+" ns")
			}
			simtest.Equal(t, "counters", got, want)
		})
	}
}

func TestSoftwareHasNoGPUTimes(t *testing.T) {
	p := profiler.New(profiler.Config{})
	r := newRig(t, render.Config{Profiler: p})
	simtest.Equal(t, "counters", len(r.profile(p, 2*rhi.TimerLatency)), 0)
}

func TestNoQueriesUnlessCountersAreRecorded(t *testing.T) {
	for name, p := range map[string]*profiler.Profiler{
		"no profiler": nil,
		"frames only": profiler.New(profiler.Config{FramesOnly: true}),
	} {
		t.Run(name, func(t *testing.T) {
			r, timer := newTimedRig(t, p)
			r.draw()
			simtest.Equal(t, "timings", timer.Timings(), rhi.Timings{})
		})
	}
}

func TestGPUTimesAddNoAllocationToASteadyFrame(t *testing.T) {
	p := profiler.New(profiler.Config{})
	r, _ := newTimedRig(t, p)
	r.useEveryPass()
	r.profile(p, 2*rhi.TimerLatency)
	draw := func() { r.draw() }
	timed := testing.AllocsPerRun(20, draw)
	p.SetFramesOnly(true)
	simtest.Equal(t, "allocations", timed, testing.AllocsPerRun(20, draw))
}
