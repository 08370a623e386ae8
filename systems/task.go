package systems

import (
	"fmt"
	"runtime/debug"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
)

// Error says which system or listener failed, and when.
type Error struct {
	System string
	Phase  Phase
	Step   uint64 // the number of the step under way, or else of the next, from 0
	Err    error  // what it returned, or what it panicked with
	Stack  []byte // where it panicked, if it did
}

func (e *Error) Error() string {
	verb, when := "failed", fmt.Sprintf("in step %d", e.Step)
	if e.Stack != nil {
		verb = "panicked"
	}
	if e.Phase != Fixed {
		when = fmt.Sprintf("in the %v phase, before step %d", e.Phase, e.Step)
	}
	return fmt.Sprintf("system %q %s %s: %v", e.System, verb, when, e.Err)
}

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// A task is what systems and listeners share: a function that runs under an access.
type task struct {
	schedule *Schedule
	name     string
	access   *soa.Access
	links    *links
	run      func(ctx Context) error
	zone     *profiler.Zone
	failure  error
}

func (t *task) init(s *Schedule, name string, access *soa.Access, run func(ctx Context) error) {
	if access == nil {
		access = s.world.NewAccess()
	}
	*t = task{schedule: s, name: name, access: access, links: s.linksOf(access), run: run}
}

// execute runs the task if all the conditions hold, and sets its failure.
func (t *task) execute(w *jobs.Worker, conditions []func(ctx Context) bool) {
	ctx := Context{t, w}
	defer func() {
		if value := recover(); value != nil {
			t.fail(describePanic(value))
		}
	}()
	t.access.Run(func() {
		for _, holds := range conditions {
			if !holds(ctx) {
				return
			}
		}
		if t.zone != nil {
			t.zone.Begin(w.Index())
			defer t.zone.End(w.Index())
			defer w.Observe(w.Observe(t.zone))
		}
		defer runAll(t.links.after)
		runAll(t.links.before)
		if err := t.run(ctx); err != nil {
			t.fail(nil, err)
		}
	})
	if t.schedule.trace != nil {
		t.schedule.digest(t.name, t.access.Writes())
	}
}

func runAll(hooks []func()) {
	for _, hook := range hooks {
		hook()
	}
}

func (t *task) fail(stack []byte, err error) {
	t.failure = &Error{t.name, t.schedule.phase, t.schedule.step, err, stack}
}

func describePanic(value any) (stack []byte, err error) {
	stack = debug.Stack()
	if inJob, ok := value.(*jobs.Panic); ok {
		value, stack = inJob.Value, inJob.Stack
	}
	if err, ok := value.(error); ok {
		return stack, err
	}
	return stack, fmt.Errorf("%v", value)
}

// takeFailure returns and clears the failure of the latest run.
func (t *task) takeFailure() error {
	err := t.failure
	t.failure = nil
	return err
}

func (t *task) applyCommands() {
	if t.access.Structural() {
		t.access.Commands().Apply()
	}
}

func (t *task) discardCommands() {
	if t.access.Structural() {
		t.access.Commands().Discard()
	}
}

// mustOnlyPresent panics if the task could change the simulation.
func (t *task) mustOnlyPresent(because string) {
	if t.access.Structural() {
		panic(fmt.Sprintf("systems: %q %s, so it may not be exclusive or have commands; do that in a fixed system", t.name, because))
	}
	for _, c := range t.access.Writes() {
		if !c.Is(soa.Presentation) {
			panic(fmt.Sprintf("systems: %q %s, so it may not write the component %q; do that in a fixed system, or register the component with soa.Presentation", t.name, because, c.Name()))
		}
	}
}
