package gltf

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

// How many numbers a file may decode to.
const (
	baseBudget    = 4 << 20
	budgetPerByte = 16
)

// faults is what has gone wrong so far.
type faults struct {
	where     string // what messages begin with, such as "nodes[3]: "
	err       error  // the first
	errFormat string // tells its kind

	warnings []*warning
	kinds    map[string]*warning

	budget       int // how many numbers the file may decode to
	spent        int
	spentOnExtra int // within attempts, which must not starve the meshes
}

// A warning stands for all of its kind, so that a file with a thousand materials gets no more than a file with one.
type warning struct {
	first string
	more  int
}

func (w *warning) String() string {
	if w.more == 0 {
		return w.first
	}
	return fmt.Sprintf("%s (and %d more like it)", w.first, w.more)
}

func (f *faults) enter(list string, i int) { f.where = fmt.Sprintf("%s[%d]: ", list, i) }

func (f *faults) fail(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf("%s%w", f.where, fmt.Errorf(format, args...))
		f.errFormat = format
	}
}

// warn notes a warning, whose kind is its format.
func (f *faults) warn(format string, args ...any) { f.warnAs(format, fmt.Sprintf(format, args...)) }

func (f *faults) warnAs(kind, message string) { f.note(kind, f.where+message) }

func (f *faults) note(kind, message string) {
	if w := f.kinds[kind]; w != nil {
		w.more++
		return
	}
	if f.kinds == nil {
		f.kinds = map[string]*warning{}
	}
	f.kinds[kind] = &warning{first: message}
	f.warnings = append(f.warnings, f.kinds[kind])
}

// attempt reads something that the model can do without, and reports whether it could. An error in that becomes a
// warning, which ends with the consequence.
func (f *faults) attempt(consequence string, read func()) bool {
	if f.err != nil {
		return false
	}
	f.spent, f.spentOnExtra = f.spentOnExtra, f.spent
	read()
	f.spent, f.spentOnExtra = f.spentOnExtra, f.spent
	if f.err == nil {
		return true
	}
	f.note(f.errFormat, fmt.Sprintf("%v; %s", f.err, consequence))
	f.err = nil
	return false
}

// spend takes some numbers from the budget, and reports whether reading may go on.
func (f *faults) spend(numbers int) bool {
	if numbers > f.budget-f.spent {
		f.fail("a count of %d more numbers is absurd, as a file of this size may decode to %d", numbers, f.budget)
	}
	if f.err != nil {
		return false
	}
	f.spent += numbers
	return true
}

// decode unmarshals a part of the document that was kept as text.
func (f *faults) decode(name string, text json.RawMessage, into any) {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(text, into)); ok {
		f.fail("%s cannot be %s", cmp.Or(wrong.Field, name), wrong.Value)
	}
}
