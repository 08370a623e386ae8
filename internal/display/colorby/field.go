package colorby

import (
	"math"
	"reflect"

	"github.com/skein/skein/soa"
)

// A field is something that gives an entity a number.
type field struct {
	name      string
	component soa.Schema

	// parts is one scalar, or the coordinates of a vector, whose length is the number. A tag has none.
	parts []soa.Field

	// categories names the numbers from 0 up. It is nil unless the field is a bool, a tag or an enumeration.
	categories []string

	hidden bool // it can be named, but messages do not offer it
}

func (f *field) isTag() bool { return len(f.parts) == 0 }

// has reports whether e has a value. Every entity has one for a tag: whether it is tagged.
func (f *field) has(e soa.Entity) bool { return f.isTag() || f.component.Has(e) }

// value returns e's number, which it must have.
func (f *field) value(e soa.Entity) float64 {
	switch len(f.parts) {
	case 0:
		return oneIf(f.component.Has(e))
	case 1:
		return scalar(f.parts[0], e)
	}
	var squares float64
	for _, part := range f.parts {
		x := part.Float(e)
		squares += x * x
	}
	return math.Sqrt(squares)
}

func scalar(f soa.Field, e soa.Entity) float64 {
	switch f.Kind() {
	case soa.Float:
		return f.Float(e)
	case soa.Uint:
		return float64(f.Uint(e))
	case soa.Bool:
		return oneIf(f.Bool(e))
	default:
		return float64(f.Int(e))
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// isWhole reports whether a field that is a number holds only integers.
func (f *field) isWhole() bool { return f.parts[0].Kind() != soa.Float }

// precision returns by what part of their size two values may differ through rounding alone.
func (f *field) precision() float64 {
	const lastPlaces = 8
	if !f.isTag() && f.parts[0].Type().Kind() == reflect.Float32 {
		return lastPlaces * 0x1p-23
	}
	return lastPlaces * 0x1p-52
}
