package profiler_test

import (
	"bytes"
	"fmt"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
)

const ms = time.Millisecond

// timed is a profiler whose clock moves only when it is told to.
type timed struct {
	*profiler.Profiler
	now time.Duration
}

func newTimed(lanes int) *timed {
	p := &timed{now: time.Hour}
	p.Profiler = profiler.New(profiler.Config{Lanes: lanes, Clock: func() time.Duration { return p.now }})
	return p
}

func (p *timed) spend(z *profiler.Zone, d time.Duration) {
	z.Begin(0)
	p.now += d
	z.End(0)
}

func (p *timed) frame(work func()) {
	p.BeginFrame()
	work()
	p.EndFrame(profiler.Outcome{})
}

func TestSelfAndCPUTimeLeaveOutWhatTheyShould(t *testing.T) {
	p := newTimed(2)
	outer, inner, other := p.Zone("outer"), p.Zone("inner"), p.Zone("other")
	p.frame(func() {
		outer.Begin(0)
		outer.BeginJob(1)
		p.now += 1 * ms
		p.spend(inner, 2*ms)
		outer.BeginWait(0)
		p.now += 4 * ms
		outer.End(0)
		outer.End(1)
		other.BeginJob(0) // stolen while it waits
		p.now += 8 * ms
		other.End(0)
		outer.Count(1, 30)
		outer.End(0)
	})
	c := p.Capture()
	var got []string
	for _, z := range c.Zones {
		got = append(got, fmt.Sprint(z.Name, " ", z.Wall.Count, z.Wall.Total, z.CPU, z.Self, z.Items))
	}
	simtest.Equal(t, "calls, wall, CPU, self and items", got, []string{"outer 1 15ms 10ms 8ms 30", "inner 1 2ms 2ms 2ms 0", "other 0 0s 8ms 8ms 0"})
	simtest.Equal(t, "lanes", c.Lanes, []profiler.LaneStats{{11 * ms, 1}, {7 * ms, 1}})
}

func TestAMillionFramesTakeFixedMemory(t *testing.T) {
	frames := 1_000_000
	if testing.Short() {
		frames = 100_000
	}
	p := newTimed(1)
	zone, counter := p.Zone("work"), p.Counter("things")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := range frames {
		p.frame(func() {
			counter.Add(2)
			if p.spend(zone, ms); i == 17 {
				p.spend(zone, 50*ms)
			}
		})
	}
	runtime.ReadMemStats(&after)
	if grown := after.TotalAlloc - before.TotalAlloc; grown > 64<<10 {
		t.Errorf("it allocated %d bytes", grown)
	}
	c := p.Capture()
	simtest.Equal(t, "frames, those listed, and the counter", []int{c.Frames, len(c.Recent), int(c.Counters[0].Total)}, []int{frames, 4096, 2 * frames})
	simtest.Equal(t, "the worst frame, kept in full", fmt.Sprint(c.Worst[0].Number, c.Worst[0].Wall, len(c.Worst[0].Slices)), "17 [51ms] 2")
}

func wantNested(t *testing.T, f profiler.Frame) {
	t.Helper()
	var open []profiler.Slice
	for _, s := range f.Slices {
		for len(open) > 0 && (open[len(open)-1].Lane != s.Lane || open[len(open)-1].End <= s.Start) {
			open = open[:len(open)-1]
		}
		if len(open) > 0 && (s.End > open[len(open)-1].End || s.Depth <= open[len(open)-1].Depth) {
			t.Fatalf("in frame %d, %+v overlaps %+v", f.Number, s, open[len(open)-1])
		}
		open = append(open, s)
	}
}

func TestSlicesNestAndLossesAreCountedWhenBuffersOverflow(t *testing.T) {
	p := newTimed(1)
	system, zone := p.NewZone(profiler.ZoneInfo{Name: "system", Kind: profiler.System}), p.Zone("zone")
	const frames, depth, repeats = 30, 70, 100
	for range frames {
		p.frame(func() {
			system.Begin(0)
			for range repeats {
				for _, act := range []func(int){zone.Begin, zone.End} {
					for range depth {
						p.now++
						act(0)
					}
				}
			}
			zone.Begin(0) // and never ended
			system.End(0)
		})
	}
	c, detailed := p.Capture(), 0
	for _, f := range c.Recent {
		simtest.Equal(t, "slices kept and lost", len(f.Slices)+f.LostSlices, depth*repeats+2)
		if wantNested(t, f); f.Slices != nil {
			simtest.Equal(t, "the first slice's zone", c.Zones[f.Slices[0].Zone].Name, "system")
			detailed++
		}
	}
	if detailed == 0 || detailed == frames || c.Recent[frames-1].Slices == nil {
		t.Errorf("%d frames kept their slices", detailed)
	}
}

func TestTooManyNamesShareOneZone(t *testing.T) {
	p := newTimed(1)
	p.frame(func() {
		for i := range 1100 {
			p.spend(p.Zone(fmt.Sprint(i)), ms)
		}
	})
	last := p.Capture().Zones[1023]
	simtest.Equal(t, "the last zone", fmt.Sprint(last.Name, last.Wall.Count), "(other zones)77")
}

func TestLanesFollowWorkersAndSamplesCarryTheSystem(t *testing.T) {
	const workers = 3
	p, pool := profiler.New(profiler.Config{Lanes: workers, Labels: true}), jobs.NewPool(jobs.Config{Workers: workers})
	defer pool.Close()
	system := p.NewZone(profiler.ZoneInfo{Name: "physics", Kind: profiler.System})
	var arrived, labelled atomic.Int32
	p.BeginFrame()
	pool.Do(func(w *jobs.Worker) {
		system.Begin(0)
		defer system.End(0)
		w.Observe(system)
		w.For(workers, func(*jobs.Worker, int, int) {
			if arrived.Add(1) == workers {
				var dump bytes.Buffer
				simtest.Must(t, pprof.Lookup("goroutine").WriteTo(&dump, 1))
				labelled.Store(int32(1 + strings.Count(dump.String(), `"system":"physics"`)))
			}
			for labelled.Load() == 0 {
				runtime.Gosched()
			}
		})
	})
	p.EndFrame(profiler.Outcome{})
	f, lanes := p.Capture().Recent[0], map[uint16]bool{}
	for _, s := range f.Slices {
		lanes[s.Lane] = true
	}
	wantNested(t, f)
	simtest.Equal(t, "lanes, and whether stacks are labelled", fmt.Sprint(lanes, labelled.Load() > 2), "map[0:true 1:true 2:true] true")
}

var sink []byte

func TestAllocationsAreCountedExactlyAndWarmupApart(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // the runtime then starts no threads meanwhile
	p := profiler.New(profiler.Config{})
	runtime.GC()
	for i := range 10 {
		p.BeginFrame()
		for range 100 - 97*min(1, i/2) {
			sink = make([]byte, 100)
		}
		p.EndFrame(profiler.Outcome{Warmup: i < 2})
		p.Aside(func() { sink = make([]byte, 100) })
	}
	c := p.Capture()
	simtest.Equal(t, "allocations in and after warm-up", []uint64{c.Warmup.Allocations, c.Allocations}, []uint64{200, 24})
	if c.Heap.Bytes < 221*100 { // those of the last frame may not have been counted yet
		t.Errorf("they took only %d bytes", c.Heap.Bytes)
	}
}

func TestAllocationsBesideFrequentAsidesAreEstimatedWell(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const frames, each = 2000, 3
	p := profiler.New(profiler.Config{})
	for i := range frames + 1 {
		p.BeginFrame()
		for range each {
			sink = make([]byte, 100)
		}
		private.Of(p).AsideOften(func() { sink = append(make([]byte, 100), sink...) })
		p.EndFrame(profiler.Outcome{Warmup: i == 0})
	}
	if got := p.Capture().Allocations; got < frames*each*9/10 || got > frames*each*11/10 {
		t.Errorf("%d allocations; want about %d", got, frames*each)
	}
}
