package systems_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/systems"
)

func TestAJumpOfAnHourIsClampedAndReported(t *testing.T) {
	clock := systems.NewClock(systems.ClockConfig{})
	tick := clock.Advance(time.Hour + 10*time.Millisecond)
	simtest.Equal(t, "tick", tick, systems.Tick{Steps: 5, Alpha: 0.6, Dropped: time.Hour - time.Second/12 - 1})
	simtest.Equal(t, "the next", clock.Advance(time.Millisecond).Steps, 0)
	simtest.Equal(t, "after a jump back", clock.Advance(-time.Hour), systems.Tick{Alpha: 0.66})
	simtest.Equal(t, "after centuries", clock.Advance(1<<63-1).Steps, 5)
}

func TestAnHourAt144FramesASecondIs216000Steps(t *testing.T) {
	clock, steps := systems.NewClock(systems.ClockConfig{}), 0
	for range 144 * 3600 {
		tick := clock.Advance(time.Second / 144)
		if steps += tick.Steps; tick.Alpha < 0 || tick.Alpha >= 1 || tick.Dropped != 0 {
			t.Fatalf("%+v", tick)
		}
	}
	simtest.Equal(t, "steps", steps, 216_000)
}

func TestJitteryFramesGetOneStepEachWithoutDrift(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, head := range []time.Duration{0, time.Millisecond, 15600 * time.Microsecond} {
		clock := systems.NewClock(systems.ClockConfig{})
		clock.Advance(head)
		var last time.Duration
		for frame := time.Duration(1); frame <= 100_000; frame++ {
			now := frame*time.Second/60 + time.Duration(random.IntN(400_001)-200_000)
			simtest.Equal(t, "steps", clock.Advance(now-last).Steps, 1)
			last = now
		}
	}
	// A display that runs a little slow must still get its extra steps.
	clock, steps := systems.NewClock(systems.ClockConfig{}), 0
	for range 60_000 {
		steps += clock.Advance(time.Second * 1001 / 60_000).Steps
	}
	if steps < 60_059 || steps > 60_060 {
		t.Errorf("%d steps in 1,001 seconds", steps)
	}
}

func TestPauseSingleStepAndScale(t *testing.T) {
	clock := systems.NewClock(systems.ClockConfig{Rate: 100, MaxSteps: 50})
	var steps []int
	for _, change := range []func(){
		func() {}, func() { clock.SetScale(0.5) }, func() { clock.SetPaused(true) }, clock.StepOnce, func() {}, func() { clock.SetPaused(false) },
	} {
		change()
		steps = append(steps, clock.Advance(100*time.Millisecond).Steps)
	}
	simtest.Equal(t, "steps", steps, []int{10, 5, 0, 1, 0, 5})
}

func TestEveryFrameMovesThingsEvenlyAtAnyRate(t *testing.T) {
	for _, hertz := range []float64{29.97, 30.1, 59.94, 60, 60.05, 60.5, 62.5, 75, 119.88, 120.2, 144, 240} {
		clock := systems.NewClock(systems.ClockConfig{})
		frame, even := time.Duration(1e9/hertz), 60/hertz
		var alpha float32
		for i := range int(120 * hertz) {
			tick := clock.Advance(frame)
			moved := float64(float32(tick.Steps) + tick.Alpha - alpha)
			alpha = tick.Alpha
			tolerance := 1e-3
			if i < int(60*hertz) {
				tolerance = 1.0 / 16 // while the clock may still be put forward
			}
			if math.Abs(moved/even-1) > tolerance {
				t.Fatalf("at %v Hz, frame %d moves %v steps; want %v", hertz, i, moved, even)
			}
		}
	}
}
