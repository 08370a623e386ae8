package soa

import (
	"reflect"
	"strconv"
)

// Field is one part of a component's value.
//
// A field can be a bool, a number, a string, an [Entity], an [Enumeration], an
// [AssetReference], or a struct or array of those. Its tag, with the key soa, is a
// list of these:
//
//	readonly      tools show it but do not change it
//	hidden        tools do not show it
//	range=0..1    tools keep its numbers within these bounds
//	unsaved       it is a cache: neither hashed nor written to files
//
// A tag on a struct or array holds for all within it. Only an unsaved field may have
// another type, such as a pointer, slice or map.
type Field struct {
	f        *field
	access   *Access // that it was declared with; nil if it is used directly
	write    bool    // that access may set it
	detached address // the whole value if that is outside the world, as a Draft's is, and otherwise nil
	index    int     // of the list's element that it is, or is a part of
}

// Kind is the sort of value that a [Field] holds.
type Kind uint8

// The kinds of field.
const (
	Opaque    Kind = iota // an unsaved field that tools cannot reach
	Bool                  // see [Field.Bool]
	Int                   // see [Field.Int]
	Uint                  // see [Field.Uint]
	Float                 // see [Field.Float]
	Enum                  // see [Field.Int], [Field.Text] and [Field.Choices]
	String                // see [Field.Text]
	EntityRef             // see [Field.Entity]
	AssetRef              // see [Field.UUID]
	Vector                // a struct of floats named X, Y and perhaps Z and W; see [Field.Fields]
	Struct                // see [Field.Fields]
	Array                 // see [Field.Fields]
	Slice                 // the root of a [List] component; see [Field.Len] and [Field.Element]
)

// Enumeration is an integer type whose values, from 0 up, have names.
type Enumeration interface{ EnumNames() []string }

// AssetReference is implemented by a pointer to a type that refers to an asset.
// Such a field is hashed and saved as its UUID, whatever else it holds.
type AssetReference interface {
	UUID() [16]byte
	SetUUID(id [16]byte)
}

// ReadFields declares that a reads a component of any entity, or a singleton, and returns
// its [Schema.Root] in a form that a's system may use.
func ReadFields(a *Access, s Schema) Field {
	return Field{f: a.declareLookup(s, false).root, access: a}
}

// WriteFields is like [ReadFields], and also lets a's serial code set them.
func WriteFields(a *Access, s Schema) Field {
	return Field{f: a.declareLookup(s, true).root, access: a, write: true}
}

// Name returns the name in the struct, or for an element of an array or a list its index.
func (f Field) Name() string {
	if f.f.inElement && f.f.path == "" {
		return strconv.Itoa(f.index)
	}
	return f.f.name
}

// Key returns what files and scripts call it: its name in snake case, such as "max_speed",
// or as it stands if another field of its struct would get the same.
func (f Field) Key() string { return f.f.key }

// Type returns its Go type.
func (f Field) Type() reflect.Type { return f.f.typ }

// Path returns the name that [Schema.Field] knows it by.
func (f Field) Path() string {
	if f.f.inElement {
		return f.elementPath()
	}
	return f.f.path
}

// Kind returns the sort of value that it holds.
func (f Field) Kind() Kind { return f.f.kind }

// Fields returns the parts of a vector, struct or array.
func (f Field) Fields() []Field {
	fields := make([]Field, len(f.f.children))
	for i, child := range f.f.children {
		fields[i] = f
		fields[i].f = child
	}
	return fields
}

// Choices returns the names of an enumeration's values. Do not modify the slice.
func (f Field) Choices() []string { return f.f.choices }

// ReadOnly reports whether it has the tag readonly.
func (f Field) ReadOnly() bool { return f.f.readOnly }

// Hidden reports whether it has the tag hidden.
func (f Field) Hidden() bool { return f.f.hidden }

// Saved reports whether it is hashed and written to files.
func (f Field) Saved() bool { return !f.f.unsaved && !f.f.owner.presentation }

// Range returns the bounds in its range tag, if it has one.
func (f Field) Range() (lo, hi float64, ok bool) { return f.f.lo, f.f.hi, f.f.ranged }
