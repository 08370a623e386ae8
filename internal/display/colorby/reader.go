package colorby

// This file offers the fields and the colours to a picture that is not made from a draw list, such as a map in a
// browser.

import (
	"fmt"
	"image/color"

	"github.com/skein/skein/soa"
)

// Reader reads the number by which a field colours an entity.
type Reader struct{ field field }

// NewReader returns a reader of the field with a name, as [New] understands it.
func NewReader(world *soa.World, name string) (*Reader, error) {
	f, err := findField(world, name)
	if err != nil {
		return nil, err
	}
	return &Reader{field: f}, nil
}

// Names returns the fields that are offered to users.
func Names(world *soa.World) []string {
	var names []string
	for _, f := range append(shortNames(world), componentFields(world)...) {
		if !f.hidden {
			names = append(names, f.name)
		}
	}
	return names
}

// Value returns an entity's number, or false if it lacks the field.
func (r *Reader) Value(e soa.Entity) (float64, bool) {
	if !r.field.has(e) {
		return 0, false
	}
	return r.field.value(e), true
}

// Categories names the numbers from 0 up. It is nil unless the field is a bool, a tag or an enumeration.
func (r *Reader) Categories() []string { return r.field.categories }

// Precision returns by what part of their size two values may differ through rounding alone.
func (r *Reader) Precision() float64 { return r.field.precision() }

// Palette returns the colour of each category, or else those of the colour map from its low end, as "#rrggbb".
func (r *Reader) Palette() []string {
	var palette []string
	for n := range r.field.categories {
		palette = append(palette, hexadecimal(categoryColor(n)))
	}
	if palette != nil {
		return palette
	}
	for _, rgb := range viridis {
		palette = append(palette, fmt.Sprintf("#%06x", rgb))
	}
	return palette
}

func hexadecimal(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
