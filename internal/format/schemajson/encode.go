package schemajson

import (
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/skein/skein/internal/format/jsonfile"
	"github.com/skein/skein/soa"
)

// Encoder writes each value on one line.
type Encoder struct {
	Assets Assets
	Full   bool  // the fields of a struct are written even if they are zero
	Err    error // the first value that could not be read back

	// Link returns an entity's id, if it has one. It may be nil.
	Link func(e soa.Entity) (id uint64, ok bool)
}

// Append appends e's value to b.
func (enc *Encoder) Append(b []byte, n *Node, e soa.Entity) []byte {
	b, _ = enc.value(b, n, e)
	return b
}

func (enc *Encoder) fail(format string, args ...any) {
	if enc.Err == nil {
		enc.Err = fmt.Errorf(format, args...)
	}
}

// Text appends a string, which must be UTF-8.
func (enc *Encoder) Text(b []byte, text string) []byte {
	if !utf8.ValidString(text) {
		enc.fail("the string %.60q is not UTF-8, which JSON needs", text)
	}
	return jsonfile.AppendText(b, text)
}

// AppendID appends an entity's id, in quotes because many readers round large numbers.
func AppendID(b []byte, id uint64) []byte {
	return append(strconv.AppendUint(append(b, '"'), id, 10), '"')
}

// value also reports whether the value is zero, so that a struct can leave it out.
func (enc *Encoder) value(b []byte, n *Node, e soa.Entity) (_ []byte, zero bool) {
	switch n.Kind() {
	case soa.Bool:
		x := n.Bool(e)
		return strconv.AppendBool(b, x), !x
	case soa.Enum, soa.Int:
		x := n.Int(e)
		names := n.Choices()
		if n.Kind() == soa.Enum && (x < 0 || x >= int64(len(names))) {
			enc.fail("the field %q is %d, which is none of its choices", n.Path(), x)
		} else if names != nil {
			return enc.Text(b, names[x]), x == 0
		}
		enc.checkRange(n, float64(x))
		return strconv.AppendInt(b, x, 10), x == 0
	case soa.Uint:
		x := n.Uint(e)
		enc.checkRange(n, float64(x))
		return strconv.AppendUint(b, x, 10), x == 0
	case soa.Float:
		x := n.Float(e)
		enc.checkRange(n, x)
		return appendFloat(b, x, n.bits), math.Float64bits(x) == 0
	case soa.String:
		x := n.Text(e)
		return enc.Text(b, x), x == ""
	case soa.EntityRef:
		if enc.Link != nil {
			if id, ok := enc.Link(n.Entity(e)); ok {
				return AppendID(b, id), false
			}
		}
		return append(b, "null"...), true
	case soa.AssetRef:
		if id := n.UUID(e); id != [16]byte{} {
			return enc.Text(b, enc.Assets.Spell(n.Type(), id)), false
		}
		return append(b, "null"...), true
	case soa.Slice:
		return enc.list(b, n, e), n.Len(e) == 0
	default:
		return enc.parts(b, n, e)
	}
}

func (enc *Encoder) list(b []byte, n *Node, e soa.Entity) []byte {
	b = append(b, '[')
	for i := range n.Len(e) {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = enc.Append(b, n.at(i), e)
	}
	return append(b, ']')
}

// checkRange keeps a file that could not be loaded again from being written.
func (enc *Encoder) checkRange(n *Node, x float64) {
	lo, hi, limited := n.Range()
	inside := float32(x) >= float32(lo) && float32(x) <= float32(hi) // NaN is outside.
	if limited && x != 0 && !inside {
		enc.fail("the field %q is %v, outside its range of %v to %v", n.Path(), x, lo, hi)
	}
}

// appendFloat writes the fewest digits that restore a float of that many bits exactly.
func appendFloat(b []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return strconv.AppendQuote(b, fmt.Sprint(x))
	case size != 0 && (size < 1e-5 || size >= 1e15):
		return strconv.AppendFloat(b, x, 'e', -1, bits)
	}
	return strconv.AppendFloat(b, x, 'f', -1, bits)
}

// parts appends a struct or a tuple. It takes a zero field of a struct back out once it has seen that it is zero.
func (enc *Encoder) parts(b []byte, n *Node, e soa.Entity) (_ []byte, zero bool) {
	brackets := "{}"
	if n.Tuple {
		brackets = "[]"
	}
	b = append(b, brackets[0])
	start := len(b)
	zero = true
	for i := range n.Parts {
		part := &n.Parts[i]
		before := len(b)
		if before > start {
			b = append(b, ", "...)
		}
		if !n.Tuple {
			b = append(jsonfile.AppendText(b, part.Key()), ": "...)
		}
		var empty bool
		b, empty = enc.value(b, part, e)
		if empty && !n.Tuple && !enc.Full {
			b = b[:before]
		}
		zero = zero && empty
	}
	return append(b, brackets[1]), zero
}

// AppendFloats appends a vector.
func AppendFloats(b []byte, values ...float32) []byte {
	b = append(b, '[')
	for i, x := range values {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = appendFloat(b, float64(x), 32)
	}
	return append(b, ']')
}
