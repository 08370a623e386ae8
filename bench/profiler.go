package bench

import (
	"cmp"
	"time"

	"github.com/skein/skein"
	"github.com/skein/skein/profiler"
)

var profilerBenchmarks = []benchmark{
	{
		id:       "profiler/overhead",
		work:     "frames of the 100,000-boid flock, with the profiler on",
		baseline: "the same frames with it off",
		prepare:  overheadDuel,
	},
	{
		id:       "profiler/zone",
		work:     "open and close one zone",
		baseline: "two calls of time.Since",
		prepare:  zoneDuel,
	},
}

// overheadDuel runs the same frames of one App both ways, since two Apps would differ more
// by where their memory lies than by the profiler.
func overheadDuel(r *rig) duel {
	const frames = 2
	f := newLiveFlock(r, population, standardFlock, nil)
	f.steps(r, 2*cycle+1).run()
	var start skein.Snapshot
	f.Save(&start)
	var hashes [2]uint64
	way := func(off bool) side {
		return side{before: func() {
			f.Restore(&start)
			f.Profiler().SetFramesOnly(off)
		}, run: func() {
			for range frames {
				r.must(f.Frame(time.Second / 60))
			}
		}}
	}
	return duel{items: frames * population, inStep: true, finer: 15, ours: way(false), baseline: way(true), check: func() error {
		for i := range hashes {
			way(i == 1).time()
			hashes[i] = f.Hash()
		}
		return agree("the hash with the profiler on", hashes[0], hashes[1])
	}}
}

func zoneDuel(*rig) duel {
	const n = 2000
	p, epoch := profiler.New(profiler.Config{}), time.Now()
	zone, opened := p.Zone("zone"), int64(0)
	var total time.Duration
	nextFrame := func() {
		p.EndFrame(profiler.Outcome{})
		p.BeginFrame()
	}
	return duel{items: n, ours: side{before: nextFrame, run: func() {
		for range n {
			zone.Begin(0)
			zone.End(0)
		}
		opened += n
	}}, baseline: side{run: func() {
		for range n {
			start := time.Since(epoch)
			total += time.Since(epoch) - start
		}
	}}, check: func() error {
		nextFrame()
		c := p.Capture()
		return cmp.Or(agree("the number of calls", c.Zones[0].Wall.Count, opened), agree("the slices lost", c.LostSlices, 0), agree("whether time passed", total > 0, true))
	}}
}
