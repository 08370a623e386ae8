package systems

import (
	"fmt"
	"slices"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
)

// A channel is an [Event] or a [Signal] of any type.
type channel interface {
	roster() *audience
	checkListeners()

	// collect takes what is queued for this flush, and returns how much that is.
	collect() int

	// The events that wait for the next step, in their portable form.
	shape() (layout string, size int)
	appendPending(b []byte) []byte
	setPending(b []byte)
}

// audience is the listeners of one channel.
type audience struct {
	schedule  *Schedule
	name      string
	immediate bool
	zone      *profiler.Zone
	listeners []*Listener // replaced and never modified, so that a delivery can go on
	due       int         // events collected for this flush
}

func (a *audience) roster() *audience { return a }

func (a *audience) register(s *Schedule, c channel, name string, size int) {
	s.mustBeIdle("adding the event " + name)
	if name == "" || s.channel(name) != nil {
		panic(fmt.Sprintf("systems: the event name %q is empty or taken; choose another", name))
	}
	a.schedule, a.name = s, name
	a.zone = s.config.Profiler.NewZone(profiler.ZoneInfo{Name: name, Kind: profiler.Event, ItemSize: size})
	s.channels = append(s.channels, c)
}

func (s *Schedule) channel(name string) channel {
	if i := slices.IndexFunc(s.channels, func(c channel) bool { return c.roster().name == name }); i >= 0 {
		return s.channels[i]
	}
	return nil
}

// Listener is a subscription to an [Event] or a [Signal].
type Listener struct {
	task
	audience *audience
	stopped  bool
	presents bool // it has been found not to change the simulation
}

func (a *audience) add(name string, access *soa.Access, run func(ctx Context) error) *Listener {
	l := &Listener{audience: a}
	l.init(a.schedule, name, access, run)
	l.zone = a.schedule.config.Profiler.NewZone(profiler.ZoneInfo{Name: name, Kind: profiler.Listener, Group: a.name})
	a.listeners = append(slices.Clip(a.listeners), l)
	return l
}

// Stop ends the subscription at once. Handlers may call it.
func (l *Listener) Stop() {
	l.stopped = true
	l.audience.listeners = slices.DeleteFunc(slices.Clone(l.audience.listeners), func(other *Listener) bool { return other == l })
}

func (a *audience) checkListeners() {
	for _, l := range a.listeners {
		if !l.presents {
			l.mustOnlyPresent(fmt.Sprintf("listens to %q, which is published outside fixed steps", a.name))
			l.presents = true
		}
	}
}

// flush delivers the queued events. Taking them all first makes whatever listeners
// publish wait for the next flush.
func (s *Schedule) flush(w *jobs.Worker) error {
	for _, c := range s.channels {
		c.roster().due = c.collect()
	}
	for _, c := range s.channels {
		if a := c.roster(); a.due > 0 {
			if err := a.deliver(w); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *audience) deliver(w *jobs.Worker) error {
	a.zone.Begin(w.Index())
	defer a.zone.End(w.Index())
	a.zone.Count(w.Index(), a.due)
	if a.schedule.phase == Frame {
		a.checkListeners()
	}
	for _, l := range a.listeners {
		if l.stopped {
			continue
		}
		l.zone.Count(w.Index(), a.due)
		if l.execute(w, nil); l.failure != nil {
			l.discardCommands()
			return l.takeFailure()
		}
		l.applyCommands()
	}
	return nil
}
