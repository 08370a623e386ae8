package bench

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/display/screen"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/soft"
	"github.com/skein/skein/internal/tool/chart"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/render"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

var renderBenchmarks = []benchmark{
	{
		id:       "render/prepare",
		work:     "interpolate, cull, sort and fill instance buffers for 100,000 boids, half visible, all workers",
		baseline: plainLoopName,
		prepare:  prepareDuel,
	},
}

// A filter is a device whose lists go through a function.
type filter struct {
	rhi.Device
	submit func(w *jobs.Worker, list *rhi.CommandList) error
}

func (f *filter) Submit(w *jobs.Worker, list *rhi.CommandList) error { return f.submit(w, list) }

// A studio draws the frames of a scenario through a filter.
type studio struct {
	*skein.Stage
	*rig
	device   filter
	renderer *render.Renderer
	list     gfx.DrawList
}

func (r *rig) studio(s *skein.Scenario, entities int, device rhi.Device, view *gfx.View) *studio {
	stage, err := s.Start(skein.New(skein.Config{Seed: 1}), skein.Options{Entities: &entities})
	if err != nil {
		panic(err) // the scenarios and their sizes are our own
	}
	st := &studio{Stage: stage, rig: r, device: filter{device, device.Submit}}
	st.renderer = render.New(render.Config{Assets: stage.Assets(), Device: rhi.Choose(&st.device)})
	r.closers = append(r.closers, func() { r.must(cmp.Or(st.renderer.Close(), stage.Stop())) })
	visibility.Module.Use(stage.Schedule()).SetTarget(visibility.Target{List: &st.list, View: view})
	return st
}

func (s *studio) frame() {
	s.list.Reset(image.Pt(1280, 720), 1)
	s.must(s.Present(0, 0.5))
	s.Pool().Do(func(w *jobs.Worker) { s.must(s.renderer.Draw(w, &s.list)) })
}

func prepareDuel(r *rig) duel {
	box := flock.BoxFor(population, 4, 1, false).X
	view := gfx.View{Camera: gfx.Camera{FOV: math.Pi / 3, Near: 0.1, Far: 4 * box}, Position: vec.Vec3{X: box / 2, Y: box / 2, Z: box}, Rotation: vec.IdentityQuat()}
	s := r.studio(scenario.Flock(), population, soft.New(), &view)
	r.must(s.Step())
	drawn := 0
	s.device.submit = func(_ *jobs.Worker, list *rhi.CommandList) error {
		drawn = 0
		for _, draw := range list.Draws[1:list.Passes[0].Count] { // the first is the sky
			drawn += draw.InstanceCount
		}
		return nil
	}
	return duel{items: population, ours: side{run: s.frame}, baseline: plainSide(population), check: func() error {
		return cmp.Or(
			agree("whether about half are drawn", drawn > population*45/100 && drawn < population*55/100, true),
			agree("the count of draws, one for each level of detail", s.renderer.Stats().Draws, 2))
	}}
}

// rerecord copies a list, and if asked gives each instance a draw call of its own.
func rerecord(to, from *rhi.CommandList, split bool) {
	to.Reset()
	to.Scene, to.Present = from.Scene, from.Present
	for _, pass := range from.Passes {
		to.Begin(pass.Target)
		for _, draw := range from.Draws[pass.First:][:pass.Count] {
			for left := draw.InstanceCount; split && left > 1; left-- {
				draw.InstanceCount = 1
				to.Add(&draw)
				draw.FirstInstance++
				draw.Skin.FirstPose++
			}
			to.Add(&draw)
		}
	}
}

// bestDevice returns OpenGL if this build and machine have it.
func (r *rig) bestDevice() (rhi.Device, string) {
	if w, err := window.Open(window.Config{Width: 1280, Height: 720, Hidden: true}); err == nil {
		r.closers = append(r.closers, w.Close)
		if device, err := screen.NewDevice(w); err == nil {
			return device, "OpenGL. If the driver is itself a software renderer, as under Xvfb, pixels take most of the frame."
		}
	}
	return soft.New(), "the software back end, where a draw call costs little. Build with -tags gl to measure a GPU."
}

// classicSpinners pits instancing against a draw call for each object.
func (l *lab) classicSpinners() error {
	const n = 10_000
	r := new(rig)
	defer r.close()
	device, name := r.bestDevice()
	s := r.studio(scenario.Spinners(), n, device, nil)
	var list, spare rhi.CommandList
	var frames, indirection [2][]float64
	var draws [2]int
	for round := range 2 * (1 + l.flags.rounds(9)) {
		way := round % 2
		s.device.submit = func(w *jobs.Worker, from *rhi.CommandList) error {
			rerecord(&list, from, way == 0)
			return device.Submit(w, &list)
		}
		start := time.Now()
		r.must(cmp.Or(s.Step(), l.ctx.Err()))
		s.frame()
		s.renderer.Image() // waits for the device
		drawn := time.Now()
		if r.err != nil {
			return r.err
		}
		rerecord(&spare, &list, false)
		if draws[way] = list.Passes[0].Count - 1; round >= 2 {
			frames[way], indirection[way] = append(frames[way], drawn.Sub(start).Seconds()), append(indirection[way], time.Since(drawn).Seconds())
		}
	}
	table := [][]string{{"", "a draw call each", "instanced"}, {"draw calls"}, {"frames a second"}, {"RHI, ms a frame"}}
	for way, layout := range []string{"per-object", "instanced"} {
		frame := quartile(frames[way], 2)
		table[1], table[2], table[3] = append(table[1], fmt.Sprint(draws[way])), append(table[2], chart.Short(1/frame)), append(table[3], chart.Short(1e3*quartile(indirection[way], 2)))
		l.Rows = append(l.Rows, row{Experiment: "classic", Workload: "spinners", Layout: layout, Entities: n, NS: frame * 1e9 / n})
	}
	l.page.Sections = append(l.page.Sections, chart.Section{Heading: "10,000 spinning meshes at 1280x720", Table: table, Notes: []string{
		"Drawn by " + name, "A frame is a step, a picture and reading that back. The RHI's cost is that of writing the frame's commands as data, which direct calls would save.",
	}})
	return nil
}
