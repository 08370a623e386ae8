package systems

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/skein/skein/soa"
)

// Inbox shows a system the events that earlier systems have published in this step,
// grouped by the entity that each is aimed at. That is how many attackers damage one
// victim from parallel jobs: they publish, and the victim's own job adds it all up.
// Any number of jobs can read it at once.
type Inbox[T any] struct {
	target   func(event *T) soa.Entity // says whom an event is aimed at, or is nil
	events   []T                       // the queue, as it was when the system began
	grouped  []T                       // the same events, with those for one target side by side
	buckets  []bucket                  // a hash table with linear probing, at most half full
	bucketOf []uint32                  // for each event, the index of its bucket
	shift    uint                      // turns a 64-bit hash into the index of a bucket
}

// A bucket says where the events for one target lie: in grouped[end-count : end].
type bucket struct {
	target soa.Entity
	end    uint32
	count  uint32 // is 0 if the bucket is empty
}

// Inbox declares that access reads the event. Reading does not take events away from
// listeners. The target function may be nil if only [Inbox.All] is needed.
func (e *Event[T]) Inbox(access *soa.Access, target func(event *T) soa.Entity) *Inbox[T] {
	queues := soa.ReadSingleton(access, e.singleton)
	in := &Inbox[T]{target: target}

	s := e.schedule
	use := s.eventUseOf(access)
	use.reads = append(use.reads, e)
	use.beforeRun = append(use.beforeRun, func() { in.fill(*queues.Get().of(s.phase)) })
	s.planned = false
	return in
}

// All returns the events in the order of their queue. Do not modify or keep the slice.
func (in *Inbox[T]) All() []T { return in.events }

// For is like [Inbox.All] for the events aimed at e, in the same order.
func (in *Inbox[T]) For(e soa.Entity) []T {
	if len(in.grouped) == 0 {
		return nil
	}
	b := &in.buckets[in.find(e)]
	return in.grouped[b.end-b.count : b.end]
}

// fibonacciHash is 2⁶⁴ over the golden ratio. Multiplying by it spreads neighbouring ids over the high bits.
const fibonacciHash = 0x9e3779b97f4a7c15

// find returns the index of e's bucket, or else of an empty one.
func (in *Inbox[T]) find(e soa.Entity) uint32 {
	i := uint32((e.ID() * fibonacciHash) >> in.shift)
	for in.buckets[i].count != 0 && in.buckets[i].target != e {
		i = (i + 1) & uint32(len(in.buckets)-1)
	}
	return i
}

// fill groups the events with a counting sort, which keeps the order of those for each target.
func (in *Inbox[T]) fill(events []T) {
	in.events = events
	in.grouped = in.grouped[:0]
	if in.target == nil || len(events) == 0 {
		return
	}
	in.resize(len(events))

	for i := range events {
		target := in.target(&events[i])
		in.bucketOf[i] = in.find(target)
		b := &in.buckets[in.bucketOf[i]]
		b.target = target
		b.count++
	}
	// Each end starts at the beginning of its bucket's range, and moves up as events are put there.
	var start uint32
	for i := range in.buckets {
		b := &in.buckets[i]
		b.end = start
		start += b.count
	}
	for i := range events {
		b := &in.buckets[in.bucketOf[i]]
		in.grouped[b.end] = events[i]
		b.end++
	}
}

// resize makes room for n events, and empties the table. Only as much of the table is used
// as they need, so a quiet step after a busy one stays cheap.
func (in *Inbox[T]) resize(n int) {
	if cap(in.grouped) < n {
		capacity := 2*n + 64
		in.grouped = make([]T, capacity)
		in.bucketOf = make([]uint32, capacity)
		in.buckets = make([]bucket, 2<<bits.Len(uint(capacity)))
	}
	in.grouped = in.grouped[:n]
	indexBits := 1 + bits.Len(uint(n))
	in.buckets = in.buckets[:1<<indexBits]
	in.shift = uint(64 - indexBits)
	clear(in.buckets)
}

// checkInboxes refuses an inbox that would always be empty, because all that publish its
// event come later in the order of a phase.
func (s *Schedule) checkInboxes(order []*System) error {
	for i, reader := range order {
		earlier, later := order[:i], order[i+1:]
		for _, event := range reader.events.reads {
			publishes := func(sys *System) bool { return slices.Contains(sys.events.publishes, event) }
			tooLate := slices.IndexFunc(later, publishes)
			if tooLate < 0 || slices.ContainsFunc(earlier, publishes) || s.publishedElsewhere(event, order) {
				continue
			}
			return fmt.Errorf("system %q reads the event %q before %q publishes it, and so would never see one; "+
				"order it with After", reader.name, event.base().name, later[tooLate].name)
		}
	}
	return nil
}

// publishedElsewhere reports whether a listener, or a system of another phase, publishes an event.
func (s *Schedule) publishedElsewhere(event eventType, order []*System) bool {
	for access, use := range s.eventUses {
		inPhase := slices.ContainsFunc(order, func(sys *System) bool { return sys.access == access })
		if !inPhase && slices.Contains(use.publishes, event) {
			return true
		}
	}
	return false
}
