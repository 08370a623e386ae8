package front

import (
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// Error is something that a rule cannot do.
type Error struct {
	Pos    token.Position // in the rule's own package
	Cause  string
	Remedy string
}

func (e *Error) Error() string { return fmt.Sprintf("%v: %s; %s", e.Pos, e.Cause, e.Remedy) }

// catch turns the panic with which translation gives up into an error.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		panic(cause)
	}
}

// fail gives up, at the line of the user's that is being translated.
func (t *translator) fail(cause, remedy string) {
	// The user can mend only their own code, so name the function through which they left it.
	last := len(t.calls) - 1
	outermost := last + 1
	for outermost > 0 && !t.isOwn(t.calls[outermost-1]) {
		outermost--
	}
	if outermost <= last {
		foreign := t.calls[outermost]
		cause = fmt.Sprintf("%s cannot be compiled, since %s", foreign.RelString(nil), cause)
		if name := foreign.String(); strings.HasPrefix(name, "math/bits.") || strings.HasPrefix(name, "slices.") {
			remedy = "write it out as a loop"
		}
	}
	panic(&Error{Pos: t.position, Cause: cause, Remedy: remedy})
}

// moveTo makes a place the one that errors and profiles point at.
func (t *translator) moveTo(pos token.Pos) {
	if pos.IsValid() {
		t.position = t.rule.Func.Prog.Fset.Position(pos)
		t.Pos = ir.Pos{File: filepath.Base(t.position.Filename), Line: t.position.Line}
	}
}

// check makes the rule fail at run time unless a condition holds.
func (t *translator) check(cond *ir.Value, cause string) {
	t.New(ir.Check, ir.Void, ir.Aux{Text: cause}, cond)
}

// abandon ends the path at hand with a failure. In a vector kernel that hands the lanes to the twin.
func (t *translator) abandon(cause string) {
	t.check(t.Bool(false), cause)
	t.Return()
}

// positionOf returns the whole name of a line in the rule's package.
func (t *translator) positionOf(pos ir.Pos) token.Position {
	return token.Position{Filename: filepath.Join(filepath.Dir(t.position.Filename), pos.File), Line: pos.Line}
}
