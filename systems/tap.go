package systems

import "github.com/skein/skein/soa"

// Tap reaches an [Event] without its Go type, one event at a time, as a script must.
type Tap struct {
	// Fields are those of the event at hand.
	Fields soa.Field

	event untypedEvent // holds the event at hand
}

// An untypedEvent is an eventBuffer of any Go type. Its methods are those of Tap.
type untypedEvent interface {
	publisher(access *soa.Access) (publish func())
	listen(name string, access *soa.Access, handle func(ctx Context, i int) error) *Listener
}

// Tap returns a new tap on the queued event with a name, or false if there is none.
func (s *Schedule) Tap(name string) (*Tap, bool) {
	// A Signal lacks this method.
	if event, ok := s.eventNamed(name).(interface{ newTap() *Tap }); ok {
		return event.newTap(), true
	}
	return nil, false
}

func (e *Event[T]) newTap() *Tap {
	buffer := &eventBuffer[T]{event: e}
	return &Tap{Fields: soa.Detached(e.name, &buffer.value), event: buffer}
}

// Publisher is like [Event.Publisher]. The result publishes the event at hand, and zeroes it.
func (t *Tap) Publisher(access *soa.Access) (publish func()) { return t.event.publisher(access) }

// Listen is like [Event.Listen], but calls handle with each event of a flush at hand in turn.
// In one from [soa.RemovedValues], whatever is no part of the state is zero.
func (t *Tap) Listen(name string, access *soa.Access, handle func(ctx Context, i int) error) *Listener {
	return t.event.listen(name, access, handle)
}

// An eventBuffer is the side of a Tap that knows the Go type.
type eventBuffer[T any] struct {
	event *Event[T] // what it publishes to and listens to
	value T         // the event at hand, which Tap.Fields reads and sets
}

func (b *eventBuffer[T]) publisher(access *soa.Access) (publish func()) {
	p := b.event.Publisher(access)
	return func() {
		p.Publish(b.value)
		var zero T
		b.value = zero
	}
}

func (b *eventBuffer[T]) listen(name string, access *soa.Access, handle func(ctx Context, i int) error) *Listener {
	return b.event.Listen(name, access, func(ctx Context, events []T) error {
		for i := range events {
			b.value = *b.event.saved(&events[i])
			if err := handle(ctx, i); err != nil {
				return err
			}
		}
		return nil
	})
}
