package systems

import "slices"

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
			d.Systems = append(d.Systems, SystemInfo{
				Name:        sys.name,
				Phase:       phase,
				Waits:       slices.Clone(p.waits[sys]),
				Disabled:    !sys.Enabled(),
				Conditional: len(sys.conditions) > 0,
			})
			tasks = append(tasks, &sys.task)
		}
	}
	for _, event := range s.events {
		for _, l := range event.base().listeners {
			tasks = append(tasks, &l.task)
		}
	}
	for _, event := range s.events {
		d.Events = append(d.Events, describeEvent(event, tasks))
	}
	return d, nil
}

// describeEvent looks among the tasks for those that publish or read the event.
func describeEvent(event eventType, tasks []*task) EventInfo {
	info := EventInfo{Name: event.base().name, Immediate: event.base().immediate}
	for _, t := range tasks {
		if slices.Contains(t.events.publishes, event) {
			info.Publishers = append(info.Publishers, t.name)
		}
		if slices.Contains(t.events.reads, event) {
			info.Readers = append(info.Readers, t.name)
		}
	}
	for _, l := range event.base().listeners {
		info.Listeners = append(info.Listeners, l.name)
	}
	return info
}
