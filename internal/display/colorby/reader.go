package colorby

// This file offers the fields and the colours to a picture that is not made from a draw list, such as a map in a
// browser.

import (
	"fmt"
	"image/color"
	"math"

	"github.com/skein/skein/internal/schema/vector"
	"github.com/skein/skein/soa"
)

// Reader reads the number by which a field colours an entity.
type Reader struct {
	world *soa.World
	field field
}

// NewReader returns a reader of the field with a name, as [New] understands it.
func NewReader(world *soa.World, name string) (*Reader, error) {
	f, err := findField(world, name)
	if err != nil {
		return nil, err
	}
	return &Reader{world: world, field: f}, nil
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

// Values returns each entity's number, or NaN if it lacks the field.
func (r *Reader) Values(entities []soa.Entity) []float64 {
	f := &r.field
	switch {
	case len(f.parts) > 1:
		return lengths(r.world, f.parts, entities)
	case !f.isTag() && !f.isWhole():
		return vector.GatherFloats(r.world, f.parts[0], entities)
	}
	values := make([]float64, len(entities))
	for i, e := range entities {
		values[i] = math.NaN()
		if f.has(e) {
			values[i] = f.value(e)
		}
	}
	return values
}

// lengths returns that of each entity's vector, given the fields of its coordinates.
func lengths(world *soa.World, coordinates []soa.Field, entities []soa.Entity) []float64 {
	values := make([]float64, len(entities))
	for _, coordinate := range coordinates {
		for i, x := range vector.GatherFloats(world, coordinate, entities) {
			values[i] += x * x
		}
	}
	for i, squares := range values {
		values[i] = math.Sqrt(squares)
	}
	return values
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
