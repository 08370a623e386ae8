package soa

import "reflect"

// GatherBits reads a [Bool], [Int], [Uint], [Float] or [Enum] field of many entities, at a fraction of the cost of a
// getter for each. It sets bits[i] to the value of entities[i]: a bool as 0 or 1, an integer as converted to uint64, and
// a float as its IEEE 754 bits. If that entity lacks the component, it sets bits[i] to 0 and missing[i] to true.
//
// Any number of jobs can call it at once. The component must not be a singleton or a [List].
func (f Field) GatherBits(entities []Entity, bits []uint64, missing []bool) {
	c := f.f.owner
	if f.f.kind < Bool || f.f.kind > Enum || f.f.inElement || f.detached != nil || c.singleton != nil {
		c.fail("cannot gather %v, which is no number that each entity has one of; use its getter", f.f)
	}
	c.checkReadAll(f.access)
	bits, missing = bits[:len(entities)], missing[:len(entities)]
	signed := f.f.typ.Kind() >= reflect.Int && f.f.typ.Kind() <= reflect.Int64
	switch {
	case f.f.size == 8:
		gatherBits[uint64](f.f, entities, bits, missing)
	case f.f.size == 4 && signed:
		gatherBits[int32](f.f, entities, bits, missing)
	case f.f.size == 4:
		gatherBits[uint32](f.f, entities, bits, missing)
	case f.f.size == 2 && signed:
		gatherBits[int16](f.f, entities, bits, missing)
	case f.f.size == 2:
		gatherBits[uint16](f.f, entities, bits, missing)
	case signed:
		gatherBits[int8](f.f, entities, bits, missing)
	default:
		gatherBits[uint8](f.f, entities, bits, missing)
	}
}

// gatherBits reads the field as a T, which has its size and its signedness.
func gatherBits[T int8 | int16 | int32 | uint8 | uint16 | uint32 | uint64](
	f *field, entities []Entity, bits []uint64, missing []bool,
) {
	c := f.owner
	var (
		first  *column // the component's, in the rows of the entity before
		data   address // of the field in row 0 there
		stride uintptr
	)
	for i, e := range entities {
		// Reads miss the cache. The fewer instructions lie between them, the more of them overlap.
		at := c.world.slotOf(e)
		located, row := c.firstColumnIn(at.table), int(at.row)
		if c.sparse != nil {
			located, row = c.locate(e)
		}
		missing[i] = located == nil
		if located == nil {
			bits[i] = 0
			continue
		}
		if located != first {
			first = located
			holder := &c.columns(first)[f.column]
			data, stride = f.addressIn(holder, 0), holder.stride
		}
		bits[i] = uint64(*pointerTo[T](partOf(data, uintptr(row)*stride)))
	}
}
