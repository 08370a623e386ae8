package systems

import (
	"fmt"
	"slices"

	"github.com/skein/skein/internal/merge"
	"github.com/skein/skein/internal/strand"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
)

// Publisher publishes one type of event for the system or listener of an access.
type Publisher[T any] struct {
	access   *soa.Access                  // what it was declared on
	queues   soa.Resource[eventQueues[T]] // checks who uses it
	queue    *[]T                         // that of the phase while its system runs, and otherwise nil
	outboxes merge.Table[Outbox[T]]       // by key
	pages    merge.Pool[T]                // the memory that the outboxes share

	moves     []move[T]                        // of the merge under way
	moveRange func(w *jobs.Worker, lo, hi int) // bound once, so that a step does not allocate
}

// A move takes a page of an outbox to its place in the queue.
type move[T any] struct {
	page []T
	to   int
}

// Publisher declares that access publishes the event.
func (e *Event[T]) Publisher(access *soa.Access) *Publisher[T] {
	e.mustNotBeObserved("Publisher")
	p := &Publisher[T]{access: access, queues: soa.WriteResource(access, e.resource)}
	p.outboxes.Init = func(o *Outbox[T], key int) {
		o.publisher = p
		o.key = key
	}
	p.moveRange = p.movePages
	e.shrinkHandles = append(e.shrinkHandles, p.shrink)

	s := e.schedule
	use := s.eventUseOf(access)
	use.publishes = append(use.publishes, e)
	use.beforeRun = append(use.beforeRun, func() { p.queue = e.queues.of(s.phase) })
	use.afterRun = append(use.afterRun, p.mergeOutboxes)
	s.planned = false
	return p
}

// Publish queues an event. It is for serial code; parallel jobs use [Publisher.For].
func (p *Publisher[T]) Publish(event T) {
	if p.queue == nil {
		p.failOutside()
	}
	if p.access.Parallel() {
		panic("systems: parallel jobs would race to publish; give each an outbox with Publisher.For or Publisher.At")
	}
	*p.queue = append(*p.queue, event)
}

// failOutside panics, since the publisher's own system or listener is not running.
func (p *Publisher[T]) failOutside() {
	p.queues.Get() // If another system is running, this says so.
	panic("systems: a Publisher was used outside the system or listener of its access; use Event.Publish there")
}

// For returns the outbox for the job that is visiting c. Outboxes join the queue, in
// the order of their keys, when the system ends.
func (p *Publisher[T]) For(c soa.Chunk) *Outbox[T] { return p.At(c.Index()) }

// At returns the outbox with the given key, as [soa.Commands.At] does a buffer.
// It panics if two jobs of a loop share one.
func (p *Publisher[T]) At(key int) *Outbox[T] {
	if p.queue == nil {
		p.failOutside()
	}
	o := p.outboxes.At(key)
	if !o.claim.Take() {
		panic(fmt.Sprintf("systems: two parallel jobs publish under the key %d; "+
			"give each its own with Publisher.For, or a key that follows from its items", key))
	}
	if !o.unowned && strand.Current() == 0 {
		o.unowned = true
	}
	return o
}

// mergeOutboxes empties the outboxes into the queue, in the order of their keys, and lets go of the queue.
func (p *Publisher[T]) mergeOutboxes(w *jobs.Worker) {
	outboxes, end := p.outboxes.Take(), len(*p.queue)
	p.moves = p.moves[:0]
	for _, outbox := range outboxes {
		for page := range outbox.events.Pages {
			p.moves = append(p.moves, move[T]{page: page, to: end})
			end += len(page)
		}
	}
	*p.queue = slices.Grow(*p.queue, end-len(*p.queue))[:end]
	w.For(len(p.moves), p.moveRange)
	for _, outbox := range outboxes {
		outbox.events = merge.List[T]{}
		outbox.unowned = false
	}
	p.pages.Reset()
	p.moves = slices.Grow(p.moves[:0], p.pages.Len()) // so that it allocates only when the pool does
	p.queue = nil
}

func (p *Publisher[T]) movePages(_ *jobs.Worker, lo, hi int) {
	for _, m := range p.moves[lo:hi] {
		copy((*p.queue)[m.to:], m.page)
	}
}

// shrink gives back the pages, which are all free between runs of the publisher's system.
func (p *Publisher[T]) shrink() {
	p.pages = merge.Pool[T]{}
	p.moves = nil
}

// Outbox takes the events of one job.
type Outbox[T any] struct {
	publisher *Publisher[T]
	key       int
	events    merge.List[T] // what the job has published
	claim     strand.Claim  // catches two jobs that share it
	unowned   bool          // serial code has asked for it, and may have handed it to any number of jobs
}

// Publish queues an event.
func (o *Outbox[T]) Publish(event T) {
	// A job that has asked for its outbox is checked again only at each new page, and so at its first event.
	if o.unowned || !o.events.Fits(1) {
		o.publisher.At(o.key)
	}
	o.events.Extend(&o.publisher.pages, 1)[0] = event
}
