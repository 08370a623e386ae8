package profiler

import "github.com/skein/skein/jobs"

// A pool tells one observer about a job, and that is usually the zone of a system. If the system has opened other zones
// round its parallel loop, the worker that steals a part must open those too:
//
//	lane 0   [ system [ zone [ its own part of the loop ] ] ]
//	lane 1            [ system [ zone [ the stolen part ] ] ]
//
// So when a job is spawned, the observer is replaced by a path of the zones that are open inside it.

// A path is an observer: a zone within another, or within a path.
type path struct {
	outer jobs.Observer
	zone  *Zone
	next  *path // the zone's with another outer observer
}

// Innermost is called by package jobs, like [Zone.BeginJob], and programs have no use for it. It returns the observer
// for a job that is spawned now on a lane: z, with the zones that are open inside it. A worker that steals the job then
// opens those too.
func (z *Zone) Innermost(lane int) jobs.Observer { return z.extend(z, lane) }

func (p *path) Innermost(lane int) jobs.Observer { return p.zone.extend(p, lane) }

// extend adds to an observer that ends in z.
func (z *Zone) extend(observer jobs.Observer, index int) jobs.Observer {
	l := z.lane(index)
	if l == nil {
		return observer
	}
	first := l.depth
	for first > 0 && l.open[first-1].zone != z && l.open[first-1].role == Call && l.open[first-1].zone.inner {
		first--
	}
	for i := first; i < l.depth; i++ {
		observer = l.open[i].zone.pathWithin(observer)
	}
	return observer
}

// pathWithin allocates only when a zone is first seen in a second place.
func (z *Zone) pathWithin(outer jobs.Observer) *path {
	for known := z.paths.Load(); known != nil; known = known.next {
		if known.outer == outer {
			return known
		}
	}
	z.p.mu.Lock()
	defer z.p.mu.Unlock()
	added := &z.firstPath
	if z.paths.Load() != nil {
		added = new(path)
	}
	*added = path{outer: outer, zone: z, next: z.paths.Load()}
	z.paths.Store(added)
	return added
}

func (p *path) BeginJob(lane int) {
	p.outer.BeginJob(lane)
	p.zone.begin(lane, withinJob)
}

func (p *path) BeginWait(lane int) {
	p.outer.BeginWait(lane)
	p.zone.begin(lane, Wait)
}

func (p *path) End(lane int) {
	p.zone.End(lane)
	p.outer.End(lane)
}
