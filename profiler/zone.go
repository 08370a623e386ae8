package profiler

import (
	"context"
	"runtime/pprof"
	"slices"
	"sync/atomic"
	"time"

	"github.com/skein/skein/internal/platform/pages"
)

// Kind says what sort of work a zone covers.
type Kind string

// The kinds of zone.
const (
	User     Kind = "zone"
	Step     Kind = "step" // one whole fixed step
	Phase    Kind = "phase"
	System   Kind = "system"
	Part     Kind = "part"  // of a system or a listener
	Event    Kind = "event" // the delivery of one type of event
	Listener Kind = "listener"
	Waiting  Kind = "waiting" // not work, such as the wait for a display; only on lane 0
)

// ZoneInfo describes a zone.
type ZoneInfo struct {
	Name     string `json:"name"`
	Kind     Kind   `json:"kind"`
	Group    string `json:"group,omitempty"`     // a system's phase, a listener's event or a part's system
	ItemSize int    `json:"item_size,omitempty"` // in bytes, of what [Zone.Count] counts

	// Fine is for work that comes in thousands of pieces a frame. It has no slices or percentiles, and its
	// times are estimated from one call in 17. No other zone may be opened inside it.
	Fine bool `json:"fine,omitempty"`

	// BuiltIn marks a system whose code is the engine's, and so not its user's to change.
	BuiltIn bool `json:"built_in,omitempty"`
}

// Zone is a named piece of work. A nil *Zone is valid, and records nothing.
type Zone struct {
	p       *Profiler
	id      uint16
	info    ZoneInfo
	user    bool
	pauses  bool            // it is a wait, in which the contention is not measured
	inner   bool            // it is opened inside systems, and so follows their jobs; see nesting.go
	counted bool            // the processor's counters are read as it opens and closes
	vital   bool            // it records even with FramesOnly
	labels  context.Context // for pprof, if it has its own
	after   []int

	calls   histogram
	total   tally
	history []usage // by frame number, modulo keptFrames

	paths     atomic.Pointer[path] // those that end in it
	firstPath path                 // the memory of one
	events    struct{ instructions, cacheMisses atomic.Int64 }
}

// Zone returns the zone of kind [User] with the given name, making it if need be.
// Keep the result, rather than asking for it in every frame.
func (p *Profiler) Zone(name string) *Zone { return p.NewZone(ZoneInfo{Name: name, Kind: User}) }

// NewZone is like [Profiler.Zone] for any kind. On a nil *Profiler it returns nil.
func (p *Profiler) NewZone(info ZoneInfo) *Zone {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	find := func() int { return slices.IndexFunc(p.zones, func(z *Zone) bool { return z.info == info }) }
	if len(p.zones) >= maxZones-1 && find() < 0 {
		info = ZoneInfo{Name: "(other zones)", Kind: User}
	}
	if i := find(); i >= 0 {
		return p.zones[i]
	}
	digits := 2
	if info.Kind == Step {
		digits = 3
	}
	z := &Zone{
		p: p, id: uint16(len(p.zones)), info: info, user: info.Kind == User, vital: info.Kind == Step || info.Kind == Waiting,
		calls: newHistogram(digits), history: pages.Lazy[usage](p, keptFrames),
	}
	z.pauses = info.Kind == Waiting
	z.inner = (info.Kind == User || info.Kind == Part) && !info.Fine
	z.counted = p.config.ProcessorCounters && (info.Kind == System || info.Kind == Listener)
	if p.config.Labels && (info.Kind == System || info.Kind == Listener) {
		z.labels = pprof.WithLabels(context.Background(), pprof.Labels("system", info.Name))
	}
	p.zones = append(p.zones, z)
	return z
}

// WaitsFor says which zones must end before z can begin. Reports find the critical
// path from it.
func (z *Zone) WaitsFor(zones ...*Zone) {
	if z == nil {
		return
	}
	z.after = z.after[:0]
	for _, other := range zones {
		z.after = append(z.after, int(other.id))
	}
}

// Begin opens the zone on a lane, which only one goroutine may use at a time. Lanes
// that the profiler does not have are ignored.
func (z *Zone) Begin(lane int) { z.begin(lane, Call) }

// BeginJob is like [Zone.Begin], for a part of the zone's work that another worker has
// taken on. With BeginWait and End, it makes a zone an observer for package jobs.
func (z *Zone) BeginJob(lane int) { z.begin(lane, Job) }

// BeginWait is like [Zone.Begin], for time that the zone spends waiting for such parts.
func (z *Zone) BeginWait(lane int) { z.begin(lane, Wait) }

func (z *Zone) lane(index int) *lane {
	if z == nil || uint(index) >= uint(len(z.p.lanes)) || z.p.config.FramesOnly && !z.vital {
		return nil
	}
	return z.p.lanes[index]
}

func (z *Zone) begin(index int, role Role) {
	l := z.lane(index)
	if l == nil || z.info.Fine && l.tallies[z.id%maxZones].skips() {
		return
	}
	if l.depth == maxDepth {
		l.tooDeep++
		l.lost++
		return
	}
	if z.labels != nil {
		pprof.SetGoroutineLabels(z.labels)
	}
	if z.counted {
		l.chargeEvents()
	}
	l.tallies[z.id%maxZones].open++
	o := &l.open[l.depth]
	l.depth++
	o.zone, o.role, o.inner, o.away = z, role, 0, 0
	o.start = z.p.now()
	if z.pauses && l.depth == 1 {
		z.p.pauseWork(o.start)
	}
}

// End closes the zone on a lane, along with any left open inside it.
func (z *Zone) End(lane int) {
	l := z.lane(lane)
	if l == nil || z.info.Fine && l.tallies[z.id%maxZones].skipping {
		return
	}
	if l.tooDeep > 0 {
		l.tooDeep--
		return
	}
	now := z.p.now()
	for depth := l.depth - 1; depth >= 0; depth-- {
		if l.open[depth].zone == z {
			for l.depth > depth {
				l.close(now)
			}
			return
		}
	}
}

// Count adds to the number of items, such as entities or events, that the zone has handled.
func (z *Zone) Count(lane, items int) {
	if l := z.lane(lane); l != nil {
		l.tallies[z.id].items += int64(items)
	}
}

// usage is what one zone did in one frame.
type usage struct {
	wall  time.Duration
	calls int64
}

// fold moves the zone's tallies out of the lanes.
func (z *Zone) fold(frame int) usage {
	var sum tally
	for _, l := range z.p.lanes {
		t := &l.tallies[z.id]
		sum.add(t)
		*t = tally{open: t.open, untimed: t.untimed}
	}
	z.total.add(&sum)
	z.history[frame%keptFrames] = sum.usage
	return sum.usage
}
