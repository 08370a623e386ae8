package skein

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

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

// A window whose frames do not wait for the display still draws no more than this many a second.
const fastestDisplay = 500

// Run runs frames until the loop has done its steps or the user quits, or else returns
// ctx.Err() after the step in which ctx ends. Either way the App is still running.
func (a *App) Run(ctx context.Context, loop Loop) error {
	fps := cmp.Or(loop.FPS, 60)
	if a.viewer != nil {
		fps, loop.Realtime = cmp.Or(loop.FPS, fastestDisplay), true
	}
	if usable := fps >= 1e-3 && fps <= 1e9 && loop.Steps >= 0; !usable {
		panic(fmt.Sprintf("skein: a loop of %d steps at %v frames a second; make both positive", loop.Steps, fps))
	}
	end := a.stepped + loop.Steps
	f := frame{phase: systems.Frame, sample: true, loop: &loop, cancel: ctx.Done(), warmUntil: a.stepped + (loop.Steps+1)/2}
	var work time.Duration
	due, began := time.Now(), time.Now()
	for n := 0; loop.Steps == 0 || a.stepped < end; n++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		// Periods are cut from one exact timeline, so their rounding does not add up.
		f.period = time.Duration(float64(n+1)*1e9/fps) - time.Duration(float64(n)*1e9/fps)
		f.elapsed, f.tick = max(f.period, work), systems.Tick{Steps: 1, Alpha: lastAlpha}
		if a.viewer != nil {
			f.elapsed = time.Since(began)
			began = began.Add(f.elapsed)
		}
		if !loop.Lockstep || a.clock.Paused() {
			f.tick = a.clock.Advance(f.elapsed)
		}
		if loop.Steps > 0 {
			f.tick.Steps = min(f.tick.Steps, end-a.stepped)
		}
		var err error
		if work, err = a.frame(&f); err == nil && loop.AfterFrame != nil {
			err = a.stopIfFailed(loop.AfterFrame())
		}
		if errors.Is(err, ErrQuit) {
			return nil
		} else if err != nil {
			return err
		}
		if loop.Realtime {
			due = waitUntil(due.Add(f.period), f.cancel)
		}
	}
	return nil
}

// waitUntil returns the deadline, or the present if that had passed already.
func waitUntil(deadline time.Time, cancel <-chan struct{}) time.Time {
	const overshoot = 1500 * time.Microsecond // sleeping can last this much too long
	if now := time.Now(); now.After(deadline) {
		return now
	}
	for left := time.Until(deadline); left > 0 && !isClosed(cancel); left = time.Until(deadline) {
		if left > overshoot {
			time.Sleep(min(left-overshoot, 50*time.Millisecond))
		} else {
			runtime.Gosched()
		}
	}
	return deadline
}
