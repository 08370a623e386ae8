package skein

import (
	"time"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/systems"
)

const (
	// Buffers reach their size in this many steps: the slowest cycle of work has 16.
	warmupSteps = 20

	lastAlpha = 1 - 0x1p-24
)

// frame is what one frame has to do.
type frame struct {
	tick            systems.Tick
	elapsed, period time.Duration
	phase           systems.Phase // what follows the steps: Frame, Edit and then Frame, or if Fixed nothing
	sample, rerun   bool
	loop            *Loop
	cancel          <-chan struct{}
	warmUntil       int // the value of App.stepped that ends the warm-up, if not the default
}

func (a *App) frame(f *frame) (work time.Duration, err error) {
	switch a.state {
	case unstarted:
		panic("skein: a frame before Start; call Start first")
	case stopped:
		return 0, ErrStopped
	case running:
	}
	if a.quit.Swap(false) {
		return 0, ErrQuit
	}
	warmup := a.stepped < warmupSteps && a.frames < 10*warmupSteps
	if f.loop != nil && f.loop.Steps > 0 {
		warmup = a.stepped < min(warmupSteps, f.warmUntil)
	}
	a.frames++
	a.Assets().Poll()
	a.profiler.BeginFrame()
	a.pool.Do(func(w *jobs.Worker) { err = a.work(w, f) })
	work = a.profiler.EndFrame(profiler.Outcome{Dropped: f.tick.Dropped, Period: f.period, Warmup: warmup})
	return work, a.stopIfFailed(err)
}

func (a *App) work(w *jobs.Worker, f *frame) error {
	if a.viewer != nil && f.sample {
		a.viewer.Handle(a.screen.Window.Poll(), float32(f.elapsed.Seconds()))
	}
	if f.sample {
		a.schedule.Sample()
	}
	for range f.tick.Steps {
		if err := a.step(w, f); err != nil {
			return err
		}
		if isClosed(f.cancel) {
			break
		}
	}
	if f.phase == systems.Edit {
		if err := a.schedule.Edit(w); err != nil {
			return err
		}
	}
	switch {
	case f.phase == systems.Fixed:
		return nil
	case a.viewer != nil:
		return a.show(w, float32(f.elapsed.Seconds()), f.tick.Alpha)
	}
	return a.schedule.Frame(w, float32(f.elapsed.Seconds()), f.tick.Alpha)
}

func (a *App) step(w *jobs.Worker, f *frame) error {
	a.stepped++
	switch {
	case f.rerun:
		return a.schedule.Rerun(w)
	case f.loop == nil:
		return a.schedule.Step(w)
	}
	if err := a.aside(w, f.loop.BeforeStep); err != nil {
		return err
	}
	if err := a.schedule.Step(w); err != nil {
		return err
	}
	return a.aside(w, f.loop.AfterStep)
}

// aside calls a hook, and keeps its time and its allocations out of the profile.
func (a *App) aside(w *jobs.Worker, hook func() error) (err error) {
	if hook != nil {
		a.pause.Begin(w.Index())
		defer a.pause.End(w.Index())
		a.profiler.Aside(func() { err = hook() })
	}
	return err
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
