package systems

import (
	"fmt"
	"reflect"
)

// maxNestedEmits is how many signals handlers may emit in answer to one.
const maxNestedEmits = 1000

// Signal is a type of immediate event: its listeners have run by the time that
// [Signal.Emit] returns. It is for the goroutine that drives the frames, outside the
// phases, and so for things such as a window's new size. T can be any type.
type Signal[T any] struct {
	dispatcher
	current     T   // the argument for the handler that is about to run
	depth       int // how many calls of Emit are under way
	nestedEmits int // how many the outermost of them has led to
}

// NewSignal adds a type of immediate event.
func NewSignal[T any](s *Schedule, name string) *Signal[T] {
	g := &Signal[T]{dispatcher: dispatcher{immediate: true}}
	s.addEventType(g, name, int(reflect.TypeFor[T]().Size()))
	return g
}

// Listen calls handle with each signal from the next one on. The handler must not
// change the simulation, since no replay would repeat that.
func (g *Signal[T]) Listen(name string, handle func(signal T) error) *Listener {
	return g.addListener(name, nil, func(Context) error { return handle(g.current) })
}

// Emit calls the listeners in turn, until one returns an error. Handlers may emit too,
// up to 1,000 times in answer to one signal; past that Emit returns an error.
func (g *Signal[T]) Emit(signal T) error {
	// Testing first saves building the message.
	if g.schedule.running {
		g.schedule.mustBeIdle("emitting the signal " + g.name)
	}
	if g.depth == 0 {
		g.nestedEmits = 0
	} else {
		g.nestedEmits++
	}
	if g.nestedEmits > maxNestedEmits {
		return fmt.Errorf("the handlers of the signal %q emit it without end", g.name)
	}

	const lane = 0 // that of the goroutine that drives the frames
	g.depth++
	g.zone.Begin(lane)
	g.zone.Count(lane, 1)
	defer func() {
		g.zone.End(lane)
		g.depth--
	}()
	for _, l := range g.listeners {
		if l.stopped {
			continue
		}
		g.current = signal // an earlier handler may have emitted another
		l.zone.Begin(lane)
		err := l.run(Context{})
		l.zone.End(lane)
		if err != nil {
			return err
		}
	}
	return nil
}

// A signal has no queue, so the rest of eventType has nothing to do.

func (*Signal[T]) beginFlush() int                  { return 0 }
func (*Signal[T]) shape() (layout string, size int) { return "", 1 }
func (*Signal[T]) appendPending(b []byte) []byte    { return b }
func (*Signal[T]) setPending([]byte)                {}
func (*Signal[T]) shrink()                          {}
