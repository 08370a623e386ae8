package systems

import (
	"cmp"
	"fmt"
	"time"
)

// MaxRate is the most fixed steps that a second can have.
const MaxRate = 100_000

// ClockConfig describes a [Clock]. Zero fields mean defaults.
type ClockConfig struct {
	Rate     int // steps a second; the default is 60
	MaxSteps int // in one frame; the default is 5
}

// Clock turns the lengths of frames into numbers of fixed steps. It counts in whole
// nanoseconds times the rate, so it never drifts.
type Clock struct {
	rate, maxSteps int64
	owed           int64 // a step is oneStep; negative if a step has run early
	scale          float64
	paused         bool
	requested      int
}

const (
	oneStep = int64(time.Second)

	// A step may run this early, so that rounding and jitter do not put it off a frame.
	slack = oneStep / 16

	longestFrame = 24 * time.Hour // keeps the products in range
)

// Tick is what a frame should do.
type Tick struct {
	Steps   int
	Alpha   float32       // how far the frame lies between the last two steps, in [0, 1)
	Dropped time.Duration // given up because Steps was clamped
}

// NewClock returns a running clock.
func NewClock(config ClockConfig) *Clock {
	if config.Rate < 0 || config.Rate > MaxRate || config.MaxSteps < 0 {
		panic(fmt.Sprintf("systems: a clock with %+v; choose a rate up to %d, and nothing negative", config, MaxRate))
	}
	return &Clock{rate: int64(cmp.Or(config.Rate, defaultRate)), maxSteps: int64(cmp.Or(config.MaxSteps, 5)), scale: 1}
}

// Advance accounts for a frame of the given length.
func (c *Clock) Advance(elapsed time.Duration) Tick {
	var tick Tick
	if c.paused {
		tick.Steps = min(c.requested, int(c.maxSteps))
		c.requested -= tick.Steps
	} else {
		added := int64(min(max(0, float64(elapsed)*c.scale), float64(longestFrame))) * c.rate
		c.owed += added
		steps := max(0, c.owed+slack) / oneStep
		// Frames that keep time with the steps should not stutter between none and two.
		even := (added + oneStep/2) / oneStep
		if even > 0 && abs(added-even*oneStep) <= slack && abs(c.owed-even*oneStep) < oneStep {
			steps = even
		}
		c.owed -= steps * oneStep
		tick.Steps = int(min(steps, c.maxSteps))
		tick.Dropped = time.Duration((steps - int64(tick.Steps)) * oneStep / c.rate)
	}
	tick.Alpha = min(float32(max(0, c.owed))/float32(oneStep), 1-0x1p-24)
	return tick
}

func abs(x int64) int64 { return max(x, -x) }

// SetPaused stops or restarts the steps. Frames go on.
func (c *Clock) SetPaused(paused bool) { c.paused, c.requested = paused, 0 }

// Paused reports whether the clock is stopped.
func (c *Clock) Paused() bool { return c.paused }

// StepOnce pauses the clock, and makes the next frame run one step all the same.
func (c *Clock) StepOnce() {
	c.paused = true
	c.requested++
}

// SetScale makes simulated time pass at a multiple of real time. Steps keep their
// length, so results do not change. It panics unless scale is from 0 to a million.
func (c *Clock) SetScale(scale float64) {
	if usable := scale >= 0 && scale <= 1e6; !usable {
		panic(fmt.Sprintf("systems: a time scale of %v; choose 0 to a million", scale))
	}
	c.scale = scale
}

// Scale returns the multiple of real time at which simulated time passes.
func (c *Clock) Scale() float64 { return c.scale }
