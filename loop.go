package skein

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/skein/skein/internal/platform/clock"
	"github.com/skein/skein/systems"
)

// Loop describes a call of [App.Run]. Zero fields mean defaults.
type Loop struct {
	// Steps is exactly how many fixed steps to run. The default is no end.
	Steps int

	// FPS is the frame rate, 60 by default. A frame lasts as long as its work, or 1/FPS if
	// that is longer, and that time feeds the clock, so an overloaded run really clamps.
	// With a window, time is real, and by default the display sets the rate.
	FPS float64

	// Realtime waits out the rest of each frame. By default that time is skipped.
	Realtime bool

	// Lockstep runs exactly one step a frame, however long it takes.
	Lockstep bool

	// The hooks may be nil, and an error from one ends the run. The time that they take is
	// not work. What the first two allocate is not counted either.
	BeforeStep, AfterStep, AfterFrame func() error
}

const (
	defaultFPS = 60

	// A window whose frames do not wait for the display still draws no more than this many a second.
	fastestDisplay = 500
)

// ErrQuit is what running a frame returns after [App.Quit]. The App has not stopped.
var ErrQuit = errors.New("the user has quit")

// Quit ends [App.Run] after the frame under way, as closing the window does. Any goroutine
// may call it.
func (a *App) Quit() { a.quit.Store(true) }

// Run runs frames until the loop has done its steps or the user quits, or else returns
// ctx.Err() after the step in which ctx ends. Either way the App is still running.
func (a *App) Run(ctx context.Context, loop Loop) error {
	loop = a.withDefaults(loop)
	lastStep := a.stepsRun + loop.Steps
	plan := framePlan{
		sample:    true,
		present:   true,
		loop:      &loop,
		cancel:    ctx.Done(),
		warmUntil: a.stepsRun + (loop.Steps+1)/2,
	}
	var lastWork time.Duration // how long the frame before was busy
	began := clock.Monotonic() // when that frame began; it is kept only with a window
	due := time.Now()          // when the next frame should; it is kept only in real time

	for n := 0; loop.Steps == 0 || a.stepsRun < lastStep; n++ {
		plan.period = framePeriod(n, loop.FPS)
		a.idleWhilePaused(&plan)
		if err := ctx.Err(); err != nil {
			return err
		}
		if a.hasWindow {
			plan.elapsed = clock.Monotonic() - began
			began += plan.elapsed
		} else {
			plan.elapsed = max(plan.period, lastWork)
		}

		if loop.Lockstep && !a.clock.Paused() {
			plan.tick = systems.Tick{Steps: 1, Alpha: lastAlpha}
		} else {
			plan.tick = a.clock.Advance(plan.elapsed)
		}
		if loop.Steps > 0 {
			plan.tick.Steps = min(plan.tick.Steps, lastStep-a.stepsRun)
		}

		work, err := a.runLoopFrame(&plan)
		if errors.Is(err, ErrQuit) {
			return nil
		}
		if err != nil {
			return err
		}
		lastWork = work
		if loop.Realtime || a.inSlowMotion(&loop) {
			due = due.Add(plan.period)
			if a.live != nil {
				a.live.UseSpareTime(due)
			}
			due = waitUntil(due, plan.cancel)
		}
	}
	return nil
}

// withDefaults fills in a loop's rate and pacing, and panics if the loop makes no sense.
func (a *App) withDefaults(loop Loop) Loop {
	if a.hasWindow {
		loop.FPS = cmp.Or(loop.FPS, fastestDisplay)
		loop.Realtime = true
	}
	loop.FPS = cmp.Or(loop.FPS, defaultFPS)
	usable := loop.FPS >= 1e-3 && loop.FPS <= 1e9 && loop.Steps >= 0 // false for NaN too
	if !usable {
		panic(fmt.Sprintf("skein: a loop of %d steps at %v frames a second; make both positive", loop.Steps, loop.FPS))
	}
	return loop
}

// framePeriod returns the least that frame n lasts. Periods are cut from one exact timeline, so that their rounding
// does not add up.
func framePeriod(n int, fps float64) time.Duration {
	return time.Duration(float64(n+1)*1e9/fps) - time.Duration(float64(n)*1e9/fps)
}

// runLoopFrame is runFrame and then the loop's AfterFrame, whose failure stops the App too.
func (a *App) runLoopFrame(plan *framePlan) (work time.Duration, err error) {
	work, err = a.runFrame(plan)
	if err != nil || plan.loop.AfterFrame == nil {
		return work, err
	}
	if err := plan.loop.AfterFrame(); err != nil {
		return work, a.stop(err)
	}
	return work, nil
}

// waitUntil sleeps until just before a deadline, and spins for the rest. It returns the deadline, or the present if
// that had passed already, so that a late frame is not followed by hurried ones.
func waitUntil(deadline time.Time, cancel <-chan struct{}) time.Time {
	const (
		overshoot    = 1500 * time.Microsecond // sleeping can last this much too long
		longestSleep = 50 * time.Millisecond   // so that cancelling is noticed
	)
	if now := time.Now(); now.After(deadline) {
		return now
	}
	for left := time.Until(deadline); left > 0 && !isClosed(cancel); left = time.Until(deadline) {
		if left > overshoot {
			time.Sleep(min(left-overshoot, longestSleep))
		} else {
			runtime.Gosched()
		}
	}
	return deadline
}

// isClosed is false for a nil channel.
func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
