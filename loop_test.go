package skein_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/systems"
)

func started(t *testing.T, config skein.Config) *skein.App {
	t.Helper()
	app := skein.New(config)
	simtest.Must(t, app.Start())
	t.Cleanup(func() { simtest.Must(t, app.Stop()) })
	return app
}

// costly returns an App in which each step seems to take the given time.
func costly(t *testing.T, cost time.Duration) *skein.App {
	var now time.Duration
	app := started(t, skein.Config{Workers: 1, Profiler: profiler.Config{Clock: func() time.Duration { return now }}})
	app.Schedule().Run("work", nil, func(systems.Context) error {
		now += cost
		return nil
	})
	return app
}

func TestRunDoesExactlyItsStepsAndClampsWhenOverloaded(t *testing.T) {
	for _, c := range []struct {
		cost time.Duration
		loop skein.Loop
		want string
	}{
		{time.Millisecond, skein.Loop{Steps: 60}, "60 frames of at most 1, 0 clamped, 0s dropped"},
		{time.Millisecond, skein.Loop{Steps: 61, FPS: 30}, "31 frames of at most 2, 0 clamped, 0s dropped"},
		{time.Millisecond, skein.Loop{Steps: 60, FPS: 144}, "144 frames of at most 1, 0 clamped, 0s dropped"},
		{time.Second, skein.Loop{Steps: 30}, "7 frames of at most 5, 6 clamped, 25.5s dropped"},
		{time.Second, skein.Loop{Steps: 30, Lockstep: true}, "30 frames of at most 1, 0 clamped, 0s dropped"},
	} {
		app := costly(t, c.cost)
		simtest.Must(t, app.Run(t.Context(), c.loop))
		capture, most := app.Profiler().Capture(), 0
		for _, f := range capture.Recent {
			most = max(most, f.Steps)
		}
		simtest.Equal(t, "steps", int(app.Schedule().Steps()), c.loop.Steps)
		simtest.Equal(t, "frames", fmt.Sprintf("%d frames of at most %d, %d clamped, %v dropped", capture.Frames, most, capture.Clamped, capture.Dropped.Round(time.Millisecond)), c.want)
	}
}

func TestInterruptEndsARunAfterTheStep(t *testing.T) {
	app := costly(t, time.Second)
	ctx, cancel := context.WithCancel(t.Context())
	err := app.Run(ctx, skein.Loop{AfterStep: func() error {
		if app.Schedule().Steps() == 3 {
			cancel()
		}
		return nil
	}})
	simtest.Equal(t, "outcome", fmt.Sprint(errors.Is(err, context.Canceled), app.Schedule().Steps()), "true 3")
	simtest.Must(t, app.Step())
}

func TestRealtimeWaitsOutEachFrame(t *testing.T) {
	start := time.Now()
	simtest.Must(t, costly(t, 0).Run(t.Context(), skein.Loop{Steps: 6, Realtime: true}))
	if took := time.Since(start); took < 100*time.Millisecond {
		t.Errorf("6 steps took only %v", took)
	}
}

func TestOwnLoopChoosesWhatRuns(t *testing.T) {
	app, calls := started(t, skein.Config{}), ""
	for _, phase := range []systems.Phase{systems.Fixed, systems.Frame, systems.Edit} {
		app.Schedule().Run(phase.String(), nil, func(ctx systems.Context) error {
			calls += fmt.Sprintf("%v %.1f,", phase, ctx.Alpha())
			return nil
		}).In(phase)
	}
	simtest.Must(t, errors.Join(app.Frame(25*time.Millisecond), app.Step(), app.Present(0, 0.2), app.EditFrame(time.Second)))
	simtest.Equal(t, "calls", calls, "fixed 0.0,frame 0.5,fixed 0.0,frame 0.2,edit 0.0,frame 1.0,")
}

// BenchmarkPacing reports how far from their due times the frames of a realtime run begin.
func BenchmarkPacing(b *testing.B) {
	for b.Loop() {
		app := skein.New(skein.Config{})
		simtest.Must(b, errors.Join(app.Start(), app.Run(b.Context(), skein.Loop{Steps: 300, Realtime: true}), app.Stop()))
		frames := app.Profiler().Capture().Recent
		var errs []time.Duration
		for i, f := range frames[1:] {
			errs = append(errs, (f.Start - frames[i].Start - time.Second/60).Abs())
		}
		slices.Sort(errs)
		b.ReportMetric(float64(errs[len(errs)/2])/1e3, "median-µs-off")
	}
}
