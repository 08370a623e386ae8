package profiler

import (
	"context"
	"runtime/pprof"
	"time"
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
	items              int64
}

func (t *tally) add(other *tally) {
	t.calls += other.calls
	t.items += other.items
	t.wall += other.wall
	t.cpu += other.cpu
	t.self += other.self
	t.longest = max(t.longest, other.longest)
}

func (l *lane) close(now time.Duration) {
	l.depth--
	o := &l.open[l.depth]
	now = max(now, o.start) // the processor may take two readings out of order
	z, length := o.zone, now-o.start
	t, away := &l.tallies[z.id%maxZones], length
	switch o.role {
	case Call:
		t.calls++
		t.wall, t.longest, away = t.wall+length, max(t.longest, length), o.away
	case Job:
		l.stats.Steals++
	case Wait:
		l.stats.Busy -= length
	}
	if o.role != Wait {
		t.cpu += length - o.away
		t.self += length - o.inner
	}
	if l.depth > 0 {
		parent := &l.open[l.depth-1]
		parent.inner, parent.away = parent.inner+length, parent.away+away
	} else if z.info.Kind != Waiting {
		l.stats.Busy += length
	}

	// The last quarter is kept for the calls of systems and the like, which end last.
	if l.used < laneSlices*3/4 || l.used < laneSlices && o.role == Call && !z.user {
		s := &l.slices[l.used]
		s.Start, s.End, s.Zone, s.Depth, s.Role = o.start, now, z.id, uint8(l.depth), o.role
		l.used++
	} else {
		l.lost++
	}
	if z.labels != nil {
		l.restoreLabels()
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
