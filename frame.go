package skein

// Every way to run an App fills in a framePlan and hands it to runFrame:
//
//	           fixed steps          input    edit phase   frame phase
//	Frame      as the clock says    sampled  -            yes
//	Run        the same, or one     sampled  -            yes
//	EditFrame  none                 sampled  yes          yes
//	Present    none                 sampled  -            yes
//	Step       one                  sampled  -            -
//	Rerun      one                  as then  -            -

import (
	"time"

	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/systems"
)

const (
	// Buffers reach their size in this many steps: an exclusive reordering of rows comes once in 16.
	warmupSteps = 20

	// The warm-up of an App that seldom or never steps ends after this many frames.
	warmupFrames = 10 * warmupSteps

	// lastAlpha is the largest float32 below 1. It shows the world as the last step left it.
	lastAlpha = 1 - 0x1p-24
)

// framePlan is what one frame has to do.
type framePlan struct {
	tick    systems.Tick  // how many fixed steps to run, and the alpha to present at
	elapsed time.Duration // since the frame before

	sample  bool // take in the keys and the mouse first
	rerun   bool // the steps have run before, and were rolled back
	edit    bool // run the edit phase after the steps
	present bool // run the frame phase last, and draw it if there is a window

	// Only Run sets these.
	loop      *Loop           // for its hooks
	period    time.Duration   // the least that the frame lasts
	cancel    <-chan struct{} // once it is closed, no more steps begin
	warmUntil int             // the value of App.stepsRun at which half of the loop's steps are done
}

// Frame runs one frame of a loop of one's own, given the time since the last.
//
// If a system fails or panics, here or in any other method that runs systems, the App
// stops in order and returns a [*systems.Error].
func (a *App) Frame(elapsed time.Duration) error {
	tick := a.clock.Advance(elapsed)
	_, err := a.runFrame(&framePlan{tick: tick, elapsed: elapsed, sample: true, present: true})
	return err
}

// EditFrame is like [App.Frame], but runs the edit phase in place of any steps.
func (a *App) EditFrame(elapsed time.Duration) error {
	tick := systems.Tick{Alpha: lastAlpha}
	_, err := a.runFrame(&framePlan{tick: tick, elapsed: elapsed, sample: true, edit: true, present: true})
	return err
}

// Step samples input and runs exactly one fixed step, with no clock and no frame systems.
// It is for lockstep networking and for tests.
func (a *App) Step() error {
	_, err := a.runFrame(&framePlan{tick: systems.Tick{Steps: 1}, sample: true})
	return err
}

// Rerun is [App.Step] for a step that was rolled back. See [systems.Schedule.Rerun].
func (a *App) Rerun() error {
	_, err := a.runFrame(&framePlan{tick: systems.Tick{Steps: 1}, rerun: true})
	return err
}

// Present runs the frame systems alone, alpha of the way from the last step but one to
// the last. It is how a loop that calls [App.Step] draws.
func (a *App) Present(elapsed time.Duration, alpha float32) error {
	tick := systems.Tick{Alpha: min(max(alpha, 0), lastAlpha)}
	_, err := a.runFrame(&framePlan{tick: tick, elapsed: elapsed, sample: true, present: true})
	return err
}

// runFrame runs one profiled frame, and returns how long it was busy. If a system fails, it stops the App.
func (a *App) runFrame(plan *framePlan) (work time.Duration, err error) {
	switch a.state {
	case unstarted:
		panic("skein: a frame before Start; call Start first")
	case stopped:
		return 0, ErrStopped
	case running:
	}
	if quit := a.quit.Swap(false); quit {
		return 0, ErrQuit
	}
	outcome := profiler.Outcome{Dropped: plan.tick.Dropped, Period: plan.period, Warmup: a.warmingUp(plan)}
	a.framesRun++
	a.Assets().Poll()

	a.profiler.BeginFrame()
	a.pool.Do(func(w *jobs.Worker) { err = a.runFrameBody(w, plan) })
	work = a.profiler.EndFrame(outcome)
	if err != nil {
		return work, a.stop(err)
	}
	if a.live != nil && !plan.rerun { // a rollback is not shown until it has caught up
		a.live.AfterFrame(work, plan.loop != nil && plan.loop.Lockstep)
	}
	return work, nil
}

// warmingUp reports whether the profile should expect the next frame to allocate and be slow. A short run spends
// at most half of its steps so, which leaves some to measure.
func (a *App) warmingUp(plan *framePlan) bool {
	if plan.loop != nil && plan.loop.Steps > 0 {
		return a.stepsRun < min(warmupSteps, plan.warmUntil)
	}
	return a.stepsRun < warmupSteps && a.framesRun < warmupFrames
}

// runFrameBody is the body of a frame: input, the fixed steps, and then presentation.
func (a *App) runFrameBody(w *jobs.Worker, plan *framePlan) error {
	a.worker = w
	defer func() { a.worker = nil }()
	seconds := float32(plan.elapsed.Seconds())
	if plan.sample {
		if a.hasWindow {
			a.drawer.pollWindow(seconds)
		}
		a.schedule.Sample()
	}

	for range plan.tick.Steps {
		if err := a.stepWithHooks(w, plan); err != nil {
			return err
		}
		if isClosed(plan.cancel) {
			break
		}
	}

	if plan.edit {
		if err := a.schedule.Edit(w); err != nil {
			return err
		}
	}
	if !plan.present {
		return nil
	}
	if a.hasWindow {
		return a.drawer.presentInWindow(w, seconds, plan.tick.Alpha)
	}
	return a.schedule.Frame(w, seconds, plan.tick.Alpha)
}

// stepWithHooks runs one fixed step, between the loop's hooks if there is a loop.
func (a *App) stepWithHooks(w *jobs.Worker, plan *framePlan) error {
	a.stepsRun++
	if plan.rerun {
		return a.schedule.Rerun(w)
	}
	if plan.loop == nil {
		return a.schedule.Step(w)
	}
	if err := a.runStepHook(w, plan.loop.BeforeStep); err != nil {
		return err
	}
	if err := a.schedule.Step(w); err != nil {
		return err
	}
	return a.runStepHook(w, plan.loop.AfterStep)
}

// runStepHook calls a hook, which may be nil, and keeps its time and its allocations out of the profile.
func (a *App) runStepHook(w *jobs.Worker, hook func() error) (err error) {
	if hook == nil {
		return nil
	}
	a.hookZone.Begin(w.Index())
	defer a.hookZone.End(w.Index())
	private.Of(a.profiler).AsideOften(func() { err = hook() })
	return err
}
