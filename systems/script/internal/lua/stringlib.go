package lua

import (
	"slices"
	"strings"
)

// Strings are bytes, so upper and lower change only ASCII letters.
var stringFunctions = map[string]Function{
	"byte":    stringByte,
	"char":    stringChar,
	"format":  stringFormat,
	"len":     func(s *State) int { return s.Return(Int(len(s.CheckString(1)))) },
	"lower":   rewriting(func(bytes []byte) { moveLetters(bytes, 'A', 'a') }),
	"reverse": rewriting(slices.Reverse[[]byte]),
	"sub":     stringSub,
	"upper":   rewriting(func(bytes []byte) { moveLetters(bytes, 'a', 'A') }),
}

// rewriting makes a function that returns a changed copy of its argument.
func rewriting(change func(bytes []byte)) Function {
	return func(s *State) int {
		original := s.CheckString(1)
		s.reserve(len(original))
		s.Charge(len(original) >> 8)
		bytes := []byte(original)
		change(bytes)
		return s.Return(s.NewString(string(bytes)))
	}
}

// moveLetters turns the alphabet that starts at one byte into that which starts at another.
func moveLetters(bytes []byte, from, to byte) {
	for i, b := range bytes {
		if b >= from && b < from+26 {
			bytes[i] = b - from + to
		}
	}
}

// span returns the bytes from first to last, which count from 1, or from the end if negative.
func span(whole string, first, last int) string {
	if first < 0 {
		first += len(whole) + 1
	}
	if last < 0 {
		last += len(whole) + 1
	}
	first, last = max(first, 1), min(last, len(whole))
	if first > last {
		return ""
	}
	return whole[first-1 : last]
}

func stringSub(s *State) int {
	part := span(s.CheckString(1), s.CheckInt(2), s.optionalInt(3, -1))
	if len(part) != 1 {
		s.chargeCopy(len(part))
		part = strings.Clone(part) // or else it would hold the whole string's memory, uncounted
	}
	return s.Return(s.NewString(part))
}

func stringByte(s *State) int {
	whole, first := s.CheckString(1), s.optionalInt(2, 1)
	part := span(whole, first, s.optionalInt(3, first))
	s.reserveStack(len(part))
	for i := range len(part) {
		s.Push(Int(int(part[i])))
	}
	return len(part)
}

func stringChar(s *State) int {
	bytes := make([]byte, s.Top())
	for i := range bytes {
		code := s.CheckInt(i + 1)
		if code < 0 || code > 255 {
			s.ArgError(i+1, "invalid value")
		}
		bytes[i] = byte(code)
	}
	return s.Return(s.NewString(string(bytes)))
}
