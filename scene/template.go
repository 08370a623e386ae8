package scene

import (
	"github.com/skein/skein/asset"
	"github.com/skein/skein/soa"
)

// A template is a scene that is ready to be spawned in one world. Making it finds every error
// before the world changes.
type template struct {
	*Scene
	values [][]soa.Value // the components of each entity
	links  []link        // they are set last, when every entity exists
	handle *asset.Handle // keeps the assets that the values refer to loaded

	holdsPrefabs bool // some of its entities have prefabs of their own

	// The last question to isFileOf, and its answer, which takes system calls.
	compared   *Scene
	isSameFile bool
}

// A link is a field that refers to another entity of the scene.
type link struct {
	from, to int32     // indices into the records
	field    soa.Field // in the world
}

// spawn returns the entities in the order of the file. Each also gets what extra appends.
func (t *template) spawn(m *Manager, extra func(values []soa.Value, rec *record) []soa.Value) []soa.Entity {
	entities := make([]soa.Entity, len(t.records))
	var values []soa.Value
	for i := range entities {
		values = append(values[:0], t.values[i]...)
		values = extra(values, &t.records[i])
		entities[i] = m.world.Spawn(values...)
	}
	for i, rec := range t.records {
		if rec.parent != noParent {
			m.poses.Parent.Set(entities[i], entities[rec.parent])
		}
	}
	for _, l := range t.links {
		l.field.SetEntity(entities[l.from], entities[l.to])
	}
	return entities
}
