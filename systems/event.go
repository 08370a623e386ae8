package systems

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/skein/skein/internal/merge"
	"github.com/skein/skein/internal/schema/flat"
	"github.com/skein/skein/soa"
)

// Event is a type of queued event. Events of one type lie side by side in memory, in an
// order that does not depend on the workers, and listeners get them as one slice.
//
// Those from fixed systems are delivered at the end of their step, and those from frame
// systems or from outside at the end of the frame. What a listener publishes waits for
// the next such flush. Events that nobody listens to are dropped there all the same.
type Event[T any] struct {
	audience
	codec *flat.Codec[T]
	token soa.Singleton[struct{}] // stands for the queue in conflicts between accesses

	forStep, forFrame []T
	delivering        []T
}

// NewEvent adds a type of event. T must be flat: numbers, bools, entities, and arrays
// and structs of those.
func NewEvent[T any](s *Schedule, name string) *Event[T] {
	codec, err := flat.New[T]()
	if err != nil {
		panic(fmt.Sprintf("systems: event %q: %v", name, err))
	}
	room := max(64, 32<<10/max(1, codec.Size()))
	e := &Event[T]{codec: codec, forStep: make([]T, 0, room), delivering: make([]T, 0, room)}
	e.register(s, e, name, int(unsafe.Sizeof(*new(T))))
	e.token = soa.NewSingleton(s.world, "event "+name, struct{}{}, soa.Presentation, soa.Hidden)
	return e
}

// Listen calls handle with each flush's events, if there are any. The slice is valid
// only during the call. The handler may use whatever was made from access, which may
// be nil, and its commands are applied as it returns.
//
// Handlers may listen too; a new listener to their own event starts at the next flush.
// Snapshots do not record who listens.
func (e *Event[T]) Listen(name string, access *soa.Access, handle func(ctx Context, events []T) error) *Listener {
	e.schedule.planned = false
	return e.add(name, access, func(ctx Context) error { return handle(ctx, e.delivering) })
}

// Publish queues an event from outside the schedule, for the end of the frame. Its
// listeners may then not change the simulation: that takes [Orders].
func (e *Event[T]) Publish(event T) {
	if e.schedule.running {
		e.failUndeclared()
	}
	e.forFrame = append(e.forFrame, event)
}

func (e *Event[T]) failUndeclared() {
	panic(fmt.Sprintf("systems: the event %q was published directly while systems run; declare it with Event.Publisher", e.name))
}

// queue returns the events of the phase under way.
func (e *Event[T]) queue() *[]T {
	if e.schedule.phase == Frame {
		return &e.forFrame
	}
	return &e.forStep
}

func (e *Event[T]) collect() int {
	queue := e.queue()
	n := len(*queue)
	if n == 0 {
		return 0
	}
	// The margin keeps a steady load from allocating at each new peak.
	spare := e.delivering[:0]
	if cap(spare) < n+n/2 {
		spare = make([]T, 0, 3*n)
	}
	e.delivering, *queue = *queue, spare
	return n
}

func (e *Event[T]) shape() (string, int) { return e.codec.Shape(), max(1, e.codec.Size()) }

func (e *Event[T]) appendPending(b []byte) []byte {
	for i := range e.forStep {
		if b = e.codec.Append(b, &e.forStep[i]); e.codec.Size() == 0 {
			b = append(b, 0) // so that the bytes still tell how many
		}
	}
	return b
}

func (e *Event[T]) setPending(b []byte) {
	_, size := e.shape()
	e.forStep = e.forStep[:0]
	for encoded := range slices.Chunk(b, size) {
		e.forStep = append(e.forStep, e.codec.Decode(encoded))
	}
}

// Publisher publishes one type of event for the system or listener of an access.
type Publisher[T any] struct {
	access   *soa.Access
	queue    *[]T // while its system runs
	outboxes merge.Table[Outbox[T]]
	pages    merge.Pool[T]
}

// Publisher declares that access publishes the event.
func (e *Event[T]) Publisher(access *soa.Access) *Publisher[T] {
	soa.WriteSingleton(access, e.token)
	p := &Publisher[T]{access: access}
	p.outboxes.Init = func(o *Outbox[T], _ int) { o.pages = &p.pages }
	links := e.schedule.linksOf(access)
	links.publishes, e.schedule.planned = append(links.publishes, e), false
	links.before, links.after = append(links.before, func() { p.queue = e.queue() }), append(links.after, p.merge)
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

func (p *Publisher[T]) merge() {
	for _, o := range p.outboxes.Take() {
		for events := range o.events.Pages {
			*p.queue = append(*p.queue, events...)
		}
		o.events.Reset(&p.pages)
	}
	p.pages.Restock()
	p.queue = nil
}

// Outbox takes the events of one job.
type Outbox[T any] struct {
	pages  *merge.Pool[T]
	events merge.List[T]
}

// Publish queues an event.
func (o *Outbox[T]) Publish(event T) { o.events.Extend(o.pages, 1)[0] = event }
