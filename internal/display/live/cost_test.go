package live_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/profiler"
)

// A stretch has one step that reorders rows, like any other 16 in a row.
const stretchSteps = 16

// A watcher begins to watch a page, and returns what makes it stop.
type watcher func() (stop func())

// BenchmarkWatchedFlock steps a million boids in stretches that are watched and unwatched in turns, and reports by
// how much the watched ones are slower. A stretch is timed whole, with all that happens between its frames.
//
// "requests" makes those of the map's view, the costliest, as a browser on another machine would. The others have a
// real one show a view on this machine, where its drawing competes for the cores.
func BenchmarkWatchedFlock(b *testing.B) {
	b.Run("requests", func(b *testing.B) { compareStretches(b, pollingWatcher) })
	for _, view := range []string{"frames", "map"} {
		b.Run("chromium-"+view, func(b *testing.B) {
			if os.Getenv("SKEIN_BROWSER") == "" {
				b.Skip("SKEIN_BROWSER does not name a Chromium")
			}
			compareStretches(b, func(p page) watcher { return chromiumWatcher(p, view) })
		})
	}
}

func compareStretches(b *testing.B, newWatcher func(p page) watcher) {
	stage := start(b, scenario.Flock(), 1_000_000)
	watch := newWatcher(serve(b, stage.App))
	var between time.Duration // the part of the watched stretches that the App spent outside frames
	stretch := func(watched bool) time.Duration {
		if watched {
			defer watch()()
		}
		var work time.Duration
		var profile profiler.Capture
		addWork := func() error {
			stage.Profiler().Peek(&profile, 1)
			work += profile.Recent[0].Work
			return nil
		}
		began := time.Now()
		simtest.Must(b, stage.Run(b.Context(), skein.Loop{Steps: stretchSteps, Lockstep: true, AfterFrame: addWork}))
		took := time.Since(began)
		if watched {
			between += took - work
		}
		return took
	}
	stretch(false)
	stretch(false)

	// The order within a round is symmetrical, and alternates, so that a flock that grows denser favours neither side.
	var percents []float64
	var allWatched time.Duration
	for b.Loop() {
		watchedFirst := len(percents)%2 == 1
		outer := stretch(watchedFirst)
		inner := stretch(!watchedFirst) + stretch(!watchedFirst)
		outer += stretch(watchedFirst)
		watched, unwatched := inner, outer
		if watchedFirst {
			watched, unwatched = outer, inner
		}
		percents = append(percents, 100*(watched.Seconds()/unwatched.Seconds()-1))
		allWatched += watched
	}

	n := float64(len(percents))
	var mean, variance float64
	for _, x := range percents {
		mean += x / n
	}
	for _, x := range percents {
		variance += (x - mean) * (x - mean) / max(1, n-1)
	}
	slices.Sort(percents)
	b.ReportMetric(mean, "%slower")
	b.ReportMetric(math.Sqrt(variance/n), "%stderr")
	b.ReportMetric(percents[len(percents)/2], "%slower-median")
	b.ReportMetric(100*between.Seconds()/allWatched.Seconds(), "%between-frames")
	b.ReportMetric(1000*allWatched.Seconds()/(2*stretchSteps*n), "ms/step")
}

func pollingWatcher(p page) watcher {
	const interval = 1500 * time.Millisecond // as in the page's scripts, for a large world
	return func() (stop func()) {
		ctx, cancel := context.WithCancel(p.t.Context())
		var pollers sync.WaitGroup
		for _, path := range []string{"api/frames", "api/entity?id=1000", "api/map?color=speed"} {
			request := p.request(path).WithContext(ctx)
			pollers.Go(func() {
				for ctx.Err() == nil {
					if status, body := send(request); status != http.StatusOK && ctx.Err() == nil {
						p.t.Errorf("%s: status %d: %s", path, status, body)
					}
					select {
					case <-ctx.Done():
					case <-time.After(interval):
					}
				}
			})
		}
		return func() {
			cancel()
			pollers.Wait()
		}
	}
}

func chromiumWatcher(p page, view string) watcher {
	script := exec.Command("node", scripts+"watch.mjs", os.Getenv("SKEIN_BROWSER"), p.url.String(), view)
	script.Stderr = os.Stderr
	input, err := script.StdinPipe()
	simtest.Must(p.t, err)
	output, err := script.StdoutPipe()
	simtest.Must(p.t, err)
	simtest.Must(p.t, script.Start())
	p.t.Cleanup(func() {
		input.Close()
		_, _ = io.Copy(io.Discard, output)
		simtest.Must(p.t, script.Wait())
	})
	answers := bufio.NewScanner(output)
	tell := func(command string) {
		fmt.Fprintln(input, command)
		if !answers.Scan() {
			p.t.Fatal("the browser has gone")
		}
	}
	return func() (stop func()) {
		tell("show")
		return func() { tell("hide") }
	}
}
