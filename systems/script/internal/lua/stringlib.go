package lua

import (
	"slices"
	"strings"
	"unicode/utf8"
)

var stringFunctions = map[string]Function{
	"byte":    stringByte,
	"char":    stringChar,
	"format":  stringFormat,
	"len":     func(s *State) int { return s.Return(Int(len(s.CheckString(1)))) },
	"lower":   rewriting(changingCase(strings.ToLower)),
	"reverse": rewriting(reversed),
	"sub":     stringSub,
	"upper":   rewriting(changingCase(strings.ToUpper)),
}

// rewriting makes a function that returns a changed copy of its argument.
func rewriting(change func(string) string) Function {
	return func(s *State) int {
		original := s.CheckString(1)
		s.reserve(len(original))
		s.Charge(len(original) >> 8)
		return s.Return(s.NewString(change(original)))
	}
}

func reversed(original string) string {
	bytes := []byte(original)
	slices.Reverse(bytes)
	return string(bytes)
}

// changingCase leaves alone the bytes of a string that is not UTF-8, other than ASCII, as Go would replace them.
func changingCase(change func(string) string) func(string) string {
	return func(original string) string {
		if utf8.ValidString(original) {
			return change(original)
		}
		bytes := []byte(original)
		for i, b := range bytes {
			if b < utf8.RuneSelf {
				bytes[i] = change(original[i : i+1])[0]
			}
		}
		return string(bytes)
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
