package systems

import "github.com/skein/skein/soa"

// Tap reaches an [Event] without its Go type, one event at a time, as a script must.
type Tap struct {
	// Fields are those of the event at hand.
	Fields soa.Field

	publisher func(access *soa.Access) func()
	listen    func(name string, access *soa.Access, handle func(ctx Context, i int) error) *Listener
}

// Tap returns a new tap on the queued event with a name, or false if there is none.
func (s *Schedule) Tap(name string) (*Tap, bool) {
	if event, ok := s.channel(name).(interface{ tap() *Tap }); ok {
		return event.tap(), true
	}
	return nil, false
}

func (e *Event[T]) tap() *Tap {
	var held, zero T
	return &Tap{
		Fields: soa.Detached(e.name, &held),
		publisher: func(access *soa.Access) func() {
			p := e.Publisher(access)
			return func() {
				p.Publish(held)
				held = zero
			}
		},
		listen: func(name string, access *soa.Access, handle func(ctx Context, i int) error) *Listener {
			return e.Listen(name, access, func(ctx Context, events []T) (err error) {
				for i := 0; i < len(events) && err == nil; i++ {
					held = events[i]
					err = handle(ctx, i)
				}
				return err
			})
		},
	}
}

// Publisher is like [Event.Publisher]. The result publishes the event at hand, and zeroes it.
func (t *Tap) Publisher(access *soa.Access) (publish func()) { return t.publisher(access) }

// Listen is like [Event.Listen], but calls handle with each event of a flush at hand in turn.
func (t *Tap) Listen(name string, access *soa.Access, handle func(ctx Context, i int) error) *Listener {
	return t.listen(name, access, handle)
}
