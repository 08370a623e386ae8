// Package schemajson turns any value that has a schema into JSON and back.
//
// A struct is an object with the keys of [soa.Field.Key]. Vectors, colours, arrays and lists are
// arrays. Enumerations, assets and floats that are not finite are strings.
package schemajson

import (
	"reflect"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/soa"
)

// Node is a field with its saved parts looked up. It remembers which assets it has named, so it serves only one
// reading of one file.
type Node struct {
	soa.Field
	Parts  []Node
	Tuple  bool // it is written as an array
	Colour bool // it is R, G, B and A, and so can be written in hexadecimal too

	element  *Node                 // of a list; it serves for each in turn
	bits     int                   // of a float
	resolved map[string]asset.UUID // of a reference: a large scene names the same few assets over and over
}

// New returns the node of a field.
func New(f soa.Field) *Node {
	n := &Node{Field: f}
	for _, part := range f.Fields() {
		if part.Saved() {
			n.Parts = append(n.Parts, *New(part))
		}
	}
	n.Colour = isColour(n.Parts)
	n.Tuple = n.Colour || f.Kind() == soa.Vector || f.Kind() == soa.Array
	if f.Kind() == soa.Float {
		n.bits = f.Type().Bits()
	}
	if f.Kind() == soa.AssetRef {
		n.resolved = map[string]asset.UUID{}
	}
	if f.Kind() == soa.Slice {
		n.element = New(f.Element(0))
	}
	return n
}

// at returns the node of a list's element, which is valid until the next call.
func (n *Node) at(i int) *Node {
	n.element.rebind(n.Element(i))
	return n.element
}

// rebind makes the node stand for another field of the same shape.
func (n *Node) rebind(f soa.Field) {
	n.Field = f
	parts := n.Parts
	for _, part := range f.Fields() {
		if part.Saved() {
			parts[0].rebind(part)
			parts = parts[1:]
		}
	}
}

// isColour reports whether the parts are R, G, B and A, and are all floats of one type or all bytes.
func isColour(parts []Node) bool {
	return slices.EqualFunc(parts, []string{"R", "G", "B", "A"}, func(p Node, name string) bool {
		channel := p.Kind() == soa.Float || p.Type().Kind() == reflect.Uint8 && p.Kind() != soa.Enum
		return p.Name() == name && p.Type() == parts[0].Type() && channel
	})
}

// Of returns the node of a variable.
func Of[T any](name string, variable *T) *Node { return New(soa.Detached(name, variable)) }

// Assets turns references into text and back.
type Assets interface {
	Resolve(ref reflect.Type, text string) (asset.UUID, error)
	Spell(ref reflect.Type, id asset.UUID) string
}
