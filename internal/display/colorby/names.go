package colorby

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/skein/skein/internal/schema/vector"
	"github.com/skein/skein/soa"
)

// findField returns the field that a user means by a name.
func findField(world *soa.World, name string) (field, error) {
	fields := slices.Concat(shortNames(world), componentFields(world))
	if i := lookUp(fields, name); i >= 0 {
		return fields[i], nil
	}
	choices := listChoices(fields)
	if choices == "" {
		return field{}, errors.New("this world has no numbers, bools, tags or enumerations to colour by")
	}
	return field{}, fmt.Errorf("there is no field %q to colour by; choose from %s", name, choices)
}

// lookUp returns the index of the field with a name, or -1. The exact spelling decides between two that are alike.
func lookUp(fields []field, name string) int {
	if i := slices.IndexFunc(fields, func(f field) bool { return f.name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(fields, func(f field) bool { return alike(f.name, name) })
}

// alike compares names without regard to case, and with a space the same as an underscore.
func alike(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, " ", "_"), strings.ReplaceAll(b, " ", "_"))
}

// perEntity returns the components that give an entity one value.
func perEntity(world *soa.World) []soa.Schema {
	return slices.DeleteFunc(world.Schemas(), func(s soa.Schema) bool {
		return s.Storage() == soa.InSingleton || s.Storage() == soa.InList
	})
}

// shortNames returns x, y, z, vx, vy, vz and speed, as far as the world has them and no component has taken the name.
func shortNames(world *soa.World) (fields []field) {
	addAxes := func(prefix string, c vector.Component) {
		for i, axis := range c.Axes() {
			fields = append(fields, field{name: prefix + "xyz"[i:i+1], component: c.Schema, parts: []soa.Field{axis}})
		}
	}
	if position, found := vector.Find(world, "position"); found {
		addAxes("", position)
	}
	if velocity, found := vector.Find(world, "velocity"); found {
		addAxes("v", velocity)
		fields = append(fields, field{name: "speed", component: velocity.Schema, parts: velocity.Axes()})
	}
	for _, component := range perEntity(world) {
		fields = slices.DeleteFunc(fields, func(f field) bool { return alike(f.name, component.Name()) })
	}
	return fields
}

// componentFields returns all that can be coloured by in the world's components.
func componentFields(world *soa.World) (fields []field) {
	for _, component := range perEntity(world) {
		whole := field{name: component.Name(), component: component, hidden: component.Is(soa.Hidden)}
		root := component.Root()
		if root.Type().Size() == 0 {
			whole.categories = []string{"no", "yes"}
			fields = append(fields, whole)
			continue
		}
		if own, found := vector.Find(world, component.Name()); found && root.Kind() != soa.Vector {
			length := whole // of a program's own type of vector, such as [2]float64
			length.parts = own.Axes()
			fields = append(fields, length)
		}
		fields = appendFields(fields, whole, root)
	}
	return fields
}

// appendFields adds a part of a component and all within it. The name and the component of f are that part's.
func appendFields(fields []field, f field, part soa.Field) []field {
	f.hidden = f.hidden || part.Hidden()
	f.parts = []soa.Field{part}
	switch part.Kind() {
	case soa.Int, soa.Uint, soa.Float:
		return append(fields, f)
	case soa.Bool:
		f.categories = []string{"false", "true"}
		return append(fields, f)
	case soa.Enum:
		f.categories = part.Choices()
		return append(fields, f)
	case soa.Vector:
		f.parts = part.Fields()
		fields = append(fields, f)
	default:
	}
	for _, child := range part.Fields() {
		key := child.Key()
		if part.Kind() == soa.Array {
			key = child.Name()
		}
		inner := field{name: f.name + "." + key, component: f.component, hidden: f.hidden}
		inner.hidden = inner.hidden || part.Kind() == soa.Array && isMiddleOfLongArray(child, part)
		fields = appendFields(fields, inner, child)
	}
	return fields
}

// isMiddleOfLongArray reports whether an element is better left out of a message, where the two ends stand for all.
func isMiddleOfLongArray(element, array soa.Field) bool {
	const longest = 8
	length := array.Type().Len()
	return length > longest && element.Name() != "0" && element.Name() != strconv.Itoa(length-1)
}

// listChoices returns the names that are offered, spelled so that a shell needs no quotes for a space.
func listChoices(fields []field) string {
	var names []string
	for _, f := range fields {
		if !f.hidden {
			names = append(names, printable(strings.ReplaceAll(f.name, " ", "_")))
		}
	}
	return strings.Join(names, ", ")
}

// printable replaces control characters, so that a program's own name stays one line of text.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '?'
		}
		return r
	}, name)
}
