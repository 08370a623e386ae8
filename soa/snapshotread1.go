package soa

import "github.com/skein/skein/internal/grow"

// Version 1 of the snapshot file lists every index that was ever used. In place of the handles it has
//
//	a count of indices, each with its generation (2); a count of free ones, each an index (4);
//	a count of spawn numbers (8 each), by index; how many spawns there have been (8)
//
// Its rows then name an entity by its index (4) alone, and its tables have no spawn numbers.

// version1Slots is what such a file says of each index.
type version1Slots struct {
	generations  []uint16
	spawnNumbers []uint64
}

func (d *decoder) readVersion1Handles() {
	s := d.snapshot
	d.slots.generations = readArray[uint16](d, d.readCount(2))
	s.issued = len(d.slots.generations)
	d.require(s.issued > 0, "it has no slots")
	for range d.readCount(indexBytes) {
		s.freeList = append(s.freeList, d.readEntity())
	}
	numbers := readArray[uint64](d, d.readCount(8))
	s.spawnCount = d.readUint(8)
	s.tracksSpawnOrder = len(numbers) > 0
	if s.tracksSpawnOrder {
		d.slots.spawnNumbers = grow.Resize(numbers, max(1, s.issued))
	}
}

// entityAt returns the entity with an index, or none if that is out of range.
func (v *version1Slots) entityAt(index uint64) Entity {
	if index >= uint64(len(v.generations)) {
		return Entity{}
	}
	return Entity{index: uint32(index), generation: uint32(v.generations[index])}
}

func (v *version1Slots) spawnNumbersOf(entities []Entity) []uint64 {
	numbers := make([]uint64, len(entities))
	for row, e := range entities {
		numbers[row] = v.spawnNumbers[e.index]
	}
	return numbers
}

// entitySize returns the bytes in which the file's rows name an entity.
func (d *decoder) entitySize() uint64 {
	if d.version == 1 {
		return indexBytes
	}
	return entityBytes
}
