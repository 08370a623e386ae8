package soa

// Two hot loops treat a slot as plain words rather than as three fields. That is sound because a slot is 8 bytes with
// no padding and no pointer, and every supported target is little-endian:
//
//	bit   63          48 47          32 31                          0
//	     │  generation  │    table     │             row             │

import "unsafe"

// fillRun pairs the slots of a run with new entities, counting up from index and from first's row.
func fillRun(slots []slot, entities []Entity, index uint32, first slot) {
	halves := unsafe.Slice((*[2]uint32)(unsafe.Pointer(unsafe.SliceData(slots))), len(slots))
	firstHalves := *(*[2]uint32)(unsafe.Pointer(&first))
	entities = entities[:len(halves)] // so that the loop checks no bounds
	for i := range halves {
		halves[i] = [2]uint32{firstHalves[0] + uint32(i), firstHalves[1]}
		entities[i] = Entity{index: index + uint32(i), generation: uint32(first.generation)}
	}
}

// Get returns e's value, or false if e is dead or lacks the component.
func (f *Finder[T]) Get(e Entity) (value T, ok bool) {
	// This must stay small enough to inline, so it calls nothing.
	if int(e.index) < len(f.slots) {
		word := *(*uint64)(unsafe.Pointer(&f.slots[e.index]))
		// If the generations are equal they cancel, and leave the table's id. If they differ, the bits that remain
		// put it out of range, so one test covers both.
		table := word>>32 ^ uint64(e.generation)<<16
		if table < uint64(len(f.columns)) && f.columns[table] != nil {
			return *(*T)(unsafe.Add(f.columns[table].data, uintptr(uint32(word))*unsafe.Sizeof(value))), true
		}
	}
	return value, false
}

// Pointer returns the address of e's value, or nil if e is dead or lacks the component. The address is valid until the
// next structural change.
func (w *WriteFinder[T]) Pointer(e Entity) *T {
	// This is Finder.Get, and must likewise call nothing.
	if int(e.index) < len(w.finder.slots) {
		word := *(*uint64)(unsafe.Pointer(&w.finder.slots[e.index]))
		table := word>>32 ^ uint64(e.generation)<<16
		if table < uint64(len(w.finder.columns)) && w.finder.columns[table] != nil {
			var value T
			return (*T)(unsafe.Add(w.finder.columns[table].data, uintptr(uint32(word))*unsafe.Sizeof(value)))
		}
	}
	return nil
}
