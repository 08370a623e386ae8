package live_test

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/systems/transform"
)

var everyReading = []string{
	"api/frames?from=0", "api/timeline?frame=1", "api/capture", "api/world", "api/schedule", "api/names",
	"api/search", "api/search?component=position&name=a", "api/search?id=999999", "api/entity?id=5", "api/map?color=x",
}

func TestWatchingPausingAndSteppingLeaveTheHash(t *testing.T) {
	const steps = 60
	all := []*skein.Scenario{scenario.Churn(), scenario.Flock(), scenario.Transforms(), herd()}
	for _, s := range simtest.Effort(all, all[:1]) {
		plain := start(t, s, 3000)
		simtest.Must(t, plain.Run(t.Context(), skein.Loop{Steps: steps}))

		watched := start(t, s, 3000)
		p := serve(t, watched.App)
		watched.Clock().SetPaused(true)
		wait, _ := runInBackground(t, watched.App, skein.Loop{Steps: steps})
		for step := range 5 {
			simtest.Equal(t, "step", p.control("step").Step, step)
			for _, path := range everyReading {
				status, body := send(p.request(path))
				if status != http.StatusOK {
					t.Fatalf("%s of %s: status %d: %s", path, s.Name(), status, body)
				}
			}
		}

		var readers sync.WaitGroup
		for _, path := range everyReading {
			request := p.request(path)
			readers.Go(func() {
				for status := http.StatusOK; status == http.StatusOK; {
					status, _ = send(request)
				}
			})
		}
		p.control("scale&value=0.9")
		p.control("resume")
		simtest.Must(t, wait())
		simtest.Equal(t, "the hash of "+s.Name(), watched.Hash(), plain.Hash())
		simtest.Must(t, watched.Stop())
		readers.Wait()
	}
}

func TestPausedRunHasNoFramesAndCanBeInterruptedOrQuit(t *testing.T) {
	for _, interrupt := range []bool{true, false} {
		stage := start(t, herd(), 10)
		p := serve(t, stage.App)
		wait, cancel := runInBackground(t, stage.App, skein.Loop{Lockstep: true})
		paused := p.control("pause")
		before := ask[frames](p, "api/frames").Report.Frames
		time.Sleep(100 * time.Millisecond) // for thousands of frames, if they ran

		p.control("step")
		after := ask[frames](p, "api/frames")
		simtest.Equal(t, "frames", after.Report.Frames, before+1)
		simtest.Equal(t, "status", after.Status, status{Step: paused.Step + 1, Paused: true, Scale: 1})

		var want error
		if interrupt {
			want = context.Canceled
			cancel()
		} else {
			stage.Quit()
		}
		if err := wait(); !errors.Is(err, want) {
			t.Errorf("the run returned %v; want %v", err, want)
		}
		simtest.Equal(t, "steps", int(stage.Schedule().Steps()), paused.Step+1)
	}
}

func TestProgramCanRestartAClockThatItHasPaused(t *testing.T) {
	stage := start(t, herd(), 10)
	serve(t, stage.App)
	stage.Clock().SetPaused(true)
	frames := 0
	restart := func() error {
		frames++
		stage.Clock().SetPaused(frames < 3)
		return nil
	}
	simtest.Must(t, stage.Run(t.Context(), skein.Loop{Steps: 2, Lockstep: true, AfterFrame: restart}))
	simtest.Equal(t, "frames", frames, 5)
}

func TestOwnLoopIsServedAndObeysTheClock(t *testing.T) {
	app := skein.New(skein.Config{Workers: 1})
	e := app.World().Spawn(transform.MotionOf(app.World()).Position.Zero())
	simtest.Must(t, app.Start())
	defer func() { simtest.Must(t, app.Stop()) }()
	hash := app.World().Hash()
	p := serve(t, app)
	whileFramesRun := func(path string) (body string) {
		answered := make(chan string, 1)
		request := p.request(path)
		go func() {
			_, text := send(request)
			answered <- text
		}()
		for len(answered) == 0 {
			simtest.Must(t, app.Frame(time.Second/60))
			time.Sleep(time.Millisecond)
		}
		return <-answered
	}

	whileFramesRun("api/control?action=scale&value=4")
	before := app.Schedule().Steps()
	simtest.Must(t, app.Frame(time.Second/60+time.Microsecond))
	simtest.Equal(t, "steps in a frame", app.Schedule().Steps()-before, 4)
	whileFramesRun("api/control?action=pause")
	simtest.Equal(t, "paused", app.Clock().Paused(), true)

	// This world does not track the order of spawning, and must not be made to.
	simtest.Equal(t, "the entity's own ID", e.ID(), 1)
	found := whileFramesRun("api/search?id=1")
	simtest.Equal(t, "search", found, `{"matches":[{"id":"1","slot":1,"components":["position"]}]}`)
	simtest.Equal(t, "hash", app.World().Hash(), hash)
}

func TestStepAllocatesNothingWithNoBrowser(t *testing.T) {
	stage := start(t, herd(), 100)
	serve(t, stage.App)
	step := func() { simtest.Must(t, stage.Step()) }
	for range 50 {
		step()
	}
	simtest.Equal(t, "allocations", testing.AllocsPerRun(200, step), 0)
}
