package systems

import (
	"fmt"
	"runtime/debug"

	"github.com/skein/skein/jobs"
)

// Error says which system or listener failed, and when.
type Error struct {
	System string
	Phase  Phase
	Step   uint64 // the number of the step under way, or else of the next, from 0
	Err    error  // what it returned, or what it panicked with
	Stack  []byte // where it panicked, if it did
}

// Error gives the system, the step and the cause, but not the stack.
func (e *Error) Error() string {
	verb := "failed"
	if e.Stack != nil {
		verb = "panicked"
	}
	when := fmt.Sprintf("in step %d", e.Step)
	if e.Phase != Fixed {
		when = fmt.Sprintf("in the %v phase, before step %d", e.Phase, e.Step)
	}
	return fmt.Sprintf("system %q %s %s: %v", e.System, verb, when, e.Err)
}

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// describePanic turns what recover returned into an error, while the stack is still there to
// read. For a panic in one of the system's jobs, it gives the value and the stack of that job.
func describePanic(value any) (stack []byte, err error) {
	stack = debug.Stack()
	if inJob, ok := value.(*jobs.Panic); ok {
		value = inJob.Value
		stack = inJob.Stack
	}
	if err, ok := value.(error); ok {
		return stack, err
	}
	return stack, fmt.Errorf("%v", value)
}
