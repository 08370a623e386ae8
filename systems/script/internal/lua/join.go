package lua

import "strings"

const (
	longestNumber = len("-1.2345678901234e-308")
	// minExtendable is the shortest first part for which a joined string gets room to grow.
	minExtendable = 1024
)

// A buffer holds a string and room after it, so that s = s .. x in a loop need not copy s each time. Appending leaves
// the earlier bytes alone, so the shorter strings stay valid. Only the longest one owns the buffer.
type buffer struct {
	strings.Builder
	limit int // the length that it may reach; Go's own capacity differs between machines
}

// concatenate joins the values from a place on the stack upwards, and removes them.
func (s *State) concatenate(at int, from []*site) Value {
	parts := s.stack[at:]
	for i := len(parts) - 1; i >= 0; i-- {
		if parts[i].isText() {
			continue
		}
		// Lua joins pairs from the right, and blames the left one of a pair first.
		if i == len(parts)-1 && !parts[i-1].isText() {
			i--
		}
		s.line = from[i].line
		s.typeError("concatenate", parts[i], from[i])
	}
	joined := s.join(parts, "")
	s.stack = s.stack[:at]
	return joined
}

// join makes one string of strings and numbers.
func (s *State) join(parts []Value, separator string) Value {
	size := 0
	for _, part := range parts {
		length := longestNumber
		if t, ok := part.ref.(*text); ok {
			length = len(t.bytes)
		}
		size = min(size+length+len(separator), 2*maxMemory)
	}
	s.reserve(size)
	if size >= minExtendable && separator == "" {
		if first, ok := parts[0].ref.(*text); ok && len(first.bytes) >= max(minExtendable, size/2) {
			return s.appendTo(first, parts[1:], size)
		}
	}
	s.chargeCopy(size)
	var joined strings.Builder
	joined.Grow(size)
	for i, part := range parts {
		if i > 0 {
			joined.WriteString(separator)
		}
		writePart(&joined, part)
	}
	if size-joined.Len() > max(joined.Len(), 4*longestNumber) {
		return s.NewString(strings.Clone(joined.String())) // or else it would hold the spare room, uncounted
	}
	return s.NewString(joined.String())
}

// appendTo is join for a long string and a few more bytes. The result has at most size bytes.
func (s *State) appendTo(first *text, rest []Value, size int) Value {
	b := first.buffer
	if b != nil { // a constant has none, and must not be written to
		first.buffer = nil
	}
	if b == nil || size > b.limit {
		s.chargeCopy(len(first.bytes))
		b = &buffer{limit: size + size/8}
		b.Grow(b.limit)
		b.WriteString(first.bytes)
	}
	s.chargeCopy(size - len(first.bytes))
	for _, part := range rest {
		writePart(&b.Builder, part)
	}
	s.allocate(objectSize + b.Len())
	return Value{ref: &text{bytes: b.String(), buffer: b}}
}

func writePart(to *strings.Builder, part Value) {
	if part.isNumber() {
		var digits [longestNumber]byte
		to.Write(appendNumber(digits[:0], part.number))
	} else {
		to.WriteString(part.String())
	}
}
