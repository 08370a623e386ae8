package soa

import "reflect"

// gatherBits reads a [Bool], [Int], [Uint], [Float] or [Enum] field of many entities, at a fraction of the cost of a
// getter for each. It sets bits[i] to the value of entities[i]: a bool as 0 or 1, an integer converted to uint64,
// and a float as its IEEE 754 bits. If that entity lacks the component, it sets bits[i] to 0 and missing[i] to true.
//
// Any number of jobs can call it at once. The component must not be a singleton or a [List].
func (f Field) gatherBits(entities []Entity, bits []uint64, missing []bool) {
	c := f.f.owner
	if f.f.kind < Bool || f.f.kind > Enum || f.f.inElement || f.detached != nil || c.singleton != nil {
		c.fail("cannot gather %v, which is no number that each entity has one of; use its getter", f.f)
	}
	c.checkReadAll(f.access)
	bits, missing = bits[:len(entities)], missing[:len(entities)]
	signed := f.f.typ.Kind() >= reflect.Int && f.f.typ.Kind() <= reflect.Int64
	switch {
	case f.f.size == 8:
		gatherBitsAs[uint64](f.f, entities, bits, missing)
	case f.f.size == 4 && signed:
		gatherBitsAs[int32](f.f, entities, bits, missing)
	case f.f.size == 4:
		gatherBitsAs[uint32](f.f, entities, bits, missing)
	case f.f.size == 2 && signed:
		gatherBitsAs[int16](f.f, entities, bits, missing)
	case f.f.size == 2:
		gatherBitsAs[uint16](f.f, entities, bits, missing)
	case signed:
		gatherBitsAs[int8](f.f, entities, bits, missing)
	default:
		gatherBitsAs[uint8](f.f, entities, bits, missing)
	}
}

// gatherBitsAs reads the field as a T, which has its size and its signedness.
func gatherBitsAs[T int8 | int16 | int32 | uint8 | uint16 | uint32 | uint64](
	f *field, entities []Entity, bits []uint64, missing []bool,
) {
	// Nearly every read misses the cache. They overlap only in a loop that does nothing else.
	var addresses [256]address
	for lo := 0; lo < len(entities); lo += len(addresses) {
		hi := min(lo+len(addresses), len(entities))
		f.locateAll(entities[lo:hi], addresses[:], missing[lo:hi])
		for i := range bits[lo:hi] {
			bits[lo+i] = uint64(*pointerTo[T](addresses[i]))
		}
	}
}

// locateAll finds the field of each entity, or a zero for one that lacks it.
func (f *field) locateAll(entities []Entity, addresses []address, missing []bool) {
	c := f.owner
	var first *column // the component's, in the rows of the entity before
	data, stride := f.startIn(first)
	for i, e := range entities {
		at := c.world.slotOf(e)
		located, row := c.firstColumnIn(at.table), int(at.row)
		if c.sparse != nil {
			located, row = c.locate(e)
		}
		if located != first {
			first = located
			data, stride = f.startIn(first)
		}
		addresses[i] = partOf(data, uintptr(row)*stride)
		missing[i] = located == nil
	}
}

// startIn returns the field's address in row 0 of the component's columns, which may be nil, and the size of a row.
func (f *field) startIn(first *column) (data address, stride uintptr) {
	if first == nil {
		return partOf(f.owner.zero, f.offset), 0
	}
	holder := &f.owner.columns(first)[f.column]
	return f.addressIn(holder, 0), holder.stride
}
