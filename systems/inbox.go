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
	target  func(event *T) soa.Entity
	events  []T
	grouped []T
	groups  []group  // a hash table with linear probing, at most half full
	places  []uint32 // for each event, the index of its group
	shift   uint
}

type group struct {
	target     soa.Entity
	end, count uint32
}

// Inbox declares that access reads the event. Reading does not take events away from
// listeners. The target function may be nil if only [Inbox.All] is needed.
func (e *Event[T]) Inbox(access *soa.Access, target func(event *T) soa.Entity) *Inbox[T] {
	soa.ReadSingleton(access, e.token)
	in := &Inbox[T]{target: target}
	links := e.schedule.linksOf(access)
	links.reads, e.schedule.planned = append(links.reads, e), false
	links.before = append(links.before, func() { in.fill(*e.queue()) })
	return in
}

// checkInboxes refuses an inbox that would always be empty, because all that publish its
// event come later in the order of a phase.
func (s *Schedule) checkInboxes(order []*System) error {
	for i, reader := range order {
		for _, event := range reader.links.reads {
			publishes := func(sys *System) bool { return slices.Contains(sys.links.publishes, event) }
			later := slices.IndexFunc(order[i+1:], publishes)
			if later < 0 || slices.ContainsFunc(order[:i], publishes) || s.publishedElsewhere(event, order) {
				continue
			}
			return fmt.Errorf("system %q reads the event %q before %q publishes it, and so would never see one; order it with After", reader.name, event.roster().name, order[i+1+later].name)
		}
	}
	return nil
}

// publishedElsewhere reports whether a listener, or a system of another phase, publishes an event.
func (s *Schedule) publishedElsewhere(event channel, order []*System) bool {
	for _, l := range s.links {
		if slices.Contains(l.publishes, event) && !slices.ContainsFunc(order, func(sys *System) bool { return sys.links == l }) {
			return true
		}
	}
	return false
}

// All returns the events in the order of their queue. Do not modify or keep the slice.
func (in *Inbox[T]) All() []T { return in.events }

// For is like [Inbox.All] for the events aimed at e, in the same order.
func (in *Inbox[T]) For(e soa.Entity) []T {
	if len(in.grouped) == 0 {
		return nil
	}
	g := &in.groups[in.find(e)]
	return in.grouped[g.end-g.count : g.end]
}

// find returns the index of e's group, or else of an empty one.
func (in *Inbox[T]) find(e soa.Entity) uint32 {
	i := uint32(e.ID() * 0x9e3779b97f4a7c15 >> in.shift)
	for in.groups[i].count != 0 && in.groups[i].target != e {
		i = (i + 1) & uint32(len(in.groups)-1)
	}
	return i
}

func (in *Inbox[T]) fill(events []T) {
	in.events, in.grouped = events, in.grouped[:0]
	n := len(events)
	if in.target == nil || n == 0 {
		return
	}
	if cap(in.grouped) < n {
		room := 2*n + 64
		in.grouped, in.places, in.groups = make([]T, room), make([]uint32, room), make([]group, 2<<bits.Len(uint(room)))
	}
	order := 1 + bits.Len(uint(n))
	in.grouped, in.groups, in.shift = in.grouped[:n], in.groups[:1<<order], uint(64-order)
	clear(in.groups)
	for i := range events {
		target := in.target(&events[i])
		in.places[i] = in.find(target)
		g := &in.groups[in.places[i]]
		g.target, g.count = target, g.count+1
	}
	var sum uint32
	for i := range in.groups {
		in.groups[i].end, sum = sum, sum+in.groups[i].count
	}
	for i := range events {
		g := &in.groups[in.places[i]]
		in.grouped[g.end] = events[i]
		g.end++
	}
}
