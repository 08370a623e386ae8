package systems

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/skein/skein/internal/private"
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
	dispatcher
	codec *flat.Codec[T] // gives an event's portable bytes, for snapshots and the hash

	// queues is for the schedule's own use, while no system runs. Systems reach the same
	// queues through resource, and so cannot use them without declaring it.
	queues   eventQueues[T]
	resource soa.Resource[eventQueues[T]]

	// If it was made by Observe, its events wait in this record until a flush, and queues.step holds only those that
	// were restored. Otherwise the record is nil.
	record   *private.Record[T]
	stripped T // the latest result of saved, kept here so that it is not allocated

	delivering []T // what the latest flush took from a queue; the next swaps its memory back in

	shrinkHandles []func() // give back the memory of each Publisher and Inbox
}

// eventQueues holds the events of one type that wait for a flush.
type eventQueues[T any] struct {
	step  []T // from every phase but Frame; these are part of the simulation's state
	frame []T // from the Frame phase and from outside; these are not

	// What the other phases have flushed since the last frame, if a frame system has an inbox.
	sinceFrame []T
	flushes    int // how many flushes that was
}

// of returns the queue that a phase publishes to and flushes.
func (q *eventQueues[T]) of(phase Phase) *[]T {
	if phase == Frame {
		return &q.frame
	}
	return &q.step
}

// A program may step and never present. Past both of these limits, the events that wait for a frame are dropped.
const (
	maxFlushesSinceFrame = 64
	maxBytesSinceFrame   = 16 << 20
)

// keepForFrame copies the step's queue, which is about to be flushed, for the inboxes of the next frame.
func (q *eventQueues[T]) keepForFrame() {
	bytes := len(q.sinceFrame) * int(reflect.TypeFor[T]().Size())
	if q.flushes > maxFlushesSinceFrame && bytes > maxBytesSinceFrame {
		q.forgetSinceFrame()
	}
	q.sinceFrame = append(q.sinceFrame, q.step...)
	q.flushes++
}

func (q *eventQueues[T]) forgetSinceFrame() {
	q.sinceFrame = q.sinceFrame[:0]
	q.flushes = 0
}

// A queue starts with room for so many bytes, and for at least so many events.
const (
	initialQueueBytes  = 32 << 10
	initialQueueEvents = 64
)

// NewEvent adds a type of event. T must be flat: numbers, bools, entities, and arrays
// and structs of those.
func NewEvent[T any](s *Schedule, name string) *Event[T] {
	codec, err := flat.New[T]()
	if err != nil {
		panic(fmt.Sprintf("systems: event %q: %v", name, err))
	}
	capacity := max(initialQueueEvents, initialQueueBytes/max(1, codec.Size()))
	e := &Event[T]{
		codec:      codec,
		queues:     eventQueues[T]{step: make([]T, 0, capacity)},
		delivering: make([]T, 0, capacity),
	}
	s.addEventType(e, name, int(reflect.TypeFor[T]().Size()))
	// Presentation lets frame systems publish. They get a queue of their own, which is no part of the state.
	e.resource = soa.NewResource(s.world, "event "+name, &e.queues, soa.Presentation)
	hooks := private.Of(s.world)
	hooks.Shrink = append(hooks.Shrink, e.requestShrink)
	return e
}

// Observe adds a type of event that the world itself publishes: what an observer such as [soa.Added] has
// recorded. Listeners get it at the end of the step, after its commands. Changes from listeners, or from
// outside the schedule, come at the end of the next. Nothing else may drain the observer, and the event
// can have no [Publisher] or [Inbox]. T must be flat, as for [NewEvent].
func Observe[T any](s *Schedule, name string, observer *soa.Observer[T]) *Event[T] {
	record := private.Of(observer)
	if record.Event != "" {
		panic(fmt.Sprintf("systems: the event %q cannot have the observer of the event %q; "+
			"make another observer, or Listen to that event again", name, record.Event))
	}
	e := NewEvent[T](s, name)
	e.record = record
	record.Event = name
	hooks := private.Of(s.world)
	hooks.Reset = append(hooks.Reset, func() { e.queues.step = e.queues.step[:0] })
	return e
}

// collect moves what the observer has recorded to the queue.
func (e *Event[T]) collect() {
	if e.record != nil {
		e.queues.step = append(e.queues.step, e.record.Events...)
		e.record.Events = e.record.Events[:0]
	}
}

func (e *Event[T]) mustNotBeObserved(handle string) {
	if e.record != nil {
		panic(fmt.Sprintf("systems: the event %q comes from an observer, and so can have no %s; use Listen",
			e.name, handle))
	}
}

// Listen calls handle with each flush's events, if there are any. The slice is valid
// only during the call. The handler may use whatever was made from access, which may
// be nil, and its commands are applied as it returns.
//
// Handlers may listen too; a new listener to their own event starts at the next flush.
// Snapshots do not record who listens.
func (e *Event[T]) Listen(name string, access *soa.Access, handle func(ctx Context, events []T) error) *Listener {
	e.schedule.planned = false
	return e.addListener(name, access, func(ctx Context) error { return handle(ctx, e.delivering) })
}

// Publish queues an event from outside the schedule, for the end of the frame. Its
// listeners may then not change the simulation: that takes [Orders].
func (e *Event[T]) Publish(event T) {
	if e.schedule.running {
		e.failUndeclared()
	}
	e.queues.frame = append(e.queues.frame, event)
}

// failUndeclared keeps the formatting of its message out of Publish.
func (e *Event[T]) failUndeclared() {
	panic(fmt.Sprintf("systems: the event %q was published directly while systems run; "+
		"declare it with Event.Publisher", e.name))
}

// beginFlush implements eventType.
func (e *Event[T]) beginFlush() int {
	s := e.schedule
	switch {
	case s.phase == Frame:
		e.queues.forgetSinceFrame()
	case e.readInFrames && !s.rerun: // the frames have seen the step's first run
		e.queues.keepForFrame()
	default:
		e.collect()
	}
	queue := e.queues.of(s.phase)
	n := len(*queue)
	if n == 0 {
		return 0
	}
	// The margin keeps a steady load from allocating at each new peak.
	spare := e.delivering[:0]
	if cap(spare) < n+n/2 {
		spare = make([]T, 0, 3*n)
	}
	e.delivering = *queue
	*queue = spare
	return n
}

// requestShrink is called by World.Shrink. If that comes from an exclusive system or listener, the events may be in
// use, so the phase's flush shrinks them as it ends.
func (e *Event[T]) requestShrink() {
	if e.schedule.running {
		e.shrinkDue = true
		return
	}
	e.shrink()
}

// shrink implements eventType.
func (e *Event[T]) shrink() {
	e.shrinkDue = false
	e.queues.step = append([]T(nil), e.queues.step...)
	e.queues.frame = append([]T(nil), e.queues.frame...)
	e.queues.sinceFrame = append([]T(nil), e.queues.sinceFrame...)
	e.delivering = nil
	e.schedule.hashBuffer = nil // it has held the pending events
	for _, shrinkHandle := range e.shrinkHandles {
		shrinkHandle()
	}
}

// shape implements eventType.
func (e *Event[T]) shape() (layout string, size int) { return e.codec.Shape(), max(1, e.codec.Size()) }

// appendPending implements eventType.
func (e *Event[T]) appendPending(b []byte) []byte {
	b = e.appendEncoded(b, e.queues.step)
	if e.record != nil {
		b = e.appendEncoded(b, e.record.Events)
	}
	return b
}

func (e *Event[T]) appendEncoded(b []byte, events []T) []byte {
	for i := range events {
		b = e.codec.Append(b, e.saved(&events[i]))
		if e.codec.Size() == 0 {
			b = append(b, 0) // so that the bytes still tell how many
		}
	}
	return b
}

// saved returns an event without what is no part of the state, such as the removed value of a presentation component,
// which depends on the frames. The result is valid until the next call.
func (e *Event[T]) saved(event *T) *T {
	if e.record == nil || e.record.Saved == nil {
		return event
	}
	e.stripped = e.record.Saved(*event)
	return &e.stripped
}

// setPending implements eventType.
func (e *Event[T]) setPending(b []byte) {
	_, size := e.shape()
	if e.record != nil {
		e.record.Events = e.record.Events[:0]
	}
	e.queues.step = e.queues.step[:0]
	for encoded := range slices.Chunk(b, size) {
		e.queues.step = append(e.queues.step, e.codec.Decode(encoded))
	}
}
