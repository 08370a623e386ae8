package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skein/skein/profiler"
)

// Spike explains one of the worst frames.
type Spike struct {
	Frame    int     `json:"frame"`
	MS       float64 `json:"ms"`
	Cause    string  `json:"cause"`     // a system, listener or zone, or one of the causes below
	ExcessMS float64 `json:"excess_ms"` // how much longer than usual the cause took
	Sentence string  `json:"sentence"`
}

// The causes that are not zones.
const (
	CauseGarbage = "(garbage)"
	CauseSteps   = "(extra steps)"
	CauseUnknown = "(outside any zone)"
	CauseMachine = "(the operating system)"
	CauseLoad    = "(the usual load)"
)

// usual is the median frame after warm-up.
type usual struct {
	work    time.Duration
	steps   int
	step    time.Duration
	bytes   int64
	perCall []time.Duration // by zone; for a rare one, 0
}

func median[T int | int64 | time.Duration](frames []profiler.Frame, of func(f profiler.Frame) T) T {
	values := make([]T, len(frames))
	for i, f := range frames {
		values[i] = of(f)
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

func findUsual(c *profiler.Capture, frames []profiler.Frame) usual {
	u := usual{
		work:  median(frames, func(f profiler.Frame) time.Duration { return f.Work }),
		steps: median(frames, func(f profiler.Frame) int { return f.Steps }),
		bytes: median(frames, func(f profiler.Frame) int64 { return f.Heap.Bytes }),
	}
	for i, z := range c.Zones {
		u.perCall = append(u.perCall, median(frames, func(f profiler.Frame) time.Duration {
			return f.Wall[i] / time.Duration(max(1, f.Calls[i]))
		}))
		if z.Kind == profiler.Step {
			u.step = z.Wall.P50
		}
	}
	return u
}

func explainWorst(c *profiler.Capture) []Spike {
	// Frames with no step would make every step look unusual.
	frames := slices.DeleteFunc(slices.Clone(c.Recent), func(f profiler.Frame) bool { return f.Warmup || c.Steps > 0 && f.Steps == 0 })
	spikes := []Spike{}
	if len(frames) == 0 {
		return spikes
	}
	u := findUsual(c, frames)
	for i := range c.Worst {
		spikes = append(spikes, u.explain(c, &c.Worst[i]))
	}
	return spikes
}

// suspect returns the zone of the given kinds that ran longest over its usual time.
func (u *usual) suspect(c *profiler.Capture, f *profiler.Frame, kinds ...profiler.Kind) (zone int, excess time.Duration) {
	for i, z := range c.Zones {
		if over := f.Wall[i] - u.perCall[i]*time.Duration(f.Calls[i]); slices.Contains(kinds, z.Kind) && over > excess {
			zone, excess = i, over
		}
	}
	return zone, excess
}

func (u *usual) explain(c *profiler.Capture, f *profiler.Frame) Spike {
	excess := f.Work - u.work
	spike := Spike{Frame: f.Number, MS: ms(f.Work), Cause: CauseLoad}
	head := fmt.Sprintf("Frame %d took %s, where %s is usual", f.Number, duration(f.Work), duration(u.work))
	if excess <= u.work/20 {
		spike.Sentence = head + ": nothing took much longer than it always does."
		return spike
	}

	// One worker that is held up holds the frame up, and any zone may have been open at the time.
	if f.Lost > excess/2 {
		spike.Cause = CauseMachine
		spike.ExcessMS = ms(min(f.Lost, excess))
		spike.Sentence = fmt.Sprintf(
			"%s: the operating system held its workers up for %s.",
			head,
			duration(min(f.Lost, f.Work)),
		)
		return spike
	}

	var clauses []string
	var worst time.Duration
	blame := func(cause string, over time.Duration, clause string) {
		if clauses = append(clauses, clause); over > worst {
			spike.Cause, spike.ExcessMS, worst = cause, ms(over), over
		}
	}
	if over := time.Duration(f.Steps-u.steps) * u.step; over > excess/4 {
		blame(CauseSteps, over, fmt.Sprintf("it ran %d steps rather than %d, which added %s", f.Steps, u.steps, duration(over)))
	}
	outer, outerOver := u.suspect(c, f, profiler.System, profiler.Listener)
	inner, innerOver := u.suspect(c, f, profiler.User)
	if outerOver > excess/4 {
		blame(c.Zones[outer].Name, outerOver, slower(c.Zones[outer], f.Wall[outer], outerOver))
	}
	if innerOver > excess/4 {
		blame(c.Zones[inner].Name, min(innerOver, max(outerOver, innerOver/2)), slower(c.Zones[inner], f.Wall[inner], innerOver))
	}
	// Fresh memory costs at least a nanosecond for ten bytes, in whatever system asks for it.
	if over := f.Heap.CPU + time.Duration(f.Heap.Bytes-u.bytes)/10; over > excess/8 {
		blame(CauseGarbage, over, garbage(f.Heap))
		spike.Cause, spike.ExcessMS = CauseGarbage, ms(min(over, excess))
	}
	if clauses == nil {
		blame(CauseUnknown, excess, "no one zone explains it, so the process may have been held up")
	}
	spike.Sentence = head + ": " + strings.Join(clauses, "; ") + "."
	return spike
}

func slower(z profiler.ZoneStats, wall, over time.Duration) string {
	what := fmt.Sprintf("the %s %s", z.Kind, z.Name)
	if z.Kind == profiler.Listener {
		what += " to " + z.Group
	}
	return fmt.Sprintf("%s took %s, %s more than usual", what, duration(wall), duration(over))
}

func garbage(h profiler.Heap) string {
	clause := "it allocated " + byteSize(h.Bytes)
	if h.Collections > 0 {
		clause += fmt.Sprintf(", and %s took %s of processor time", plural(h.Collections, "collection"), duration(h.CPU))
	}
	return clause
}
