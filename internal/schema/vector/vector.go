// Package vector reads and sets a component as a vector, whatever its Go type. A program may have a position of its
// own, and pictures and tables should still show it.
package vector

import (
	"slices"
	"strings"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// Component is a component that has two or three coordinates.
type Component struct {
	soa.Schema
	axes []soa.Field
}

// Find returns the component with a name, if it has floating-point fields x, y and perhaps z, in either case,
// or is an array of two or three such numbers.
func Find(w *soa.World, name string) (c Component, found bool) {
	c.Schema, found = w.Schema(name)
	if !found || c.Storage() == soa.InSingleton || c.Storage() == soa.InList {
		return c, false
	}
	fields := c.Root().Fields()
	if c.Root().Kind() == soa.Array {
		c.axes = fields
	} else {
		c.axes = named(fields, "x", "y", "z")
	}
	isNoNumber := func(f soa.Field) bool { return f.Kind() != soa.Float }
	return c, len(c.axes) >= 2 && len(c.axes) <= 3 && !slices.ContainsFunc(c.axes, isNoNumber)
}

// named returns the fields with the given names, up to the first that is missing.
func named(fields []soa.Field, names ...string) (found []soa.Field) {
	for _, name := range names {
		i := slices.IndexFunc(fields, func(f soa.Field) bool { return strings.EqualFold(f.Name(), name) })
		if i < 0 {
			break
		}
		found = append(found, fields[i])
	}
	return found
}

// Axes returns the fields x, y and perhaps z. Do not modify the slice.
func (c Component) Axes() []soa.Field { return c.axes }

// Get returns the value of an entity, which must have one.
func (c Component) Get(e soa.Entity) vec.Vec3 {
	var v [3]float32
	for i, axis := range c.axes {
		v[i] = float32(axis.Float(e))
	}
	return vec.Vec3{X: v[0], Y: v[1], Z: v[2]}
}

// Set sets the coordinates that the component has. It fails if one is outside its field's range.
func (c Component) Set(e soa.Entity, v vec.Vec3) error {
	values := [3]float32{v.X, v.Y, v.Z}
	for i, axis := range c.axes {
		if err := axis.SetFloat(e, float64(values[i])); err != nil {
			return err
		}
	}
	return nil
}

// Motion is a world's position and velocity.
type Motion struct{ Position, Velocity Component }

// FindMotion returns the components with those names, if both are vectors. It registers nothing.
func FindMotion(w *soa.World) (Motion, bool) {
	position, placed := Find(w, "position")
	velocity, moves := Find(w, "velocity")
	return Motion{Position: position, Velocity: velocity}, placed && moves
}
