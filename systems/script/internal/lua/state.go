package lua

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
)

// maxInstructions is the budget of one [State.Call] or [State.Run]. A statement or a turn of a loop costs one, a very
// long statement more, and the library charges for work that grows with its arguments.
const maxInstructions = 10_000_000

// A State runs one program at a time, on one goroutine.
type State struct {
	// Describe spells a value for tostring, string.format and errors. It must not give an address.
	Describe func(Value) string

	builtins *Table // what a global is when the program has not set it
	strings  *Table // the string library, which also holds the methods of strings

	file    string
	globals *Table
	sealed  bool  // Run has returned, so no new global may be set
	result  Value // of Run

	stack     []Value
	frame                // of the running function
	callers   []frame    // outermost first
	open      []*upvalue // those that still point into the stack, in ascending order
	returned  int        // where on the stack the last return statement put its values
	depth     int        // the weights of all frames
	reentries int        // how many Go functions are calling back into Lua

	budget    int // instructions left
	used      int // bytes at the last census, and all that were allocated since
	kept      int // the part of used that lies outside the program; see Keep
	threshold int // the value of used that starts a census
	censuses  mark
}

// NewState returns a state that has the base, string and table libraries.
func NewState() *State {
	s := &State{Describe: Value.String, builtins: new(Table), globals: new(Table), threshold: maxMemory}
	s.DefineFunctions(baseFunctions())
	s.strings = s.DefineLibrary("string", stringFunctions, nil)
	s.DefineLibrary("table", tableFunctions, nil)
	return s
}

// Define sets a global that every run starts with.
func (s *State) Define(name string, value Value) { s.Set(s.builtins, Constant(name), value) }

// Builtin returns what [State.Define] has set.
func (s *State) Builtin(name string) Value { return s.builtins.Field(name) }

// DefineFunctions defines a global for each function.
func (s *State) DefineFunctions(functions map[string]Function) {
	for name, f := range functions {
		s.Define(name, f.Value())
	}
}

// DefineLibrary defines a table that no program can change, so that it carries nothing from one run to the next.
func (s *State) DefineLibrary(name string, functions map[string]Function, numbers map[string]float64) *Table {
	library := &Table{mark: permanent}
	for _, key := range slices.Sorted(maps.Keys(functions)) {
		library.addField(Constant(key), functions[key].Value())
	}
	for _, key := range slices.Sorted(maps.Keys(numbers)) {
		library.addField(Constant(key), Number(numbers[key]))
	}
	library.readOnly = true
	s.Define(name, library.Value())
	return library
}

// Run forgets the run before, runs a program with globals of its own, and returns its first result. The functions
// that it made can then be called, but can set no new global.
func (s *State) Run(p *Program) (Value, error) {
	clear(s.stack[:cap(s.stack)])
	s.file = p.file
	s.globals = new(Table)
	s.result = Nil
	s.used = 0
	s.kept = 0
	s.threshold = maxMemory
	s.sealed = false
	result, err := s.Call(Value{ref: &closure{prototype: p.main}})
	s.result = result
	s.sealed = true
	return result, err
}

// Call calls a function from outside Lua, and returns its first result. An error starts with the program's file.
func (s *State) Call(function Value, args ...Value) (Value, error) {
	s.budget = maxInstructions
	s.stack = append(s.stack[:0], function)
	s.stack = append(s.stack, args...)
	failed := s.protectedCall(0)
	if failed == nil {
		return s.takeFirst(0), nil
	}
	message := strings.TrimSpace(s.Describe(failed.value))
	if !strings.HasPrefix(message, s.file+":") {
		message = s.file + ": " + message
	}
	return Nil, errors.New(message)
}

// A failure is what a Lua error panics with.
type failure struct {
	value Value
	fatal bool // a limit was passed, which pcall must not hide
}

// Raise stops the running function with an error, which starts with the file and the line.
func (s *State) Raise(format string, args ...any) {
	panic(&failure{value: s.NewString(s.Where() + fmt.Sprintf(format, args...))})
}

func (s *State) abort(message string) {
	for level := 0; level <= len(s.callers); level++ {
		if where := s.whereAt(level); where != "" {
			message = where + message
			break
		}
	}
	panic(&failure{value: Constant(message), fatal: true})
}

// Where returns "file:line: " for the running Lua function, or for the one that called the running Go function.
func (s *State) Where() string {
	if s.function == nil {
		return s.whereAt(1)
	}
	return s.whereAt(0)
}

// whereAt returns "file:line: " for the function that many calls up, or nothing if that one is not in Lua.
func (s *State) whereAt(level int) string {
	f := s.frame
	for at := len(s.callers); level > 0; level-- {
		if level <= f.tailCalls || at == 0 {
			return ""
		}
		level -= f.tailCalls
		at--
		f = s.callers[at]
	}
	if f.function == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", s.file, f.line)
}

// Charge counts instructions towards the limit of the call.
func (s *State) Charge(instructions int) {
	s.budget -= instructions
	if s.budget < 0 {
		s.abort("one call has run 10 million instructions; is this an endless loop?")
	}
}

// chargeCopy charges for moving or scanning bytes, which is far quicker than running statements.
func (s *State) chargeCopy(bytes int) { s.Charge(bytes >> 12) }

// panicked turns the panic of a Go function into an error, as a script may have misused the API behind it.
func (s *State) panicked(cause any) *failure {
	_, isBug := cause.(runtime.Error) // which pcall should not hide
	return &failure{value: Constant(s.Where() + fmt.Sprint(cause)), fatal: isBug}
}
