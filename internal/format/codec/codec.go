// Package codec turns any value that has a schema into JSON and back.
//
// A struct is an object with the keys of [soa.Field.Key]. Vectors, colours and arrays are
// arrays. Enumerations, assets and floats that are not finite are strings.
package codec

import (
	"reflect"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/soa"
)

// Node is a field with its saved parts looked up.
type Node struct {
	soa.Field
	Parts  []Node
	Tuple  bool // it is written as an array
	Colour bool
	bits   int // of a float
}

// New returns the node of a field.
func New(f soa.Field) *Node {
	n := &Node{Field: f}
	var names []string
	for _, part := range f.Fields() {
		if part.Saved() {
			n.Parts, names = append(n.Parts, *New(part)), append(names, part.Name())
		}
	}
	n.Colour = slices.Equal(names, []string{"R", "G", "B", "A"}) && !slices.ContainsFunc(n.Parts, func(p Node) bool {
		return p.Type() != n.Parts[0].Type() || p.Kind() != soa.Float && p.Type().Kind() != reflect.Uint8 || p.Kind() == soa.Enum
	})
	if n.Tuple = n.Colour || f.Kind() == soa.Vector || f.Kind() == soa.Array; f.Kind() == soa.Float {
		n.bits = f.Type().Bits()
	}
	return n
}

// Of returns the node of a variable.
func Of[T any](name string, variable *T) *Node { return New(soa.Detached(name, variable)) }

// Assets turns references into text and back.
type Assets interface {
	Resolve(ref reflect.Type, text string) (asset.UUID, error)
	Spell(ref reflect.Type, id asset.UUID) string
}
