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
// nanoseconds times the rate, so it never drifts. Steps and alpha together advance with each frame
// by its length, to within a sixteenth, so motion is even at any frame rate.
type Clock struct {
	rate     int64 // steps a second
	maxSteps int64 // in one frame

	// accumulated is the time that has passed and that no step has covered, in units
	// of which oneStep make a step.
	accumulated int64
	lead        int64 // how far it has been put forward in all, in the same units

	scale     float64 // simulated time over real time
	paused    bool    // no time accumulates
	requested int     // the steps that StepOnce has asked for and that have not run
}

const (
	// A step lasts a second over the rate, so in nanoseconds times the rate it is a second.
	oneStep = int64(time.Second)

	// At once, the clock may be put forward by one of these shares of a frame, and in its whole life by maxLead.
	jitterShare   = 16 // if the frame lasts about a whole number of steps
	roundingShare = 4096
	maxLead       = oneStep / 4

	// Longer frames count as this long, which keeps the products in range.
	longestFrame = 24 * time.Hour

	// maxAlpha is the largest float32 below 1.
	maxAlpha = 1 - 0x1p-24

	defaultMaxSteps = 5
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
	return &Clock{
		rate:     int64(cmp.Or(config.Rate, defaultRate)),
		maxSteps: int64(cmp.Or(config.MaxSteps, defaultMaxSteps)),
		scale:    1,
	}
}

// Advance accounts for a frame of the given length.
func (c *Clock) Advance(elapsed time.Duration) Tick {
	var tick Tick
	if c.paused {
		tick.Steps = min(c.requested, int(c.maxSteps))
		c.requested -= tick.Steps
	} else {
		due := c.accumulate(elapsed)
		tick.Steps = int(min(due, c.maxSteps))
		tick.Dropped = time.Duration((due - int64(tick.Steps)) * oneStep / c.rate)
	}
	tick.Alpha = min(float32(c.accumulated)/float32(oneStep), maxAlpha)
	return tick
}

// accumulate adds a frame's time, and takes out and returns the whole steps that are due.
func (c *Clock) accumulate(elapsed time.Duration) (steps int64) {
	scaled := min(max(0, float64(elapsed)*c.scale), float64(longestFrame))
	added := int64(scaled) * c.rate
	c.accumulated += added
	steps = c.accumulated / oneStep

	// Frames that keep time with the steps would stutter between none and two, whenever rounding or jitter
	// left one just short. Putting the clock forward for good gives them a margin. Running a step early and
	// paying it back would not do: while the debt lasted, frames would be drawn at the same instant.
	nearest := (added + oneStep/2) / oneStep
	nudge := min(added, oneStep) / roundingShare
	if steps < nearest && nearest*oneStep-added <= oneStep/jitterShare {
		nudge = min(added, oneStep) / jitterShare
	}
	if shortfall := oneStep - c.accumulated%oneStep; shortfall <= min(nudge, maxLead-c.lead) {
		c.lead += shortfall
		c.accumulated += shortfall
		steps++
	}
	c.accumulated -= steps * oneStep
	return steps
}

// SetPaused stops or restarts the steps. Frames go on.
func (c *Clock) SetPaused(paused bool) {
	c.paused = paused
	c.requested = 0
}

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
	// The test is written so that NaN fails it.
	if usable := scale >= 0 && scale <= 1e6; !usable {
		panic(fmt.Sprintf("systems: a time scale of %v; choose 0 to a million", scale))
	}
	c.scale = scale
}

// Scale returns the multiple of real time at which simulated time passes.
func (c *Clock) Scale() float64 { return c.scale }
