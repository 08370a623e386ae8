package soa

// Handle is an entity together with its world, for set-up code that builds one
// entity step by step.
type Handle struct {
	world  *World
	entity Entity
}

// Edit returns a handle to e.
func (w *World) Edit(e Entity) Handle { return Handle{world: w, entity: e} }

// Entity returns the entity.
func (h Handle) Entity() Entity { return h.entity }

// Add is [World.Add], and returns h.
func (h Handle) Add(values ...Value) Handle {
	h.world.Add(h.entity, values...)
	return h
}

// Remove is [World.Remove], and returns h.
func (h Handle) Remove(components ...AnyComponent) Handle {
	h.world.Remove(h.entity, components...)
	return h
}

// Despawn is [World.Despawn].
func (h Handle) Despawn() bool { return h.world.Despawn(h.entity) }

// Components returns the entity's components, in the order of their registration.
func (h Handle) Components() []Schema {
	var has []Schema
	for _, c := range h.world.components {
		if s := (Schema{c: c}); s.Has(h.entity) {
			has = append(has, s)
		}
	}
	return has
}
