// Package schema describes Go types for the packages that store, encode or set their values.
//
// It is the one place that walks a type. [Of] returns the root of a tree of fields, and each client descends as far
// as it needs to: soa to lay out columns, flat to encode events, and params to list settings.
//
//	                             Path         Kind     Offset
//	type Unit struct {                        Struct   0
//	    Level int32              Level        Int      0
//	    Route [2]struct {        Route        Array    4
//	        X float32            Route[0]     Struct   4
//	    }                        Route[0].X   Float    4
//	}                            Route[1]     Struct   8
//	                             Route[1].X   Float    8
//
// The package also holds the two rules that those clients must agree on: how a field's name becomes a key
// ([SnakeCase], [KebabCase]), and how a float becomes portable bytes ([AppendFloat32], [AppendFloat64]).
package schema

import (
	"iter"
	"reflect"
	"strconv"
)

// Kind groups the types that clients treat alike, whatever their size.
type Kind uint8

// The kinds of field. Only a Struct or an Array has children.
const (
	Other Kind = iota // a pointer, slice, map, channel, function, interface or complex number
	Bool
	Int
	Uint // uintptr included
	Float
	String
	Struct
	Array
)

// Field is a node in the tree of a type: the whole value, a field of a struct, or an element of an array.
//
// Children are made on demand, so a part that a client skips costs nothing, however large it is.
type Field struct {
	Name     string // the name in its struct or the index in its array; empty for the root
	Path     string // the way from the root, such as "Route[1].X"; empty for the root
	Type     reflect.Type
	Kind     Kind
	Offset   uintptr           // in bytes, from the start of the root
	Tag      reflect.StructTag // empty unless it is a field of a struct
	Exported bool              // it is an exported field of a struct
	Embedded bool              // it is an embedded field of a struct
}

// Of returns the field that stands for a whole value of type t.
func Of(t reflect.Type) Field { return Field{Type: t, Kind: kindOf(t)} }

// Children yields the fields of a struct, blank and unexported ones included, or the elements of an array.
// It follows no pointer, so every tree is finite.
func (f Field) Children() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		switch f.Kind {
		case Struct:
			for i := range f.Type.NumField() {
				if !yield(f.member(i)) {
					return
				}
			}
		case Array:
			for i := range f.Type.Len() {
				if !yield(f.element(i)) {
					return
				}
			}
		default:
		}
	}
}

// Walk calls visit for f and then for everything within it, in the order of memory.
func (f Field) Walk(visit func(Field)) {
	visit(f)
	for child := range f.Children() {
		child.Walk(visit)
	}
}

// Visible yields the fields that a selector can reach in the struct f, each with its index sequence for
// [reflect.Value.FieldByIndex]. By Go's rules, that includes the fields promoted from embedded structs unless they
// are shadowed or ambiguous. Behind an embedded pointer, offsets count from the struct that it points to.
func (f Field) Visible() iter.Seq2[Field, []int] {
	return func(yield func(Field, []int) bool) {
		for _, visible := range reflect.VisibleFields(f.Type) {
			found := f
			for _, i := range visible.Index {
				if found.Type.Kind() == reflect.Pointer {
					found = Field{Path: found.Path, Type: found.Type.Elem()}
				}
				found = found.member(i)
			}
			if !yield(found, visible.Index) {
				return
			}
		}
	}
}

// PathFrom returns the field's path with a name for the root in front, for messages.
func (f Field) PathFrom(root string) string {
	if f.Path == "" || f.Path[0] == '[' {
		return root + f.Path
	}
	return root + "." + f.Path
}

// member returns field i of the struct f.
func (f Field) member(i int) Field {
	member := f.Type.Field(i)
	path := member.Name
	if f.Path != "" {
		path = f.Path + "." + member.Name
	}
	return Field{
		Name:     member.Name,
		Path:     path,
		Type:     member.Type,
		Kind:     kindOf(member.Type),
		Offset:   f.Offset + member.Offset,
		Tag:      member.Tag,
		Exported: member.IsExported(),
		Embedded: member.Anonymous,
	}
}

// element returns element i of the array f.
func (f Field) element(i int) Field {
	t := f.Type.Elem()
	name := strconv.Itoa(i)
	return Field{
		Name:   name,
		Path:   f.Path + "[" + name + "]",
		Type:   t,
		Kind:   kindOf(t),
		Offset: f.Offset + uintptr(i)*t.Size(),
	}
}

func kindOf(t reflect.Type) Kind {
	switch t.Kind() {
	case reflect.Bool:
		return Bool
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return Int
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return Uint
	case reflect.Float32, reflect.Float64:
		return Float
	case reflect.String:
		return String
	case reflect.Struct:
		return Struct
	case reflect.Array:
		return Array
	default:
		return Other
	}
}
