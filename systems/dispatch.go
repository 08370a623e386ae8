package systems

import (
	"fmt"
	"slices"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
)

// An eventType is an [Event] or a [Signal] of any Go type.
type eventType interface {
	// base returns the part that does not depend on the Go type.
	base() *dispatcher

	// beginFlush sets aside the queue of the phase under way for the listeners, and
	// returns how many events it held.
	beginFlush() int

	// shape describes the portable form of one event. The size is at least one byte.
	shape() (layout string, size int)

	// appendPending appends the events that wait for the next step, in their portable form.
	// It changes nothing, since hashing and saving must have no effect.
	appendPending(b []byte) []byte

	// setPending replaces those events with some from appendPending.
	setPending(b []byte)

	// shrink gives back all memory but that of the events that wait. No system or listener may be running.
	shrink()
}

// addEventType registers an event or a signal. The size of one, in bytes, is for the profiler.
func (s *Schedule) addEventType(event eventType, name string, size int) {
	s.mustBeIdle("adding the event " + name)
	if name == "" || s.eventNamed(name) != nil {
		panic(fmt.Sprintf("systems: the event name %q is empty or taken; choose another", name))
	}
	d := event.base()
	d.schedule = s
	d.name = name
	d.zone = s.config.Profiler.NewZone(profiler.ZoneInfo{Name: name, Kind: profiler.Event, ItemSize: size})
	s.events = append(s.events, event)
}

// eventNamed returns the event or signal with a name, or nil.
func (s *Schedule) eventNamed(name string) eventType {
	for _, event := range s.events {
		if event.base().name == name {
			return event
		}
	}
	return nil
}

// flush delivers the queued events, at the end of a phase. Taking them all first makes
// whatever listeners publish wait for the next flush.
func (s *Schedule) flush(w *jobs.Worker) error {
	s.epoch++
	for _, event := range s.events {
		event.base().due = event.beginFlush()
	}
	for _, event := range s.events {
		d := event.base()
		if d.due == 0 {
			continue
		}
		if err := d.deliver(w); err != nil {
			return err
		}
	}
	for _, event := range s.events {
		if event.base().shrinkDue {
			event.shrink()
		}
	}
	return nil
}

// A dispatcher keeps and calls the listeners of one event or signal.
type dispatcher struct {
	schedule  *Schedule      // what it is registered with
	name      string         // the event's
	immediate bool           // it belongs to a Signal
	zone      *profiler.Zone // times each delivery
	due       int            // how many events the flush under way has for the listeners

	readInFrames bool // a frame system has an Inbox for it
	shrinkDue    bool // the world has been shrunk during a phase, and the event not yet

	// listeners is in the order of registration. It is replaced and never modified, so
	// that a delivery can go on while handlers add and stop listeners.
	listeners []*Listener
}

// base implements eventType.
func (d *dispatcher) base() *dispatcher { return d }

// deliver runs one listener after another, until one fails.
func (d *dispatcher) deliver(w *jobs.Worker) error {
	d.zone.Begin(w.Index())
	defer d.zone.End(w.Index())
	d.zone.Count(w.Index(), d.due)
	if d.schedule.phase == Frame {
		d.listenersMustOnlyPresent()
	}
	for _, l := range d.listeners {
		if l.stopped {
			continue
		}
		l.zone.Count(w.Index(), d.due)
		l.execute(w, nil)
		if l.failure == nil {
			l.commit(w)
		}
		if l.failure != nil {
			l.discardCommands()
			return l.takeFailure()
		}
	}
	return nil
}

// listenersMustOnlyPresent panics if a listener could change the simulation. It is for
// events that come with the frames, which no replay repeats.
func (d *dispatcher) listenersMustOnlyPresent() {
	for _, l := range d.listeners {
		if !l.onlyPresents {
			l.mustOnlyPresent(fmt.Sprintf("listens to %q, which is published outside fixed steps", d.name))
			l.onlyPresents = true
		}
	}
}

// Listener is a subscription to an [Event] or a [Signal].
type Listener struct {
	task
	dispatcher   *dispatcher // that of its event
	stopped      bool        // a delivery that is under way must skip it
	onlyPresents bool        // it has been found not to change the simulation
}

func (d *dispatcher) addListener(name string, access *soa.Access, run func(ctx Context) error) *Listener {
	l := &Listener{task: d.schedule.newTask(name, access, run), dispatcher: d}
	l.zone = d.schedule.config.Profiler.NewZone(profiler.ZoneInfo{Name: name, Kind: profiler.Listener, Group: d.name})
	d.listeners = append(slices.Clip(d.listeners), l)
	return l
}

// Stop ends the subscription at once. Handlers may call it.
func (l *Listener) Stop() {
	l.stopped = true
	listeners := slices.Clone(l.dispatcher.listeners)
	l.dispatcher.listeners = slices.DeleteFunc(listeners, func(other *Listener) bool { return other == l })
}
