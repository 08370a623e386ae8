// Ownloop uses packages soa, jobs and profiler in a plain loop, with no App and no schedule.
// It swings weights on springs, sums their energy, and prints the frame report.
//
//	go run ./examples/ownloop -weights 1000000 -frames 300 -workers 4
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/profiler/report"
)

const warmup = 10 // frames

func main() {
	log.SetFlags(0)
	weights := flag.Int("weights", 200_000, "how many weights")
	frames := flag.Int("frames", 300, "how many frames")
	workers := flag.Int("workers", 0, "how many workers; 0 is one for each core")
	flag.Parse()
	if *weights < 1 || *frames < 1 || *workers < 0 || *workers > jobs.MaxWorkers {
		log.Fatal("a count is out of range")
	}
	if err := run(*weights, *frames, *workers).WriteText(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(weights, frames, workers int) *report.Report {
	pool := jobs.NewPool(jobs.Config{Workers: workers})
	defer pool.Close()
	prof := profiler.New(profiler.Config{Lanes: pool.Workers()})
	swinging, summing := prof.Zone("swing"), prof.Zone("sum")
	s := newSprings(weights)

	var energy float64
	swing, sum := s.swing, func(w *jobs.Worker) { energy = s.energy(w) }
	frame := func(w *jobs.Worker) {
		measure(w, swinging, weights, swing)
		measure(w, summing, weights, sum)
	}
	for i := range frames {
		prof.BeginFrame()
		pool.Do(frame)
		prof.EndFrame(profiler.Outcome{Warmup: i < warmup})
	}

	about := report.ThisRun("springs")
	about.Entities, about.Workers = weights, pool.Workers()
	about.Metrics = map[string]float64{"energy": energy}
	about.StateHash = fmt.Sprintf("%016x", s.world.Hash())
	return report.New(about, prof.Capture())
}

// measure runs work in a zone, which also gets the time of the jobs that other workers steal.
func measure(w *jobs.Worker, zone *profiler.Zone, items int, work func(*jobs.Worker)) {
	zone.Begin(w.Index())
	defer zone.End(w.Index())
	previous := w.Observe(zone)
	defer w.Observe(previous)
	zone.Count(w.Index(), items)
	work(w)
}
