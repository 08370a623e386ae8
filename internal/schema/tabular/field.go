// Package tabular joins a world to a table: a row is an entity, and a column is one field of a component.
//
//	component   field                  column
//	position    X                      x           and so y, z, vx, vy and vz
//	energy      the whole value        energy
//	hull        Points[2].X            hull.points.2.x
//	boid        none, as it is a tag   boid        true or false
//	path        a list                 path        JSON text
//	target      an Entity              target      that entity's id, which is its spawn number
//
// An [Export] copies the entities to a [table.Writer], and an [Import] sets them from a file. Both go through the
// world's schemas, so they serve any program's components with no code of its own.
package tabular

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/internal/schema/vector"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
)

// A field is what one column holds.
type field struct {
	soa.Field
	component soa.Schema
	path      string // such as "position.x"
	name      string // of its column: the same, or a short one
}

func (f field) isTag() bool { return f.component.Storage() == soa.InTag }

func (f field) isMotion() bool { return f.name != f.path }

// fieldsOf returns the fields of all the world's components that are saved with their entities.
func fieldsOf(w *soa.World) (fields []field) {
	for _, component := range w.Schemas() {
		if component.Storage() != soa.InSingleton && !component.Is(soa.Presentation) {
			root := field{Field: component.Root(), component: component, path: component.Name()}
			fields = root.appendLeaves(fields)
		}
	}
	shorten(fields, w, "position", "")
	shorten(fields, w, "velocity", "v")
	return fields
}

func (f field) appendLeaves(fields []field) []field {
	switch kind := f.Kind(); {
	case !f.Saved() || kind == soa.Opaque:
	case kind != soa.Vector && kind != soa.Struct && kind != soa.Array || f.isTag():
		f.name = f.path
		fields = append(fields, f)
	default:
		for i, part := range f.Fields() {
			key := part.Key()
			if kind == soa.Array {
				key = fmt.Sprint(i)
			}
			fields = field{Field: part, component: f.component, path: f.path + "." + key}.appendLeaves(fields)
		}
	}
	return fields
}

// shorten names the coordinates of a vector prefix+"x" and so on.
func shorten(fields []field, w *soa.World, name, prefix string) {
	v, found := vector.Find(w, name)
	for i := range fields {
		if axis := slices.Index(v.Axes(), fields[i].Field); found && axis >= 0 {
			fields[i].name = prefix + "xyz"[axis:axis+1]
		}
	}
}

// named returns the fields that a name stands for: one, or all those within a component or a struct.
func named(fields []field, name string) []field {
	plain := func(path string) string { return strings.ToLower(strings.ReplaceAll(path, " ", "_")) }
	key := table.Key(name)
	within := plain(strings.TrimSpace(name)) + "."
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		return table.Key(f.name) != key && table.Key(f.path) != key && !strings.HasPrefix(plain(f.path), within)
	})
}

// componentNames lists those that the fields belong to, for a message.
func componentNames(fields []field) string {
	var names []string
	for _, f := range fields {
		names = append(names, f.component.Name())
	}
	return strings.Join(slices.Compact(names), ", ")
}

// subjects returns a query for the entities that have all the components. Cameras and lights only furnish a picture,
// and are left out unless one of the components is theirs.
func subjects(s *systems.Schedule, components ...soa.Schema) *soa.Query {
	q := s.World().NewAccess().Query()
	for _, c := range components {
		q.With(c)
	}
	v, seen := visibility.Module.Installed(s)
	if seen && !slices.Contains(components, v.Camera.Schema) && !slices.Contains(components, v.Light.Schema) {
		q.Without(v.Camera, v.Light)
	}
	return q
}

// movers returns a query for the entities that have a position and a velocity, or nil if the world lacks those.
func movers(w *soa.World) *soa.Query {
	motion, found := vector.FindMotion(w)
	if !found {
		return nil
	}
	return new(soa.Query).With(motion.Position.Schema, motion.Velocity.Schema)
}

// engineWorld has the components for placing and drawing, which most worlds register and few use all of.
var engineWorld = sync.OnceValue(func() *soa.World {
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	visibility.Module.Use(s)
	return s.World()
})
