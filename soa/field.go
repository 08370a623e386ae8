package soa

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unsafe"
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
	f      *field
	access *Access // nil if it is used directly
	write  bool
	draft  unsafe.Pointer // the value, if that is outside the world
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
)

// Enumeration is an integer type whose values, from 0 up, have names.
type Enumeration interface{ EnumNames() []string }

// AssetReference is implemented by a pointer to a type that refers to an asset.
// Such a field is hashed and saved as its UUID, whatever else it holds.
type AssetReference interface {
	UUID() [16]byte
	SetUUID(id [16]byte)
}

type field struct {
	owner      *component
	name, path string
	key        string
	typ        reflect.Type
	kind       Kind
	offset     uintptr // within the component's value
	size       uintptr
	part       int // which of the component's columns holds it
	children   []*field
	choices    []string
	tags
}

type tags struct {
	readOnly, hidden, unsaved, ranged bool
	lo, hi                            float64
}

// Name returns the name in the struct, or for an element of an array its index.
func (f Field) Name() string { return f.f.name }

// Key returns what files and scripts call it: its name in snake case, such as "max_speed",
// or as it stands if another field of its struct would get the same.
func (f Field) Key() string { return f.f.key }

// Type returns its Go type.
func (f Field) Type() reflect.Type { return f.f.typ }

// Path returns the name that [Schema.Field] knows it by.
func (f Field) Path() string { return f.f.path }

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

func (f *field) scalar() bool { return f.kind != Opaque && f.kind < Vector }

// String names the field for messages.
func (f *field) String() string {
	if f.path == "" || f.path[0] == '[' {
		return f.owner.name + f.path
	}
	return f.owner.name + "." + f.path
}

func (f *field) walk(visit func(*field)) {
	visit(f)
	for _, child := range f.children {
		child.walk(visit)
	}
}

func (c *component) describe(t reflect.Type) *field {
	root := &field{owner: c, typ: t}
	root.expand()
	return root
}

// expand sets f's kind and makes its children.
func (f *field) expand() {
	if len(f.path) > maxNameSize {
		f.owner.fail("has a field whose path is over %d bytes long; flatten it", maxNameSize)
	}
	f.kind, f.size = kindOf(f.typ), f.typ.Size()
	switch f.kind {
	case Enum:
		enum, _ := reflect.TypeAssert[Enumeration](reflect.Zero(f.typ))
		f.choices = enum.EnumNames()
	case Array:
		for i := range f.typ.Len() {
			f.addChild(strconv.Itoa(i), fmt.Sprintf("%s[%d]", f.path, i), f.typ.Elem(), uintptr(i)*f.typ.Elem().Size(), "")
		}
	case Vector, Struct:
		for sf := range f.typ.Fields() {
			f.addChild(sf.Name, strings.TrimPrefix(f.path+"."+sf.Name, "."), sf.Type, sf.Offset, sf.Tag.Get("soa"))
		}
		f.nameKeys()
	case Opaque:
		if !f.unsaved && !f.owner.presentation {
			f.owner.fail("cannot hash or save %v, of type %v; use an array, an Entity or a string, or tag it `soa:\"unsaved\"`", f, f.typ)
		}
	default:
	}
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)

func (f *field) nameKeys() {
	uses := map[string]int{}
	for _, child := range f.children {
		child.key = strings.ToLower(wordStart.ReplaceAllString(child.name, "${1}${3}_${2}${4}"))
		uses[child.key]++
	}
	for _, child := range f.children {
		if uses[child.key] > 1 {
			child.key = child.name
		}
	}
}

func (f *field) addChild(name, path string, t reflect.Type, offset uintptr, tag string) {
	child := &field{owner: f.owner, name: name, path: path, typ: t, offset: f.offset + offset, tags: f.tags}
	if name == "_" {
		child.hidden, child.unsaved = true, true
	}
	for word := range strings.SplitSeq(tag, ",") {
		if !child.apply(strings.TrimSpace(word)) {
			f.owner.fail("has the bad tag %q on %v; use readonly, hidden, unsaved or range=LO..HI", word, child)
		}
	}
	child.expand()
	f.children = append(f.children, child)
}

func (t *tags) apply(word string) (ok bool) {
	switch word {
	case "":
	case "readonly":
		t.readOnly = true
	case "hidden":
		t.hidden = true
	case "unsaved":
		t.unsaved = true
	default:
		bounds, isRange := strings.CutPrefix(word, "range=")
		from, to, _ := strings.Cut(bounds, "..")
		lo, loErr := strconv.ParseFloat(from, 64)
		hi, hiErr := strconv.ParseFloat(to, 64)
		t.ranged, t.lo, t.hi = true, lo, hi
		return isRange && loErr == nil && hiErr == nil && lo <= hi
	}
	return true
}

func kindOf(t reflect.Type) Kind {
	zero := reflect.Zero(t)
	switch {
	case t == reflect.TypeFor[Entity]():
		return EntityRef
	case isAssetReference(t):
		return AssetRef
	case t.Kind() == reflect.Uintptr:
		return Opaque
	case (zero.CanInt() || zero.CanUint()) && t.Implements(reflect.TypeFor[Enumeration]()):
		return Enum
	case zero.CanInt():
		return Int
	case zero.CanUint():
		return Uint
	case zero.CanFloat():
		return Float
	case isVector(t):
		return Vector
	}
	return plainKinds[t.Kind()]
}

var plainKinds = map[reflect.Kind]Kind{reflect.Bool: Bool, reflect.String: String, reflect.Struct: Struct, reflect.Array: Array}

// isAssetReference is false for a struct that only embeds one, beside fields of its own.
func isAssetReference(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Anonymous && reflect.PointerTo(f.Type).Implements(reflect.TypeFor[AssetReference]()) {
				return false
			}
		}
	}
	return reflect.PointerTo(t).Implements(reflect.TypeFor[AssetReference]())
}

func isVector(t reflect.Type) bool {
	const axes = "XYZW"
	if t.Kind() != reflect.Struct || t.NumField() < 2 || t.NumField() > len(axes) {
		return false
	}
	for i := range t.NumField() {
		if f := t.Field(i); f.Name != axes[i:i+1] || !reflect.Zero(f.Type).CanFloat() {
			return false
		}
	}
	return true
}
