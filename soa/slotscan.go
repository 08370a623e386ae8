package soa

// This file lets the engine's tools go through the entities by slot; see private.Hooks.

func (w *World) slotCount() int { return len(w.slots) }

// entityInSlot reports false for a slot that is free or does not exist.
func (w *World) entityInSlot(index int) (e Entity, used bool) {
	if index < 0 || index >= len(w.slots) || w.slots[index].table == noTable {
		return Entity{}, false
	}
	return Entity{index: uint32(index), generation: uint32(w.slots[index].generation)}, true
}
