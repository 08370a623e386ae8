package systems

import (
	"fmt"
	"slices"

	"github.com/skein/skein/soa"
)

// checkInboxes refuses an inbox that would always be empty, because its event is published only where it cannot see.
// It also tells each event whether frames read it.
func (s *Schedule) checkInboxes() error {
	for _, event := range s.events {
		event.base().readInFrames = false
	}
	tasks := s.placeTasks()
	for _, reader := range tasks {
		for _, event := range reader.events.reads {
			if reader.phase == Frame {
				event.base().readInFrames = true
			}
			if publisher, found := unseenPublisher(tasks, reader.access, event); found {
				return reader.blindError(event, publisher)
			}
		}
	}
	return nil
}

// A placedTask is a task, with when it runs.
type placedTask struct {
	*task
	phase Phase // or inListener
	place int   // in the order of that phase
}

const inListener = phaseCount

// placeTasks lists the systems and the listeners. An access that neither has may yet get a listener, and counts as one.
func (s *Schedule) placeTasks() (tasks []placedTask) {
	for _, p := range s.plans {
		for i, sys := range p.order {
			tasks = append(tasks, placedTask{task: &sys.task, phase: p.phase, place: i})
		}
	}
	for _, event := range s.events {
		for _, l := range event.base().listeners {
			tasks = append(tasks, placedTask{task: &l.task, phase: inListener})
		}
	}
	for access, use := range s.eventUses {
		if !slices.ContainsFunc(tasks, func(t placedTask) bool { return t.access == access }) {
			idle := &task{access: access, events: &eventUse{publishes: use.publishes}}
			tasks = append(tasks, placedTask{task: idle, phase: inListener})
		}
	}
	return tasks
}

// unseenPublisher returns a publisher of an event, if no task of an access can see what any of them publishes.
func unseenPublisher(tasks []placedTask, access *soa.Access, event eventType) (unseen placedTask, found bool) {
	for _, publisher := range tasks {
		if !slices.Contains(publisher.events.publishes, event) {
			continue
		}
		if slices.ContainsFunc(tasks, func(t placedTask) bool { return t.access == access && t.sees(publisher) }) {
			return unseen, false
		}
		if !found && publisher.access != access {
			unseen, found = publisher, true
		}
	}
	return unseen, found
}

// sees reports whether the task's inbox can hold what another publishes.
func (t placedTask) sees(publisher placedTask) bool {
	switch publisher.phase {
	case inListener:
		return true // its events wait in the queue until the next flush
	case t.phase:
		return publisher.place < t.place
	}
	return t.phase == Frame
}

func (t placedTask) blindError(event eventType, publisher placedTask) error {
	name := event.base().name
	switch t.phase {
	case inListener:
		return fmt.Errorf("listener %q has an inbox for the event %q, which the flush has emptied by then; "+
			"listen to that event", t.name, name)
	case publisher.phase:
		return fmt.Errorf("system %q reads the event %q before %q publishes it, and so would never see one; "+
			"order it with After", t.name, name, publisher.name)
	default:
	}
	remedy := "put them in one phase, or use Listen"
	if publisher.phase == Frame {
		remedy = "a frame reaches the simulation through Orders"
	}
	return fmt.Errorf("system %q reads the event %q in the %v phase, but %q publishes it in the %v phase, "+
		"and so it would never see one; %s", t.name, name, t.phase, publisher.name, publisher.phase, remedy)
}
