package jobs

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
)

// Panic is the value that a waiter panics with when one of its jobs did.
type Panic struct {
	Job   string // the task's name, or that of the job's function
	Value any    // what the job passed to panic
	Stack []byte // the stack of the job's goroutine at that moment
}

// Error gives the job, the value and the stack.
func (p *Panic) Error() string {
	return fmt.Sprintf("job %s panicked: %v\n\n%s", p.Job, p.Value, p.Stack)
}

// Unwrap returns the value if it is an error, and otherwise nil.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

var errGoexit = errors.New("runtime.Goexit was called")

// capture describes what recover returned, while the stack is still there to
// read. A Panic from a nested job passes through, to name the first cause.
func capture(job string, value any) *Panic {
	switch value := value.(type) {
	case *Panic:
		return value
	case nil: // a job that neither returned nor panicked
		return &Panic{Job: job, Value: errGoexit, Stack: debug.Stack()}
	default:
		return &Panic{Job: job, Value: value, Stack: debug.Stack()}
	}
}

// raise panics with p, unless p is nil.
func (p *Panic) raise() {
	if p != nil {
		panic(p)
	}
}

// or returns p, or other if p is nil. It keeps the first of several failures.
func (p *Panic) or(other *Panic) *Panic {
	if p != nil {
		return p
	}
	return other
}

// funcName returns the name that a stack trace gives a function.
func funcName[F any](fn F) string {
	return runtime.FuncForPC(reflect.ValueOf(fn).Pointer()).Name()
}
