package profiler

import (
	"slices"
	"time"

	"github.com/skein/skein/internal/platform/clock"
)

// Capture is all that a profiler has recorded, as plain data. In JSON, times are whole
// nanoseconds.
type Capture struct {
	Totals
	FramesOnly bool           `json:"frames_only,omitempty"`
	Budget     time.Duration  `json:"budget"`
	Work       Times          `json:"work"` // of the frames
	Lanes      []LaneStats    `json:"lanes"`
	Zones      []ZoneStats    `json:"zones"`
	Counters   []CounterStats `json:"counters"`
	Recent     []Frame        `json:"recent"`            // oldest first; Frames less these were not kept
	Worst      []Frame        `json:"worst"`             // worst first; warm-up aside
	Periods    []Period       `json:"periods,omitempty"` // of the whole run, if Recent does not cover that
}

// Totals sums up the whole run, warm-up included.
type Totals struct {
	Frames     int           `json:"frames"`
	Steps      int           `json:"steps"`
	Clamped    int           `json:"clamped"`
	OverBudget int           `json:"over_budget"`
	Dropped    time.Duration `json:"dropped"`
	Elapsed    time.Duration `json:"elapsed"` // work and waiting
	Heap       Heap          `json:"heap"`
	Warmup     Warmup        `json:"warmup"`
	Contention Contention    `json:"contention,omitzero"`

	Allocations uint64        `json:"allocations"` // objects, exactly, in the whole process after warm-up
	LostSlices  int           `json:"lost_slices"` // for which a lane had no room
	Overhead    time.Duration `json:"overhead"`    // the profiler's own processor time
}

// Warmup sums up the frames that were marked as such.
type Warmup struct {
	Frames      int           `json:"frames"`
	Steps       int           `json:"steps"`
	Work        time.Duration `json:"work"`
	Allocations uint64        `json:"allocations"`
}

// Heap is the work of Go's allocator and collector. A collection counts where it ends.
type Heap struct {
	Bytes       int64         `json:"bytes"` // allocated; small objects are counted some kilobytes at a time
	Collections int64         `json:"collections"`
	Pause       time.Duration `json:"pause"` // with the world stopped
	CPU         time.Duration `json:"cpu"`   // on all processors, pauses included
}

// Times sums up some durations. Percentiles are within 0.1% for frames and steps, and
// within 1% for other zones.
type Times struct {
	Count int64         `json:"count"`
	Total time.Duration `json:"total"`
	P50   time.Duration `json:"p50"`
	P95   time.Duration `json:"p95"`
	P99   time.Duration `json:"p99"`
	Max   time.Duration `json:"max"`
}

// Mean returns the mean, or 0 if there are no durations.
func (t Times) Mean() time.Duration { return t.Total / time.Duration(max(1, t.Count)) }

// LaneStats sums up one worker.
type LaneStats struct {
	Busy   time.Duration `json:"busy"`   // inside zones and not waiting
	Steals int64         `json:"steals"` // slices with the role Job
}

// ZoneStats sums up one zone.
type ZoneStats struct {
	ZoneInfo
	Wall  Times         `json:"wall"` // of its calls; the total leaves out those inside others
	CPU   time.Duration `json:"cpu"`  // the wall time that workers were busy with its calls and its jobs
	Self  time.Duration `json:"self"` // the part of that outside nested zones
	Items int64         `json:"items"`
	After []int         `json:"after,omitempty"` // see Zone.WaitsFor; indices into Capture.Zones

	Recursive time.Duration `json:"recursive,omitempty"` // the wall time of its calls inside its other calls

	// These are 0 without [Config.ProcessorCounters].
	Instructions int64 `json:"instructions,omitempty"`
	CacheMisses  int64 `json:"cache_misses,omitempty"`
}

// CounterStats sums up one counter.
type CounterStats struct {
	Name  string `json:"name"`
	Total int64  `json:"total"`
	Max   int64  `json:"max"` // in one frame
}

// FrameStats sums up one frame.
type FrameStats struct {
	Number     int           `json:"number"` // from 0
	Start      time.Duration `json:"start"`  // since the profiler was made
	Work       time.Duration `json:"work"`
	Wait       time.Duration `json:"wait,omitempty"`
	Steps      int           `json:"steps"`
	Dropped    time.Duration `json:"dropped,omitempty"`
	Warmup     bool          `json:"warmup,omitempty"`
	Heap       Heap          `json:"heap,omitzero"`
	LostSlices int           `json:"lost_slices,omitempty"`
	Lost       time.Duration `json:"lost,omitempty"` // by all workers together to other programs; right to some milliseconds
}

// Frame is one frame in full.
type Frame struct {
	FrameStats
	Wall     []time.Duration `json:"wall"`               // by zone
	Calls    []int64         `json:"calls"`              // by zone
	Counters []int64         `json:"counters,omitempty"` // by counter
	Slices   []Slice         `json:"slices,omitempty"`   // by lane, and then outer before inner
}

// Slice is one stretch of a zone on a lane. The slices of a lane nest exactly.
type Slice struct {
	Start time.Duration `json:"start"`
	End   time.Duration `json:"end"`
	Zone  uint16        `json:"zone"` // an index into Capture.Zones
	Lane  uint16        `json:"lane"`
	Depth uint8         `json:"depth"`
	Role  Role          `json:"role,omitempty"`
}

// Role says which method began a [Slice].
type Role uint8

// The roles, of [Zone.Begin], [Zone.BeginJob] and [Zone.BeginWait].
const (
	Call Role = iota
	Job
	Wait

	// withinJob is a zone that was open round a job's spawning, opened again inside that job. Its slice is a Job.
	withinJob
)

// Capture returns a copy of all that has been recorded up to the last frame's end.
func (p *Profiler) Capture() (c *Capture) {
	p.Aside(func() { c = p.capture() })
	return c
}

func (p *Profiler) capture() *Capture {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := &Capture{Totals: p.totals, FramesOnly: p.config.FramesOnly, Budget: p.config.Budget, Work: p.work.times()}
	if c.Frames > 0 {
		c.Allocations, c.Warmup.Allocations = p.heap.steady, p.heap.warmup
	}
	timed := int64(p.history.written + c.LostSlices)
	for _, z := range p.zones {
		if z.info.Fine {
			timed += z.total.calls / fineSampling
		}
	}
	c.Overhead += time.Duration(timed) * zoneCost()
	p.sumUp(c)
	for i, z := range p.zones {
		wall, calls := &c.Zones[i].Wall, z.calls.times()
		wall.P50, wall.P95, wall.P99, c.Zones[i].After = calls.P50, calls.P95, calls.P99, slices.Clone(z.after)
	}
	c.Recent, c.Worst = p.exportFrames()
	if c.Frames > len(c.Recent) {
		c.Periods = slices.Clone(p.periods.list)
	}
	return c
}

// sumUp adds the totals of the lanes, zones and counters to c.
func (p *Profiler) sumUp(c *Capture) {
	for _, l := range p.lanes {
		c.Lanes = append(c.Lanes, l.stats)
	}
	for _, z := range p.zones {
		wall := Times{Count: z.total.calls, Total: z.total.wall, Max: z.total.longest}
		c.Zones = append(c.Zones, ZoneStats{
			ZoneInfo:     z.info,
			Wall:         wall,
			CPU:          z.total.cpu,
			Self:         max(0, z.total.self), // the time of a fine zone inside it is an estimate
			Items:        z.total.items,
			Recursive:    z.total.recursive,
			Instructions: z.events.instructions.Load(),
			CacheMisses:  z.events.cacheMisses.Load(),
		})
	}
	for _, counter := range p.counters {
		c.Counters = append(c.Counters, CounterStats{counter.name, counter.total, counter.highest})
	}
}

// zoneCost measures what opening and closing one zone takes on this machine.
func zoneCost() time.Duration {
	const rounds, calls = 5, 200
	p := &Profiler{clock: clock.New(), lanes: []*lane{{slices: new([laneSlices]Slice)}}}
	z, best := &Zone{p: p}, time.Hour
	for range rounds {
		start := time.Now()
		for range calls {
			z.Begin(0)
			z.End(0)
		}
		best = min(best, time.Since(start))
	}
	return best / calls
}
