package report

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/skein/skein/profiler"
)

// traceEvent is an event of Chrome's Trace Event Format.
type traceEvent struct {
	Name     string    `json:"name"`
	Category string    `json:"cat"`
	Phase    string    `json:"ph"`
	Time     float64   `json:"ts"`
	Length   *float64  `json:"dur,omitempty"`
	Process  int       `json:"pid"`
	Thread   int       `json:"tid"`
	Args     traceArgs `json:"args"`
}

type traceArgs struct {
	Name    string  `json:"name,omitempty"`
	Value   *int64  `json:"value,omitempty"`
	Steps   int     `json:"steps,omitempty"`
	Dropped float64 `json:"dropped_ms,omitempty"`
}

// Threads of a trace: the first shows the frames, and each worker has one after it.
const frameThread = 1

// detailed returns the frames that still have their slices, in order.
func (r *Report) detailed() []profiler.Frame {
	frames := slices.DeleteFunc(slices.Concat(r.capture.Worst, r.capture.Recent), func(f profiler.Frame) bool { return f.Slices == nil && f.LostSlices > 0 })
	slices.SortStableFunc(frames, func(a, b profiler.Frame) int { return a.Number - b.Number })
	return slices.CompactFunc(frames, func(a, b profiler.Frame) bool { return a.Number == b.Number })
}

// WriteTrace writes the recent and the worst frames for Perfetto and Chrome, with a thread
// for each worker. Times are microseconds from the first of them.
func (r *Report) WriteTrace(w io.Writer) error {
	events := []traceEvent{}
	name := func(what string, thread int, name string) {
		events = append(events, traceEvent{Name: what, Category: "__metadata", Phase: "M", Process: 1, Thread: thread, Args: traceArgs{Name: name}})
	}
	name("process_name", 0, r.Scenario)
	name("thread_name", frameThread, "frames")
	for lane := range r.Lanes {
		name("thread_name", frameThread+1+lane, fmt.Sprint("worker ", lane))
	}
	frames := r.detailed()
	var origin time.Duration
	if len(frames) > 0 {
		origin = frames[0].Start
		for _, s := range frames[0].Slices {
			origin = min(origin, s.Start)
		}
	}
	for i := range frames {
		events = r.appendFrame(events, &frames[i], origin)
	}
	return describe("the trace", json.NewEncoder(w).Encode(struct {
		Events []traceEvent `json:"traceEvents"`
		Unit   string       `json:"displayTimeUnit"`
	}{events, "ms"}))
}

func (r *Report) appendFrame(events []traceEvent, f *profiler.Frame, origin time.Duration) []traceEvent {
	// On a grid of binary fractions a reader's start + length is exact, so slices still nest.
	micros := func(t time.Duration) float64 { return float64((t-origin)*128/1000) / 128 }
	slice := func(name, category string, thread int, start, end time.Duration, args traceArgs) {
		events = append(events, traceEvent{name, category, "X", micros(start), new(micros(end) - micros(start)), 1, thread, args})
	}
	slice(fmt.Sprint("frame ", f.Number), "frame", frameThread, f.Start, f.Start+f.Work+f.Wait, traceArgs{Steps: f.Steps, Dropped: ms(f.Dropped)})
	for _, s := range f.Slices {
		z := r.capture.Zones[s.Zone]
		name, category := z.Name, string(z.Kind)
		switch s.Role {
		case profiler.Job:
			category = "job"
		case profiler.Wait:
			name, category = "waiting for "+name, "wait"
		case profiler.Call:
		}
		slice(name, category, frameThread+1+int(s.Lane), s.Start, s.End, traceArgs{})
	}
	for i, value := range f.Counters {
		events = append(events, traceEvent{r.capture.Counters[i].Name, "counter", "C", micros(f.Start), nil, 1, frameThread, traceArgs{Value: &value}})
	}
	return events
}
