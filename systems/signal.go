package systems

import (
	"fmt"
	"unsafe"
)

// maxEchoes is how many signals handlers may emit in answer to one.
const maxEchoes = 1000

// Signal is a type of immediate event: its listeners have run by the time that
// [Signal.Emit] returns. It is for the goroutine that drives the frames, outside the
// phases, and so for things such as a window's new size. T can be any type.
type Signal[T any] struct {
	audience
	current       T
	depth, echoes int
}

// NewSignal adds a type of immediate event.
func NewSignal[T any](s *Schedule, name string) *Signal[T] {
	g := &Signal[T]{audience: audience{immediate: true}}
	g.register(s, g, name, int(unsafe.Sizeof(g.current)))
	return g
}

// Listen calls handle with each signal from the next one on. The handler must not
// change the simulation, since no replay would repeat that.
func (g *Signal[T]) Listen(name string, handle func(signal T) error) *Listener {
	return g.add(name, nil, func(Context) error { return handle(g.current) })
}

// Emit calls the listeners in turn, until one returns an error. Handlers may emit too,
// up to 1,000 times in answer to one signal; past that Emit returns an error.
func (g *Signal[T]) Emit(signal T) error {
	if g.schedule.running {
		g.schedule.mustBeIdle("emitting the signal " + g.name)
	}
	if g.depth == 0 {
		g.echoes = 0
	} else if g.echoes++; g.echoes > maxEchoes {
		return fmt.Errorf("the handlers of the signal %q emit it without end", g.name)
	}
	g.depth++
	g.zone.Begin(0)
	g.zone.Count(0, 1)
	defer func() {
		g.zone.End(0)
		g.depth--
	}()
	for _, l := range g.listeners {
		if g.current = signal; l.stopped {
			continue
		}
		l.zone.Begin(0)
		err := l.run(Context{})
		if l.zone.End(0); err != nil {
			return err
		}
	}
	return nil
}

func (*Signal[T]) collect() int                  { return 0 }
func (*Signal[T]) shape() (string, int)          { return "", 1 }
func (*Signal[T]) appendPending(b []byte) []byte { return b }
func (*Signal[T]) setPending([]byte)             {}
