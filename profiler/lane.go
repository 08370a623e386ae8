package profiler

import (
	"context"
	"runtime/pprof"
	"time"

	"github.com/skein/skein/internal/platform/pmu"
)

// A lane is one worker's record of the frame under way.
type lane struct {
	depth, tooDeep int
	used           int
	lost           int
	stats          LaneStats
	open           [maxDepth]opening
	tallies        [maxZones]tally
	slices         *[laneSlices]Slice
	reading        pmu.Reading // the latest
}

type opening struct {
	zone  *Zone
	role  Role
	start time.Duration
	inner time.Duration // in zones nested in it
	away  time.Duration // waiting, or running stolen jobs, which count for their own zones
}

type tally struct {
	usage
	cpu, self, longest time.Duration
	recursive          time.Duration
	items              int64
	open               int  // how many times its zone is, on this lane
	untimed            int  // how many calls of a fine zone are to pass before one is timed
	skipping           bool // the one that is open is such a call
}

func (t *tally) add(other *tally) {
	t.calls += other.calls
	t.items += other.items
	t.wall += other.wall
	t.cpu += other.cpu
	t.recursive += other.recursive
	t.self += other.self
	t.longest = max(t.longest, other.longest)
}

// One call of a fine zone in so many is timed, and stands for them all. It is a prime, so as to follow no pattern.
const fineSampling = 17

// skips reports whether a call of a fine zone, which is about to begin, goes untimed.
func (t *tally) skips() bool {
	t.skipping = t.untimed > 0
	if t.skipping {
		t.untimed--
		t.calls++
	} else {
		t.untimed = fineSampling - 1
	}
	return t.skipping
}

func (l *lane) close(now time.Duration) {
	o := &l.open[l.depth-1]
	if o.zone.counted {
		l.chargeEvents()
	}
	l.depth--
	now = max(now, o.start) // the processor may take two readings out of order
	z, length := o.zone, now-o.start
	if z.info.Fine {
		length *= fineSampling
	}
	t, away := &l.tallies[z.id%maxZones], length
	t.open--
	inCall, inBusyTime := false, false
	if t.open > 0 {
		inCall, inBusyTime = l.enclosing(o)
	}
	role := o.role
	switch role {
	case Call:
		t.calls++
		t.longest = max(t.longest, length)
		away = o.away
		if inCall {
			t.recursive += length
		} else {
			t.wall += length
		}
	case Job:
		l.stats.Steals++
	case withinJob:
		away = o.away
		role = Job
	case Wait:
		if l.depth == 0 || l.open[l.depth-1].role != Wait { // a path begins a wait for each of its zones
			l.stats.Busy -= length
		}
	}
	if role != Wait {
		t.self += length - o.inner
	}
	if role != Wait && !inBusyTime {
		t.cpu += length - o.away
	}
	if l.depth > 0 {
		parent := &l.open[l.depth-1]
		parent.inner, parent.away = parent.inner+length, parent.away+away
	} else if z.info.Kind != Waiting {
		l.stats.Busy += length
	}

	// The last quarter is kept for the calls of systems and the like, which end last.
	switch {
	case z.info.Fine:
	case l.used < laneSlices*3/4 || l.used < laneSlices && role == Call && !z.user:
		s := &l.slices[l.used]
		s.Start, s.End, s.Zone, s.Depth, s.Role = o.start, now, z.id, uint8(l.depth), role
		l.used++
	default:
		l.lost++
	}
	if z.pauses && l.depth == 0 {
		z.p.resumeWork(now)
	}
	if z.labels != nil {
		l.restoreLabels()
	}
}

// enclosing reports whether an opening that has just closed was inside a call of its own zone, and whether its time is
// also that zone's busy time further out. It is not if a stolen job or a wait lies between.
func (l *lane) enclosing(o *opening) (inCall, inBusyTime bool) {
	direct := o.role == Call || o.role == withinJob
	for depth := l.depth - 1; depth >= 0; depth-- {
		outer := &l.open[depth]
		if outer.zone == o.zone && outer.role != Wait {
			inCall = inCall || outer.role != Job
			inBusyTime = inBusyTime || direct
		}
		direct = direct && (outer.role == Call || outer.role == withinJob)
	}
	return inCall, inBusyTime
}

// chargeEvents gives the processor's counts since the last reading to the innermost system, unless that is waiting.
func (l *lane) chargeEvents() {
	reading := pmu.Read()
	instructions, cacheMisses, ok := reading.Since(l.reading)
	l.reading = reading
	for depth := l.depth - 1; ok && depth >= 0 && l.open[depth].role != Wait; depth-- {
		if z := l.open[depth].zone; z.counted {
			z.events.instructions.Add(instructions)
			z.events.cacheMisses.Add(cacheMisses)
			return
		}
	}
}

func (l *lane) restoreLabels() {
	labels := context.Background()
	for _, o := range l.open[:l.depth] {
		if o.zone.labels != nil {
			labels = o.zone.labels
		}
	}
	pprof.SetGoroutineLabels(labels)
}
