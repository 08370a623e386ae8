package soa

// At registration, the tree of a component's type (from package schema) becomes a tree of fields that know what soa
// makes of each: its Kind, its key, its tags and its column.

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/skein/skein/internal/schema"
)

// A field is the whole of a component's value, or a part of it at any depth. It does not change after registration.
type field struct {
	owner     *component
	name      string       // see Field.Name
	path      string       // see Field.Path
	key       string       // see Field.Key; empty for the root and for an element of an array
	typ       reflect.Type // see Field.Type
	kind      Kind         // see Field.Kind
	offset    uintptr      // within the component's value
	size      uintptr      // in memory
	column    int          // which of the component's columns holds it
	children  []*field     // the parts of a Vector, Struct or Array
	element   *field       // that of a Slice; see fieldlist.go
	inElement bool         // it is such an element, or a part of one
	choices   []string     // the names of an Enum's values
	tags                   // its own, and those of all that it lies within
}

// tags are the words of a field's struct tag. See [Field] for what they mean.
type tags struct {
	readOnly, hidden, unsaved bool
	ranged                    bool    // it has a range
	lo, hi                    float64 // the bounds of that range, inclusive
}

// scalar reports whether f is a single value that can be hashed and saved.
func (f *field) scalar() bool { return f.kind != Opaque && f.kind < Vector }

// String names the field for messages.
func (f *field) String() string { return schema.Field{Path: f.path}.PathFrom(f.owner.name) }

// walk calls visit for f and then for every field within it.
func (f *field) walk(visit func(*field)) {
	visit(f)
	for _, child := range f.children {
		child.walk(visit)
	}
}

// unsavedParts returns the outermost fields, from f down, that are neither hashed nor written to files.
func (f *field) unsavedParts() (parts []*field) {
	if f.unsaved || f.owner.presentation {
		return []*field{f}
	}
	for _, child := range f.children {
		parts = append(parts, child.unsavedParts()...)
	}
	return parts
}

// describe returns the fields of a value of type t. It panics if t cannot be c's type.
func (c *component) describe(t reflect.Type) *field { return c.newField(schema.Of(t), tags{}) }

// newField returns the field for a node of the type's tree, with all its children.
func (c *component) newField(node schema.Field, inherited tags) *field {
	f := &field{
		owner:  c,
		name:   node.Name,
		path:   node.Path,
		typ:    node.Type,
		kind:   kindOf(node),
		offset: node.Offset,
		size:   node.Type.Size(),
		tags:   inherited,
	}
	if f.name == "_" {
		f.hidden = true
		f.unsaved = true
	}
	for word := range strings.SplitSeq(node.Tag.Get("soa"), ",") {
		if !f.parseWord(strings.TrimSpace(word)) {
			c.fail("has the bad tag %q on %v; use readonly, hidden, unsaved or range=LO..HI", word, f)
		}
	}
	if len(f.path) > maxNameSize {
		c.fail("has a field whose path is over %d bytes long; flatten it", maxNameSize)
	}

	switch f.kind {
	case Enum:
		enum, _ := reflect.TypeAssert[Enumeration](reflect.Zero(f.typ)) // kindOf has checked that it is one
		f.choices = enum.EnumNames()
	case Vector, Struct, Array:
		for child := range node.Children() {
			f.children = append(f.children, c.newField(child, f.tags))
		}
		if f.kind != Array {
			assignKeys(f.children)
		}
	case Opaque:
		if !f.unsaved && !c.presentation {
			c.fail("cannot hash or save %v, of type %v; "+
				"use an array, an Entity or a string, or tag it `soa:\"unsaved\"`", f, f.typ)
		}
	default:
	}
	return f
}

// assignKeys gives the fields of one struct their keys. Those whose keys would clash keep their names instead.
func assignKeys(fields []*field) {
	uses := map[string]int{}
	for _, f := range fields {
		f.key = schema.SnakeCase(f.name)
		uses[f.key]++
	}
	for _, f := range fields {
		if uses[f.key] > 1 {
			f.key = f.name
		}
	}
}

// parseWord adds one word of a struct tag to t, and reports whether it is valid.
func (t *tags) parseWord(word string) (ok bool) {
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
		t.ranged = true
		t.lo, t.hi = lo, hi
		return isRange && loErr == nil && hiErr == nil && lo <= hi
	}
	return true
}

// kindOf refines a node's kind with the types that mean something to soa.
func kindOf(node schema.Field) Kind {
	t := node.Type
	isInteger := node.Kind == schema.Int || node.Kind == schema.Uint
	switch {
	case t == reflect.TypeFor[Entity]():
		return EntityRef
	case isAssetReference(node):
		return AssetRef
	case t.Kind() == reflect.Uintptr:
		return Opaque // an address differs from run to run
	case isInteger && t.Implements(reflect.TypeFor[Enumeration]()):
		return Enum
	case isVector(node):
		return Vector
	}
	return plainKinds[node.Kind]
}

// plainKinds is the Kind of a type that means nothing special.
var plainKinds = [...]Kind{
	schema.Other:  Opaque,
	schema.Bool:   Bool,
	schema.Int:    Int,
	schema.Uint:   Uint,
	schema.Float:  Float,
	schema.String: String,
	schema.Struct: Struct,
	schema.Array:  Array,
}

// isAssetReference is false for a struct that only embeds one, since it may have fields of its own beside that.
func isAssetReference(node schema.Field) bool {
	if !hasAssetMethods(node.Type) {
		return false
	}
	for child := range node.Children() {
		if child.Embedded && hasAssetMethods(child.Type) {
			return false
		}
	}
	return true
}

func hasAssetMethods(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[AssetReference]())
}

// isVector reports whether node is a struct of floats named X, Y and perhaps Z and W, in that order.
func isVector(node schema.Field) bool {
	const axes = "XYZW"
	if node.Kind != schema.Struct {
		return false
	}
	n := 0
	for child := range node.Children() {
		if n == len(axes) || child.Name != axes[n:n+1] || child.Kind != schema.Float {
			return false
		}
		n++
	}
	return n >= 2
}
