package systems

import (
	"fmt"
	"reflect"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
)

// A task is what systems and listeners share: a function that runs under an access.
type task struct {
	schedule *Schedule               // what it is registered with
	name     string                  // is for errors, the profiler, and Before and After
	access   *soa.Access             // all that it may touch; never nil
	events   *eventUse               // what that access publishes and reads
	run      func(ctx Context) error // the user's function
	zone     *profiler.Zone          // times it, or is nil
	parts    *parts                  // the zones inside that
	builtIn  bool                    // its function is the engine's
	failure  *Error                  // of its latest run, until takeFailure
}

// newTask takes a nil access as one that declares nothing.
func (s *Schedule) newTask(name string, access *soa.Access, run func(ctx Context) error) task {
	if access == nil {
		access = s.world.NewAccess()
	}
	return task{
		schedule: s,
		name:     name,
		access:   access,
		events:   s.eventUseOf(access),
		run:      run,
		parts:    &parts{zones: map[profiler.ZoneInfo]*profiler.Zone{}},
		builtIn:  isEngines(reflect.ValueOf(run)),
	}
}

// An eventUse is the publishers and inboxes of one access. They belong to the access and not
// to a task, since they may be declared before or after it, and several tasks may share them.
type eventUse struct {
	publishes []eventType            // what it has a Publisher for
	reads     []eventType            // what it has an Inbox for
	fills     []func(w *jobs.Worker) // fill each inbox
	beforeRun []func()               // give each publisher its queue
	afterRun  []func(w *jobs.Worker) // merge each publisher's outboxes, even after a panic
}

// eventUseOf returns the one eventUse of an access.
func (s *Schedule) eventUseOf(access *soa.Access) *eventUse {
	if s.eventUses[access] == nil {
		s.eventUses[access] = new(eventUse)
	}
	return s.eventUses[access]
}

// execute runs the task if all the conditions hold. An error or a panic becomes its failure.
func (t *task) execute(w *jobs.Worker, conditions []func(ctx Context) bool) {
	ctx := Context{task: t, worker: w}
	defer t.failIfPanicking()
	t.access.Run(func() {
		for _, holds := range conditions {
			t.events.fill(w) // it may ask whether there are any
			if !holds(ctx) {
				return
			}
		}
		if t.zone != nil {
			t.zone.Begin(w.Index())
			defer t.zone.End(w.Index())
			// The zone also gets the time that other workers spend on the task's jobs.
			outer := w.Observe(t.zone)
			defer w.Observe(outer)
		}
		defer t.events.finish(w)
		t.events.begin(w)
		if err := t.run(ctx); err != nil {
			t.fail(err, nil)
		}
	})
	if t.schedule.trace != nil {
		t.schedule.traceComponents(t.name, t.access.Writes())
	}
}

// failIfPanicking turns a panic into the task's failure. It must be deferred.
func (t *task) failIfPanicking() {
	if value := recover(); value != nil {
		stack, err := describePanic(value)
		t.fail(err, stack)
	}
}

func (u *eventUse) fill(w *jobs.Worker) {
	for _, fill := range u.fills {
		fill(w)
	}
}

func (u *eventUse) begin(w *jobs.Worker) {
	for _, hook := range u.beforeRun {
		hook()
	}
	u.fill(w)
}

func (u *eventUse) finish(w *jobs.Worker) {
	for _, hook := range u.afterRun {
		hook(w)
	}
}

// fail sets the task's failure. The stack is nil unless it panicked.
func (t *task) fail(err error, stack []byte) {
	t.failure = &Error{System: t.name, Phase: t.schedule.phase, Step: t.schedule.step, Err: err, Stack: stack}
}

// takeFailure returns and clears the failure of the latest run.
func (t *task) takeFailure() error {
	if t.failure == nil {
		return nil
	}
	err := t.failure
	t.failure = nil
	return err
}

// commit moves the rows that the task's [soa.DeferredSorter]s have requested, and applies its commands. A panic, as
// at one of the world's limits, becomes its failure.
func (t *task) commit(w *jobs.Worker) {
	// Asking for the commands would declare them.
	if !t.access.Structural() {
		return
	}
	defer t.failIfPanicking()
	t.access.Commands().SortRows(w)
	t.access.Commands().ApplyOn(w)
}

func (t *task) discardCommands() {
	if t.access.Structural() {
		t.access.Commands().Discard()
	}
}

// mustOnlyPresent panics if the task could change the simulation. The message gives
// because as the reason why it may not.
func (t *task) mustOnlyPresent(because string) {
	if t.access.Structural() {
		panic(fmt.Sprintf("systems: %q %s, so it may not be exclusive or have commands; do that in a fixed system",
			t.name, because))
	}
	for _, c := range t.access.Writes() {
		if !c.Is(soa.Presentation) {
			panic(fmt.Sprintf("systems: %q %s, so it may not write the component %q; "+
				"do that in a fixed system, or register the component with soa.Presentation",
				t.name, because, c.Name()))
		}
	}
}
