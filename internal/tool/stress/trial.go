package stress

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/platform/cputime"
	"github.com/skein/skein/profiler"
)

// Subject is a scenario to run at various sizes.
type Subject struct {
	Scenario *skein.Scenario
	Config   skein.Config
	Set      []string      // settings, as given to --set
	Assets   string        // the asset root
	Budget   time.Duration // for one frame
	Warmup   int           // frames that run before any is judged
}

// DefaultWarmup is enough frames for memory to be allocated and caches to fill.
const DefaultWarmup = 20

// Try runs the scenario afresh, one step a frame. It stops once over 1% of the frames to
// come have missed the budget, or after three at several times the budget.
func (s Subject) Try(ctx context.Context, entities, frames int) (Trial, error) {
	debug.FreeOSMemory() // the last trial's
	before := liveBytes()
	options := skein.Options{Entities: &entities, Set: s.Set, Assets: s.Assets}
	stage, err := s.Scenario.Start(skein.New(s.Config), options)
	if err != nil {
		return Trial{}, err
	}
	defer stage.Stop() //nolint:errcheck // the trial's result is known by then
	var times []time.Duration
	var opening, whole profiler.Capture // the totals after the warm-up, and at the end
	missed := 0
	farOver := 0 // frames in a row that took several times the budget
	for frame := -s.Warmup; frame < frames && missed <= frames/100; frame++ {
		if frame == 0 {
			stage.Profiler().Peek(&opening, 0)
		}
		start := time.Now()
		if err := cmp.Or(ctx.Err(), stage.Frame(time.Second/time.Duration(stage.Schedule().Rate()))); err != nil {
			return Trial{}, err
		}
		took := time.Since(start)
		farOver++
		if took < 4*s.Budget {
			farOver = 0
		}
		if frame >= 0 || farOver >= 3 {
			times = append(times, took)
			if took > s.Budget {
				missed++
			}
		}
	}
	slices.Sort(times)
	t := Trial{
		Entities: entities,
		Workers:  stage.Pool().Workers(),
		Frames:   len(times),
		Holds:    missed <= frames/100,
		P50:      times[len(times)/2].Seconds() * 1e3,
		P99:      times[len(times)-1-len(times)/100].Seconds() * 1e3,
		Bytes:    liveBytes() - before,
	}
	stage.Profiler().Peek(&whole, 0)
	var judged time.Duration
	for _, took := range times {
		judged += took
	}
	t.Heaviest, t.Share = heaviest(&opening, &whole, judged)
	t.noteContention(whole.Contention.Since(opening.Contention))
	return t, nil
}

// noteContention says whether other programs disturbed the trial. One that misses its budget may stop after two
// frames, which is too soon for the profiler to tell, so the machine is then probed.
func (t *Trial) noteContention(c profiler.Contention) {
	t.LostShare = c.LostShare()
	t.TooBusy = c.TooBusy()
	if t.Holds || c.Measured >= cputime.ShortestSample {
		return
	}
	if lost, ok := cputime.Probe(min(t.Workers, runtime.NumCPU())); ok {
		t.LostShare = lost
		t.TooBusy = lost > cputime.BusyShare
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// heaviest returns the system or listener that took the most time after the opening, and its share of the work.
func heaviest(opening, whole *profiler.Capture, work time.Duration) (name string, share float64) {
	for i, z := range whole.Zones {
		took := z.Wall.Total
		if i < len(opening.Zones) {
			took -= opening.Zones[i].Wall.Total
		}
		own := float64(took) / float64(max(1, work))
		if own > share && (z.Kind == profiler.System || z.Kind == profiler.Listener) {
			name, share = z.Name, own
		}
	}
	return name, min(share, 1)
}
