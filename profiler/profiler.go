package profiler

import (
	"sync"
	"time"

	"github.com/skein/skein/internal/platform/clock"
	"github.com/skein/skein/internal/platform/pages"
	"github.com/skein/skein/internal/platform/pmu"
	"github.com/skein/skein/internal/private"
)

const (
	maxZones    = 1024
	maxCounters = 256
	maxDepth    = 64
	laneSlices  = 4096
	keptFrames  = 4096
	keptSlices  = 1 << 16
	worstFrames = 8
	worstSlices = 4 * laneSlices
)

// Config describes a [Profiler]. Zero fields mean defaults.
type Config struct {
	// Lanes is the number of workers that record. The default is 1.
	Lanes int

	// Budget is how long a frame's work may take. The default is a 60th of a second.
	Budget time.Duration

	// FramesOnly turns off counters, the collector's figures, and every zone but those of
	// kind [Step] and [Waiting].
	FramesOnly bool

	// Labels tags samples of runtime/pprof with the innermost system or listener.
	Labels bool

	// Clock returns the time since some fixed moment. The default is the monotonic clock.
	// With another, [Contention] is not measured.
	Clock func() time.Duration

	// Asleep returns the time that the lanes' workers have slept so far, as in [jobs.Stats]. Without it, a worker
	// counts as awake only inside zones, and one that spins outside them hides some lost time.
	Asleep func() time.Duration

	// ProcessorCounters counts the instructions and cache misses of each system and listener, where the machine
	// offers that. It costs some microseconds for each of their slices.
	ProcessorCounters bool
}

// Profiler records frames. Zones and counters can be made and used from any goroutine.
// Its other methods belong to the one that drives the frames, at moments when no
// other is recording.
type Profiler struct {
	profilerPart

	config Config
	clock  clock.Clock
	origin time.Duration // what Config.Clock read at first
	lanes  []*lane

	mu       sync.Mutex // guards the two lists
	zones    []*Zone
	counters []*Counter

	totals     Totals
	work       histogram
	started    time.Duration // when the frame under way did
	heap       heapMeter
	history    history
	periods    periods
	contention contentionMeter
	peeked     worstFrame
}

// New returns a profiler that has reserved all the memory that it will need, but for
// about 100 kB for each zone.
func New(config Config) *Profiler {
	if config.Budget <= 0 {
		config.Budget = time.Second / 60
	}
	p := &Profiler{config: config, clock: clock.New(), work: newHistogram(3)}
	p.history = newHistory(p)
	p.profilerPart = private.Share((*sharedProfiler)(p))
	if config.Clock != nil {
		p.origin = config.Clock()
	}
	for range max(1, config.Lanes) {
		p.lanes = append(p.lanes, &lane{slices: (*[laneSlices]Slice)(pages.Lazy[Slice](p, laneSlices))})
	}
	p.periods.list = make([]Period, 0, maxPeriods)
	p.config.ProcessorCounters = config.ProcessorCounters && pmu.Check() == nil
	p.initContention()
	p.heap.init()
	return p
}

func (p *Profiler) now() time.Duration {
	if p.config.Clock != nil {
		return p.config.Clock() - p.origin
	}
	return p.clock.Now()
}

// Outcome is what only the loop knows about a frame.
type Outcome struct {
	// Dropped is the simulated time that was given up because the frame had reached its
	// limit of steps. A frame with any counts as clamped.
	Dropped time.Duration

	// Period is the least that a frame lasts in a paced loop, which counts towards the
	// frame rate even if the waiting happens outside the frame or is skipped.
	Period time.Duration

	// Warmup marks one of the first frames, whose allocations and slowness are expected.
	Warmup bool
}

// FramesOnly returns [Config.FramesOnly] as it is now, so that a program can skip a costly measurement that would not
// be recorded.
func (p *Profiler) FramesOnly() bool { return p.config.FramesOnly }

// SetFramesOnly changes [Config.FramesOnly] while no zone that it affects is open, and
// returns what it was.
func (p *Profiler) SetFramesOnly(framesOnly bool) (was bool) {
	was, p.config.FramesOnly = p.config.FramesOnly, framesOnly
	return was
}

// BeginFrame starts a frame.
func (p *Profiler) BeginFrame() {
	if p.totals.Frames == 0 {
		p.heap.start()
		p.heap.steady = 0
	}
	p.resumeWork(p.now())
	p.started = p.now()
}

// EndFrame closes the frame, and returns how long its work took.
func (p *Profiler) EndFrame(outcome Outcome) time.Duration {
	end := max(p.now(), p.started)
	p.mu.Lock()
	defer p.mu.Unlock()
	f := FrameStats{Number: p.totals.Frames, Start: p.started, Work: end - p.started, Dropped: outcome.Dropped, Warmup: outcome.Warmup}
	p.pauseWork(end)
	f.Lost = p.contention.frame.Lost - p.contention.frame.Blocked
	p.totals.Contention.add(p.contention.frame)
	p.contention.frame = Contention{}
	for _, z := range p.zones {
		if p.config.FramesOnly && !z.vital {
			z.history[f.Number%keptFrames] = usage{}
			continue
		}
		switch used := z.fold(f.Number); z.info.Kind {
		case Step:
			f.Steps += int(used.calls)
		case Waiting:
			f.Work, f.Wait = f.Work-used.wall, f.Wait+used.wall
		default:
		}
	}
	for _, c := range p.counters {
		c.fold(f.Number)
	}
	if outcome.Warmup {
		p.heap.countWarmup()
	}
	if !p.config.FramesOnly {
		f.Heap = p.heap.frame()
	}
	p.work.record(f.Work)
	p.totals.add(&f, outcome.Period, p.config.Budget)
	p.periods.add(&f)
	p.keep(f)
	p.totals.Overhead += p.now() - end
	return f.Work
}

func (t *Totals) add(f *FrameStats, period, budget time.Duration) {
	t.Frames++
	t.Steps += f.Steps
	t.Elapsed += max(period, f.Work+f.Wait)
	t.Dropped += f.Dropped
	t.Heap.add(f.Heap)
	if f.Dropped > 0 {
		t.Clamped++
	}
	if f.Work > budget {
		t.OverBudget++
	}
	if f.Warmup {
		t.Warmup.Frames++
		t.Warmup.Steps += f.Steps
		t.Warmup.Work += f.Work
	}
}

// Aside calls fn between frames, and leaves what it allocates out of the figures. It
// suits progress bars and output. It stops the world twice, for some microseconds.
func (p *Profiler) Aside(fn func()) {
	p.heap.pause()
	defer p.heap.start()
	fn()
}
