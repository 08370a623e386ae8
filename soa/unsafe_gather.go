package soa

// These loops copy values between scattered rows. They are sound because:
//
//   - a place is checked against the number of chunks and the rows of its chunk before it is used, and a source points
//     to at least that many rows, whose memory it keeps alive;
//   - T is the type that the component's layouts were derived from, so every offset and size lies within a T;
//   - values that hold pointers are copied as a T or by copyValues, so write barriers run;
//   - the rows that a DeferredSorter moves are below the length of their table.

import "unsafe"

// placeBits returns the memory of places as the integers that they are.
func placeBits(places []Place) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.SliceData(places)), len(places))
}

// at returns the address of a place's value, which has the given size. It panics if the chunk has no such row.
func (s *gatherSource) at(place Place, size uintptr) address {
	if place.row() >= s.rows {
		panic(badPlace(place))
	}
	return unsafe.Add(s.data, uintptr(uint32(place)&s.mask)*size)
}

// gatherWhole gathers a component that has one column.
func gatherWhole[T any](dst []T, places []Place, sources []gatherSource) {
	dst = dst[:len(places)]
	for i, place := range places {
		if place.chunk() >= len(sources) {
			panic(badPlace(place))
		}
		dst[i] = *(*T)(sources[place.chunk()].at(place, unsafe.Sizeof(dst[0])))
	}
}

// gatherTriples gathers a component for which isTriple holds, all three columns in one pass.
func gatherTriples[T any](dst []T, places []Place, sources []gatherSource) {
	chunks := unsafe.Slice((*[3]gatherSource)(unsafe.Pointer(&sources[0])), len(sources)/3)
	dst = dst[:len(places)]
	for i, place := range places {
		if place.chunk() >= len(chunks) {
			panic(badPlace(place))
		}
		s := &chunks[place.chunk()]
		if place.row() >= s[0].rows {
			panic(badPlace(place))
		}
		offset := uintptr(uint32(place)&s[0].mask) * 4
		value := (*[3]uint32)(unsafe.Pointer(&dst[i]))
		value[0] = *(*uint32)(unsafe.Add(s[0].data, offset))
		value[1] = *(*uint32)(unsafe.Add(s[1].data, offset))
		value[2] = *(*uint32)(unsafe.Add(s[2].data, offset))
	}
}

// storeTriple is writeRow for a component for which isTriple holds.
func storeTriple(first *column, row int, src address) {
	columns := (*[3]column)(unsafe.Pointer(first))
	value := (*[3]uint32)(src)
	*element[uint32](columns[0].data, row) = value[0]
	*element[uint32](columns[1].data, row) = value[1]
	*element[uint32](columns[2].data, row) = value[2]
}

// gatherSplit gathers any Split component, column by column, in batches that stay in the L1 cache.
func gatherSplit[T any](dst []T, places []Place, sources []gatherSource, layouts []*layout) {
	const batchRows = 256
	for lo := 0; lo < len(places); lo += batchRows {
		hi := min(lo+batchRows, len(places))
		for i, l := range layouts {
			to := unsafe.Add(unsafe.Pointer(&dst[lo]), l.offset)
			l.gatherField(to, unsafe.Sizeof(dst[0]), places[lo:hi], sources[i:], len(layouts))
		}
	}
}

// gatherField copies one column into the values at dst, which lie stride bytes apart. The column's entry for each
// chunk comes sourceStride after that of the chunk before.
func (l *layout) gatherField(dst address, stride uintptr, places []Place, sources []gatherSource, sourceStride int) {
	size := l.size
	plain := size
	if l.pointerWords != nil {
		plain = 0
	}
	for i, place := range places {
		source := place.chunk() * sourceStride
		if uint(source) >= uint(len(sources)) {
			panic(badPlace(place))
		}
		to := unsafe.Add(dst, uintptr(i)*stride)
		from := sources[source].at(place, size)
		switch plain {
		case 4:
			*(*[4]byte)(to) = *(*[4]byte)(from)
		case 8:
			*(*[8]byte)(to) = *(*[8]byte)(from)
		case 1:
			*(*byte)(to) = *(*byte)(from)
		default:
			l.copyValues(to, from, 1)
		}
	}
}

// scatter is the inverse of gather: it sets row order[i] of c to row i of src, for i in [lo, hi).
func (c *column) scatter(src *column, order []uint32, lo, hi int) {
	order = order[lo:hi]
	switch c.plain {
	case 4:
		scatterAs[[4]byte](c.data, src.at(lo), order)
	case 8:
		scatterAs[[8]byte](c.data, src.at(lo), order)
	case 12:
		scatterAs[[12]byte](c.data, src.at(lo), order)
	case 16:
		scatterAs[[16]byte](c.data, src.at(lo), order)
	case 32:
		scatterAs[[32]byte](c.data, src.at(lo), order)
	case 64:
		scatterAs[[64]byte](c.data, src.at(lo), order)
	default:
		for i, row := range order {
			c.copyOne(c.at(int(row)), src.at(lo+i))
		}
	}
}

// scatterAs is scatter for values of T's size.
func scatterAs[T any](dst, src address, order []uint32) {
	from := unsafe.Slice((*T)(src), len(order))
	for i, row := range order {
		*element[T](dst, int(row)) = from[i]
	}
}
