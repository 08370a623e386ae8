package systems

import (
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
)

// Inbox shows a system the events that earlier systems have published in this step,
// grouped by the entity that each is aimed at. That is how many attackers damage one
// victim from parallel jobs: they publish, and the victim's own job adds it all up.
// Any number of jobs can read it at once.
//
// A frame system's inbox first has the events of all the steps since the last frame, but for reruns.
type Inbox[T any] struct {
	event  *Event[T]
	queues soa.Resource[eventQueues[T]] // checks who uses it
	epoch  uint64                       // the schedule's, when it was filled
	events []T                          // as they were when the system began
	joined []T                          // the memory of those, where they come from two queues
	groups grouping[T]                  // the same events, by target
}

// Inbox declares that access reads the event. Reading does not take events away from
// listeners. Jobs call target in parallel. It may be nil if only [Inbox.All] is needed.
func (e *Event[T]) Inbox(access *soa.Access, target func(event *T) soa.Entity) *Inbox[T] {
	e.mustNotBeObserved("Inbox")
	in := &Inbox[T]{event: e, queues: soa.ReadResource(access, e.resource)}
	in.groups.init(target)
	e.shrinkHandles = append(e.shrinkHandles, in.shrink)

	use := e.schedule.eventUseOf(access)
	use.reads = append(use.reads, e)
	use.fills = append(use.fills, in.fill)
	e.schedule.planned = false
	return in
}

// All returns the events in the order of their queue. Do not modify or keep the slice.
func (in *Inbox[T]) All() []T {
	in.check()
	return in.events
}

// For is like [Inbox.All] for the events aimed at e, in the same order.
func (in *Inbox[T]) For(e soa.Entity) []T {
	in.check()
	return in.groups.of(e)
}

// check panics if another system reads the inbox. An exclusive one may, once it has been filled.
func (in *Inbox[T]) check() {
	in.queues.Get()
	if s := in.event.schedule; in.epoch != s.epoch && s.running {
		panic("systems: an Inbox was read before the system of its access had run; declare one in this system's own")
	}
}

func (in *Inbox[T]) fill(w *jobs.Worker) {
	s, queues := in.event.schedule, &in.event.queues
	var earlier []T
	if s.phase == Frame {
		earlier = queues.sinceFrame
	}
	events := *queues.of(s.phase)
	if in.epoch == s.epoch && len(in.events) == len(earlier)+len(events) {
		return // a queue only grows within an epoch, so these are the same
	}
	if len(earlier) > 0 {
		in.joined = append(append(in.joined[:0], earlier...), events...)
		events = in.joined
	}
	in.events = events
	in.groups.fill(w, events)
	in.epoch = s.epoch
}

// shrink empties the inbox, and gives back its memory.
func (in *Inbox[T]) shrink() {
	in.events = nil
	in.joined = nil
	target := in.groups.target
	in.groups = grouping[T]{}
	in.groups.init(target)
}
