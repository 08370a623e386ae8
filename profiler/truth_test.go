package profiler_test

import (
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/pages"
	"github.com/skein/skein/internal/platform/pmu"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
)

// A handClock moves only when it is told to.
type handClock struct{ ms atomic.Int64 }

func (c *handClock) now() time.Duration { return time.Duration(c.ms.Load()) * time.Millisecond }

func totalsOf(z profiler.ZoneStats) string {
	return fmt.Sprint(z.Wall.Count, z.Wall.Total, z.CPU, z.Self)
}

func TestRecursiveZoneCountsOnce(t *testing.T) {
	var clock handClock
	p := profiler.New(profiler.Config{Clock: clock.now})
	even, odd := p.Zone("even"), p.Zone("odd")
	var descend func(depth int)
	descend = func(depth int) {
		zone := []*profiler.Zone{even, odd}[depth%2]
		zone.Begin(0)
		defer zone.End(0)
		clock.ms.Add(1)
		if depth < 9 {
			descend(depth + 1)
		}
	}
	p.BeginFrame()
	descend(0)
	p.EndFrame(profiler.Outcome{})
	zones := p.Capture().Zones
	simtest.Equal(t, "calls, wall, busy and self", []string{totalsOf(zones[0]), totalsOf(zones[1])},
		[]string{"5 10ms 10ms 5ms", "5 9ms 9ms 5ms"})
}

func TestZoneRoundAParallelLoopGetsTheOtherWorkersShare(t *testing.T) {
	var clock handClock
	p := profiler.New(profiler.Config{Lanes: 2, Clock: clock.now})
	system := p.NewZone(profiler.ZoneInfo{Name: "system", Kind: profiler.System})
	outer, inner := p.Zone("outer"), p.Zone("inner")
	pool := jobs.NewPool(jobs.Config{Workers: 2})
	defer pool.Close()

	p.BeginFrame()
	pool.Do(func(w *jobs.Worker) {
		w.Observe(system)
		system.Begin(0)
		clock.ms.Add(1)
		outer.Begin(0)
		inner.Begin(0)
		// Ten milliseconds pass while both workers are in the loop.
		var arrived atomic.Int64
		w.For(2, func(_ *jobs.Worker, _, _ int) {
			if arrived.Add(1) == 2 {
				clock.ms.Add(10)
			}
			for clock.ms.Load() == 1 {
				time.Sleep(time.Millisecond)
			}
		})
		system.End(0)
	})
	p.EndFrame(profiler.Outcome{})
	c := p.Capture()
	simtest.Equal(
		t,
		"calls, wall, busy and self",
		[]string{totalsOf(c.Zones[0]), totalsOf(c.Zones[1]), totalsOf(c.Zones[2])},
		[]string{"1 11ms 21ms 1ms", "1 10ms 20ms 0s", "1 10ms 20ms 20ms"},
	)
	simtest.Equal(t, "the thief", c.Lanes[1], profiler.LaneStats{Busy: 10 * time.Millisecond, Steals: 1})
}

func TestFineZoneHasTotalsAndNoSlices(t *testing.T) {
	var clock handClock
	p := profiler.New(profiler.Config{Clock: clock.now})
	outer, fine := p.Zone("outer"), p.NewZone(profiler.ZoneInfo{Name: "fine", Kind: profiler.Part, Fine: true})
	for range 17 {
		p.BeginFrame()
		outer.Begin(0)
		for range 1000 {
			fine.Begin(0)
			clock.ms.Add(2)
			fine.End(0)
			clock.ms.Add(1)
		}
		outer.End(0)
		p.EndFrame(profiler.Outcome{})
	}
	c := p.Capture()
	simtest.Equal(t, "calls, wall, busy and self", []string{totalsOf(c.Zones[0]), totalsOf(c.Zones[1])},
		[]string{"17 51s 51s 17s", "17000 34s 34s 34s"})
	simtest.Equal(t, "slices, kept and lost", []int{len(c.Recent[0].Slices), c.LostSlices}, []int{1, 0})
}

func TestPeriodsCoverALongRun(t *testing.T) {
	const frames = 10_000
	var clock handClock
	p := profiler.New(profiler.Config{Clock: clock.now})
	for frame := range frames {
		p.BeginFrame()
		clock.ms.Add(int64(frame))
		p.EndFrame(profiler.Outcome{})
	}
	periods := p.Capture().Periods
	simtest.Equal(t, "periods", len(periods), (frames+31)/32)
	for i, got := range periods {
		want := profiler.Period{FirstFrame: 32 * i, Frames: min(32, frames-32*i)}
		for frame := want.FirstFrame; frame < want.FirstFrame+want.Frames; frame++ {
			want.Longest = time.Duration(frame) * time.Millisecond
			want.Work += want.Longest
		}
		simtest.Equal(t, "a period", got, want)
	}
}

func TestProcessorCountsGoToTheInnermostSystem(t *testing.T) {
	pmu.UseStandIns()
	if err := pmu.Check(); err != nil {
		t.Skip("there are not even the kernel's own counters: ", err)
	}
	p := profiler.New(profiler.Config{ProcessorCounters: true})
	outer := p.NewZone(profiler.ZoneInfo{Name: "outer", Kind: profiler.System})
	inner := p.NewZone(profiler.ZoneInfo{Name: "inner", Kind: profiler.System})
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	fresh := pages.Lazy[byte](p, 1<<20)
	p.BeginFrame()
	outer.Begin(0)
	inner.Begin(0)
	clear(fresh) // which faults on each of its pages
	inner.End(0)
	outer.End(0)
	p.EndFrame(profiler.Outcome{})
	zones := p.Capture().Zones
	faults := int64(len(fresh) / os.Getpagesize())
	if zones[1].CacheMisses < faults || zones[0].CacheMisses >= faults || zones[1].Instructions < faults {
		t.Errorf("the outer system has %d faults and the inner %d; want the inner to have the %d",
			zones[0].CacheMisses, zones[1].CacheMisses, faults)
	}
}
