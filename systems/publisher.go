package systems

import (
	"slices"

	"github.com/skein/skein/internal/merge"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
)

// Publisher publishes one type of event for the system or listener of an access.
type Publisher[T any] struct {
	access   *soa.Access            // what it was declared on
	queue    *[]T                   // that of the phase while its system runs, and otherwise nil
	outboxes merge.Table[Outbox[T]] // by key
	pages    merge.Pool[T]          // the memory that the outboxes share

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
	queues := soa.WriteSingleton(access, e.singleton)
	p := &Publisher[T]{access: access}
	p.outboxes.Init = func(o *Outbox[T], _ int) { o.pages = &p.pages }

	p.moveRange = p.movePages

	s := e.schedule
	use := s.eventUseOf(access)
	use.publishes = append(use.publishes, e)
	use.beforeRun = append(use.beforeRun, func() { p.queue = queues.Get().of(s.phase) })
	use.afterRun = append(use.afterRun, p.mergeOutboxes)
	s.planned = false
	return p
}

// Publish queues an event. It is for serial code; parallel jobs use [Publisher.For].
func (p *Publisher[T]) Publish(event T) {
	// The messages are constant, so that this can be inlined.
	if p.queue == nil {
		panic("systems: a Publisher was used outside the system or listener of its access; use Event.Publish there")
	}
	if p.access.Parallel() {
		panic("systems: parallel jobs would race to publish; give each an outbox with Publisher.For or Publisher.At")
	}
	*p.queue = append(*p.queue, event)
}

// For returns the outbox for the job that is visiting c. Outboxes join the queue, in
// the order of their keys, when the system ends.
func (p *Publisher[T]) For(c soa.Chunk) *Outbox[T] { return p.At(c.Index()) }

// At returns the outbox with the given key, as [soa.Commands.At] does a buffer.
func (p *Publisher[T]) At(key int) *Outbox[T] { return p.outboxes.At(key) }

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

// Outbox takes the events of one job.
type Outbox[T any] struct {
	pages  *merge.Pool[T] // its publisher's
	events merge.List[T]  // what the job has published
}

// Publish queues an event.
func (o *Outbox[T]) Publish(event T) { o.events.Extend(o.pages, 1)[0] = event }
