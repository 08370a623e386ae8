package systems

import (
	"slices"

	"github.com/skein/skein/soa"
)

// Description says what runs when, and why.
type Description struct {
	Systems []SystemInfo // phase by phase, each in the order that decides conflicts
	Events  []EventInfo
}

// SystemInfo describes one system.
type SystemInfo struct {
	Name        string
	Phase       Phase
	Waits       []Wait // leaving out those that others imply
	Disabled    bool
	Conditional bool
}

// Wait is one system that another waits for.
type Wait struct {
	For    string
	Reason string // for people, such as "both use position"
}

// EventInfo describes one type of event.
type EventInfo struct {
	Name                           string
	Immediate                      bool
	Publishers, Readers, Listeners []string
}

// Describe returns the plan of every phase, or the reason why there is none.
func (s *Schedule) Describe() (Description, error) {
	var d Description
	if err := s.prepare(); err != nil {
		return d, err
	}
	var tasks []*task
	for _, phase := range []Phase{Start, Fixed, Frame, Edit, Stop} {
		p := s.plans[phase]
		for _, sys := range p.order {
			d.Systems = append(d.Systems, SystemInfo{sys.name, phase, slices.Clone(p.waits[sys]), !sys.Enabled(), len(sys.conditions) > 0})
			tasks = append(tasks, &sys.task)
		}
	}
	for _, c := range s.channels {
		for _, l := range c.roster().listeners {
			tasks = append(tasks, &l.task)
		}
	}
	for _, c := range s.channels {
		d.Events = append(d.Events, describeChannel(c, tasks))
	}
	return d, nil
}

func describeChannel(c channel, tasks []*task) EventInfo {
	info := EventInfo{Name: c.roster().name, Immediate: c.roster().immediate}
	for _, t := range tasks {
		if slices.Contains(t.links.publishes, c) {
			info.Publishers = append(info.Publishers, t.name)
		}
		if slices.Contains(t.links.reads, c) {
			info.Readers = append(info.Readers, t.name)
		}
	}
	for _, l := range c.roster().listeners {
		info.Listeners = append(info.Listeners, l.name)
	}
	return info
}

// Digest is the hash of one component just after a system that may have changed it.
type Digest struct {
	Step      uint64 `json:"step"`
	System    string `json:"system"`
	Component string `json:"component"`
	Hash      uint64 `json:"hash,string"`
}

// Trace makes the schedule call report for all that each system, listener and batch of
// commands may have changed, which is how to find where two runs part. It is slow.
// Systems that run side by side call it at once. Nil turns it off.
func (s *Schedule) Trace(report func(Digest)) { s.trace = report }

func (s *Schedule) digest(system string, components []soa.Schema) {
	for _, c := range components {
		if !c.Is(soa.Presentation) {
			s.trace(Digest{s.step, system, c.Name(), c.Hash()})
		}
	}
}
