package render

import (
	"errors"
	"fmt"
	"image"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/soft"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
)

// Config describes a [Renderer].
type Config struct {
	Assets   *asset.Store       // it must be set; its log gets the errors of users' shaders
	Profiler *profiler.Profiler // gets two zones and the counter "draws"; in a window, also the GPU's times

	// Device is for the engine's own use. The default is the software rasteriser, which
	// needs no display and no cgo.
	Device rhi.Choice
}

// Renderer draws frames. Its methods belong to one goroutine.
type Renderer struct {
	device   rhi.Device
	cache    cache
	targets  targets
	batcher  batcher
	canvas   canvas
	commands rhi.CommandList
	stats    Stats

	prepare, submit *profiler.Zone
	draws           *profiler.Counter
	gpu             gpuTimes
}

// Stats describes the world in the last frame, leaving out the sky, effects and canvas.
type Stats struct{ Draws, Objects, Primitives int }

// New returns a renderer, which the caller must close.
func New(config Config) *Renderer {
	device := rhi.Chosen(config.Device)
	if device == nil {
		device = soft.New()
	}
	p := config.Profiler
	r := &Renderer{
		device: device, draws: p.Counter("draws"),
		prepare: p.NewZone(profiler.ZoneInfo{Name: "render.prepare", Kind: profiler.System, Group: "render"}),
		submit:  p.NewZone(profiler.ZoneInfo{Name: "render.submit", Kind: profiler.System, Group: "render"}),
	}
	r.cache.init(r.device, config.Assets)
	r.batcher.init(&r.cache)
	r.gpu.init(device, p)
	r.canvas.vertices, r.canvas.indices = r.device.NewBuffer(), r.device.NewBuffer()
	return r
}

// Draw draws a list, in parallel on w's pool, or if w is nil on the calling goroutine.
// It draws nothing if the picture has no pixels.
func (r *Renderer) Draw(w *jobs.Worker, list *gfx.DrawList) error {
	if min(list.Size.X, list.Size.Y) <= 0 {
		return nil
	}
	if max(list.Size.X, list.Size.Y) > gfx.MaxTextureSize {
		return fmt.Errorf("a picture of %d by %d pixels has a side over the limit of %d", list.Size.X, list.Size.Y, gfx.MaxTextureSize)
	}
	lane := 0
	if w != nil {
		lane = w.Index()
	}
	r.prepare.Begin(lane)
	err := r.record(w, list)
	r.prepare.Count(lane, r.stats.Objects)
	r.prepare.End(lane)
	if err != nil {
		return err
	}
	r.draws.Add(r.stats.Draws)
	r.submit.Begin(lane)
	defer r.submit.End(lane)
	r.commands.Timed = r.gpu.wanted()
	if err := r.device.Submit(w, &r.commands); err != nil {
		return err
	}
	if r.commands.Timed {
		r.gpu.record()
	}
	return nil
}

func (r *Renderer) record(w *jobs.Worker, list *gfx.DrawList) error {
	viewport := list.Viewport.Intersect(image.Rectangle{Max: list.Size})
	if err := r.targets.fit(r.device, list.Size, viewport.Size()); err != nil {
		return err
	}
	r.cache.refresh()
	r.commands.Reset()
	r.stats = Stats{}
	if viewport.Empty() {
		r.commands.Begin(r.targets.screen)
	} else {
		if err := list.View.Camera.Check(); err != nil {
			return fmt.Errorf("the camera cannot see: %w", err)
		}
		describeScene(&r.commands.Scene, list)
		r.commands.Begin(r.targets.world)
		r.commands.Add(&rhi.Draw{Pipeline: r.cache.pipeline(rhi.State{Program: rhi.Sky})})
		r.stats = r.batcher.record(w, list, &r.commands)
		r.recordEffects(&list.Environment, viewport)
	}
	r.recordCanvas(list)
	r.commands.Present = r.targets.screen
	return r.cache.takeError()
}

// Stats returns the figures of the last frame.
func (r *Renderer) Stats() Stats { return r.stats }

// Image returns a copy of the last frame, which is empty if there has been none.
func (r *Renderer) Image() *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: r.targets.size})
	if r.targets.screen != 0 {
		r.device.Read(r.targets.screen, img)
	}
	return img
}

// Close frees all that the renderer holds.
func (r *Renderer) Close() error {
	r.cache.release(true)
	r.targets.release(r.device)
	release(r.device, r.batcher.instanceBuffer, r.batcher.pointBuffer, r.batcher.poseBuffer)
	release(r.device, r.canvas.vertices, r.canvas.indices)
	release(r.device, r.canvas.atlas)
	if r.device.Close() > 0 {
		return errors.New("the renderer has leaked resources of its device")
	}
	return nil
}

func release[R ~uint32](d rhi.Device, resources ...R) {
	for _, r := range resources {
		d.Release(rhi.Resource(r))
	}
}
