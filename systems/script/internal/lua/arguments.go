package lua

import "math"

// This file is how a Go function reads its arguments, which count from 1, and gives its results.

// Top returns the number of arguments, as long as the function has pushed nothing.
func (s *State) Top() int { return len(s.stack) - s.base }

// Arg returns an argument, or nil if there are fewer.
func (s *State) Arg(i int) Value {
	if i > s.Top() {
		return Nil
	}
	return s.stack[s.base+i-1]
}

// JoinArguments describes all the arguments in one string, which must fit in the program's memory.
func (s *State) JoinArguments(separator string) string {
	words := make([]Value, s.Top())
	for i := range words {
		words[i] = Constant(s.Describe(s.Arg(i + 1)))
	}
	return s.join(words, separator).String()
}

// Return pushes results and returns their count.
func (s *State) Return(results ...Value) int {
	for _, v := range results {
		s.Push(v)
	}
	return len(results)
}

// ArgError raises an error about an argument. It names the function as the caller spelt it.
func (s *State) ArgError(i int, problem string) {
	name := "?"
	if call := s.callers[len(s.callers)-1].callee; call != nil && call.kind != "" {
		name = call.name
		if call.kind == "method" {
			i--
		}
	}
	if i == 0 {
		s.Raise("calling '%s' on bad self (%s)", name, problem)
	}
	s.Raise("bad argument #%d to '%s' (%s)", i, name, problem)
}

func (s *State) argTypeError(i int, want Type) {
	got := "no value"
	if i <= s.Top() {
		got = s.Arg(i).Type().String()
	}
	s.ArgError(i, want.String()+" expected, got "+got)
}

// CheckAny returns an argument that must be given, though it may be nil.
func (s *State) CheckAny(i int) Value {
	if i > s.Top() {
		s.ArgError(i, "value expected")
	}
	return s.Arg(i)
}

// CheckNumber returns an argument that must be a number, or a string that spells one.
func (s *State) CheckNumber(i int) float64 {
	x, ok := s.Arg(i).toNumber()
	if !ok {
		s.argTypeError(i, TypeNumber)
	}
	return x
}

// CheckInt drops the fraction of an argument, and clamps it to 32 bits.
func (s *State) CheckInt(i int) int {
	return int(min(max(truncate(s.CheckNumber(i)), math.MinInt32), math.MaxInt32))
}

func (s *State) optionalInt(i, otherwise int) int {
	if s.Arg(i).IsNil() {
		return otherwise
	}
	return s.CheckInt(i)
}

// CheckString returns an argument that must be a string or a number.
func (s *State) CheckString(i int) string {
	if !s.Arg(i).isText() {
		s.argTypeError(i, TypeString)
	}
	return s.Arg(i).String()
}

func (s *State) optionalString(i int, otherwise string) string {
	if s.Arg(i).IsNil() {
		return otherwise
	}
	return s.CheckString(i)
}

// CheckTable returns an argument that must be a table.
func (s *State) CheckTable(i int) *Table {
	t := s.Arg(i).Table()
	if t == nil {
		s.argTypeError(i, TypeTable)
	}
	return t
}
