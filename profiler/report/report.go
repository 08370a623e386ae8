package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"time"

	"github.com/skein/skein/profiler"
)

// Report is a capture, summed up. Times are in milliseconds, and cover the whole run
// unless they say otherwise.
type Report struct {
	Format int `json:"format"`
	Run

	Steps            int     `json:"steps"`
	Frames           int     `json:"frames"`
	FPS              float64 `json:"fps"`
	BudgetMS         float64 `json:"budget_ms"`
	HeadroomMS       float64 `json:"headroom_ms"` // the budget less the 99th percentile of frames
	ClampedFrames    int     `json:"clamped_frames"`
	DroppedMS        float64 `json:"dropped_ms"`
	OverBudgetFrames int     `json:"over_budget_frames"`
	AllocsPerStep    float64 `json:"allocs_per_step"` // after warm-up, if any step came after it
	StepMS           Times   `json:"step_ms"`
	FrameMS          Times   `json:"frame_ms"` // work, without waiting

	Phases       []Zone     `json:"phases"`
	Systems      []Zone     `json:"systems"`
	Zones        []Zone     `json:"zones"` // users' own, and the parts of systems
	Events       []Event    `json:"events"`
	Counters     []Counter  `json:"counters"`
	Lanes        []Lane     `json:"lanes"`
	CriticalPath Path       `json:"critical_path"`
	Memory       Memory     `json:"memory"`
	Warmup       Warmup     `json:"warmup"`
	Worst        []Spike    `json:"worst_frames"`
	Contention   Contention `json:"contention"`
	Advice       []Advice   `json:"advice"`
	History      []Period   `json:"history,omitempty"` // if there are too many frames to list

	OverheadShare float64 `json:"overhead_share"` // the profiler's own time, over the frames' work
	LostSlices    int     `json:"lost_slices"`
	LostFrames    int     `json:"lost_frames"` // summed up, but too old to be listed

	capture *profiler.Capture
}

// Times sums up some durations, in milliseconds.
type Times struct {
	Mean float64 `json:"mean"`
	P50  float64 `json:"p50"`
	P95  float64 `json:"p95"`
	P99  float64 `json:"p99"`
	Max  float64 `json:"max"`
}

// Zone sums up a phase, system, listener or zone.
type Zone struct {
	Name        string  `json:"name"`
	Phase       string  `json:"phase,omitempty"`
	Calls       int64   `json:"calls"`
	MS          Times   `json:"ms"` // the wall time of one call
	TotalMS     float64 `json:"total_ms"`
	CPUMS       float64 `json:"cpu_ms"`       // the wall time that all workers were busy with it
	SelfMS      float64 `json:"self_ms"`      // the part of that outside nested zones
	BudgetShare float64 `json:"budget_share"` // of the mean frame's budget
	NSPerEntity float64 `json:"ns_per_entity"`
	Efficiency  float64 `json:"efficiency"` // busy time, over wall time × workers

	System       string `json:"system,omitempty"` // the system or listener that it is a part of
	Fine         bool   `json:"fine,omitempty"`   // it has no percentiles, and its wall time adds up over workers
	Instructions int64  `json:"instructions,omitempty"`
	CacheMisses  int64  `json:"cache_misses,omitempty"`
}

// Event sums up one type of event.
type Event struct {
	Name      string  `json:"name"`
	Count     int64   `json:"count"`
	Bytes     int64   `json:"bytes"`
	TotalMS   float64 `json:"total_ms"` // delivering it
	Listeners []Zone  `json:"listeners"`
}

// Counter sums up one counter, per frame.
type Counter struct {
	Name string  `json:"name"`
	Mean float64 `json:"mean"`
	Max  int64   `json:"max"`
}

// Lane sums up one worker.
type Lane struct {
	BusyMS    float64 `json:"busy_ms"`
	BusyShare float64 `json:"busy_share"` // of the frames' work
	Steals    int64   `json:"steals"`
}

// Path is the longest chain of fixed systems that wait for each other.
type Path struct {
	Systems []string `json:"systems"`
	MS      float64  `json:"ms"` // in a mean step
}

// Memory sums up the allocator and the collector.
type Memory struct {
	AllocatedBytes int64   `json:"allocated_bytes"`
	Collections    int64   `json:"collections"`
	PauseMS        float64 `json:"pause_ms"`
	CPUMS          float64 `json:"cpu_ms"`
}

// Warmup sums up the first frames, in which buffers grow and caches fill.
type Warmup struct {
	Frames       int     `json:"frames"`
	Steps        int     `json:"steps"`
	FrameMS      float64 `json:"frame_ms"` // the mean
	Allocations  uint64  `json:"allocations"`
	LaterFrameMS float64 `json:"later_frame_ms"` // the mean after it
}

func ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// ratio is 0 where the quotient does not exist.
func ratio[A, B int | int64 | uint64 | float64 | time.Duration](a A, b B) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

func times(t profiler.Times) Times {
	return Times{ms(t.Mean()), ms(t.P50), ms(t.P95), ms(t.P99), ms(t.Max)}
}

// New sums up a capture, which it keeps for the outputs that show single frames.
func New(run Run, c *profiler.Capture) *Report {
	r := &Report{
		Format: 1, Run: run.tidied(), capture: c, Steps: c.Steps, Frames: c.Frames,
		FPS: ratio(c.Frames, c.Elapsed.Seconds()), BudgetMS: ms(c.Budget), HeadroomMS: ms(c.Budget - c.Work.P99),
		ClampedFrames: c.Clamped, DroppedMS: ms(c.Dropped), OverBudgetFrames: c.OverBudget, FrameMS: times(c.Work),
		Memory: Memory{c.Heap.Bytes, c.Heap.Collections, ms(c.Heap.Pause), ms(c.Heap.CPU)},
		Warmup: Warmup{
			c.Warmup.Frames, c.Warmup.Steps, ratio(ms(c.Warmup.Work), c.Warmup.Frames), c.Warmup.Allocations,
			ratio(ms(c.Work.Total-c.Warmup.Work), c.Frames-c.Warmup.Frames),
		},
		OverheadShare: ratio(c.Overhead, c.Work.Total), LostSlices: c.LostSlices, LostFrames: c.Frames - len(c.Recent),
		CriticalPath: criticalPath(c), Worst: explainWorst(c),
		Phases: []Zone{}, Systems: []Zone{}, Zones: []Zone{}, Events: []Event{}, Counters: []Counter{},
	}
	if r.AllocsPerStep = ratio(c.Allocations, c.Steps-c.Warmup.Steps); c.Steps == c.Warmup.Steps {
		r.AllocsPerStep = ratio(c.Warmup.Allocations, c.Steps)
	}
	for _, z := range c.Zones {
		r.addZone(z)
	}
	for _, counter := range c.Counters {
		r.Counters = append(r.Counters, Counter{counter.Name, ratio(counter.Total, c.Frames), counter.Max})
	}
	for _, lane := range c.Lanes {
		r.Lanes = append(r.Lanes, Lane{ms(lane.Busy), min(1, ratio(lane.Busy, c.Work.Total)), lane.Steals})
	}
	r.Contention = contentionOf(c.Contention)
	r.History = historyOf(c)
	r.Advice = r.advise()
	return r
}

func (run Run) tidied() Run {
	settings, metrics, nonFinite := map[string]json.RawMessage{}, map[string]float64{}, map[string]string{}
	maps.Copy(settings, run.Settings)
	maps.Copy(nonFinite, run.NonFinite)
	for name, x := range run.Metrics {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			nonFinite[name] = fmt.Sprint(x)
		} else {
			metrics[name] = x
		}
	}
	run.Settings = settings
	run.Metrics = metrics
	if len(nonFinite) > 0 {
		run.NonFinite = nonFinite
	}
	return run
}

func (r *Report) addZone(z profiler.ZoneStats) {
	switch {
	case z.Kind == profiler.Step:
		r.StepMS = times(z.Wall)
	case z.Kind == profiler.Event && !r.capture.FramesOnly:
		event := Event{z.Name, z.Items, z.Items * int64(z.ItemSize), ms(z.Wall.Total), []Zone{}}
		for _, l := range r.capture.Zones {
			if l.Kind == profiler.Listener && l.Group == z.Name {
				l.Group = ""
				event.Listeners = append(event.Listeners, r.zone(l))
			}
		}
		r.Events = append(r.Events, event)
	case z.Wall.Count == 0:
	case z.Kind == profiler.Phase:
		r.Phases = append(r.Phases, r.zone(z))
	case z.Kind == profiler.System:
		r.Systems = append(r.Systems, r.zone(z))
	case z.Kind == profiler.User || z.Kind == profiler.Part:
		r.Zones = append(r.Zones, r.zone(z))
	}
}

func (r *Report) zone(z profiler.ZoneStats) Zone {
	c := r.capture
	zone := Zone{
		Name:         z.Name,
		Phase:        z.Group,
		Calls:        z.Wall.Count,
		MS:           times(z.Wall),
		TotalMS:      ms(z.Wall.Total),
		CPUMS:        ms(z.CPU),
		SelfMS:       ms(z.Self),
		BudgetShare:  ratio(z.Wall.Total, float64(c.Frames)*float64(c.Budget)),
		NSPerEntity:  ratio(z.Wall.Total, z.Items),
		Efficiency:   ratio(z.CPU, float64(z.Wall.Total)*float64(len(c.Lanes))),
		Fine:         z.Fine,
		Instructions: z.Instructions,
		CacheMisses:  z.CacheMisses,
	}
	if z.Recursive > 0 {
		zone.MS.Mean = ratio(ms(z.Wall.Total+z.Recursive), z.Wall.Count)
	}
	if z.Kind == profiler.Part {
		zone.Phase = ""
		zone.System = z.Group
	}
	return zone
}

// criticalPath finds the heaviest chain among the systems of the fixed phase.
func criticalPath(c *profiler.Capture) Path {
	paths := map[int]Path{}
	var endingAt func(i int) Path
	endingAt = func(i int) Path {
		if path, ok := paths[i]; ok {
			return path
		}
		paths[i] = Path{} // ends any cycle in a capture from a file
		var best Path
		for _, before := range c.Zones[i].After {
			if path := endingAt(before); path.MS > best.MS {
				best = path
			}
		}
		if z := c.Zones[i]; z.Wall.Count > 0 {
			best = Path{append(best.Systems[:len(best.Systems):len(best.Systems)], z.Name), best.MS + ratio(ms(z.Wall.Total), c.Steps)}
		}
		paths[i] = best
		return best
	}
	longest := Path{Systems: []string{}}
	for i, z := range c.Zones {
		if z.Kind == profiler.System && z.Group == "fixed" && endingAt(i).MS > longest.MS {
			longest = endingAt(i)
		}
	}
	return longest
}

// WriteJSON writes the report as one line. A metric that is not finite is null among the others.
func (r *Report) WriteJSON(w io.Writer) error {
	if len(r.NonFinite) == 0 {
		return describe("the report", json.NewEncoder(w).Encode(r))
	}
	withNulls := struct {
		*Report
		Metrics map[string]*float64 `json:"metrics"`
	}{Report: r, Metrics: map[string]*float64{}}
	for name, x := range r.Metrics {
		withNulls.Metrics[name] = &x
	}
	for name := range r.NonFinite {
		withNulls.Metrics[name] = nil
	}
	return describe("the report", json.NewEncoder(w).Encode(withNulls))
}

func describe(what string, err error) error {
	if err != nil {
		return fmt.Errorf("writing %s: %w", what, err)
	}
	return nil
}
