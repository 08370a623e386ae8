package soa

import "github.com/skein/skein/internal/grow"

// sparseSet holds a component's values densely, with an index from entities to rows.
type sparseSet struct {
	rows
	index []uint32 // by entity index: row + 1, or 0 for none
}

// row returns the row of the entity with the given index, or -1.
func (s *sparseSet) row(index uint32) int {
	if int(index) < len(s.index) {
		return int(s.index[index]) - 1
	}
	return -1
}

// cover makes the index reach n entities.
func (s *sparseSet) cover(n int) {
	if n > len(s.index) {
		s.index = grow.Resize(s.index, grow.Capacity(n))
	}
}

// insert returns e's row, adding one that the caller must fill if it has none.
func (s *sparseSet) insert(e Entity) (row int) {
	if row = s.row(e.index); row >= 0 {
		return row
	}
	s.cover(int(e.index) + 1)
	s.reserve(s.len() + 1)
	return s.append(e)
}

// ready reports whether [sparseSet.append] can take e.
func (s *sparseSet) ready(e Entity) bool {
	return int(e.index) < len(s.index) && s.index[e.index] == 0 && len(s.entities) < cap(s.entities)
}

func (s *sparseSet) append(e Entity) (row int) {
	row = s.pushReserved(e)
	s.index[e.index] = uint32(row) + 1
	return row
}

// remove reports whether e was in the set.
func (s *sparseSet) remove(e Entity) bool {
	row := s.row(e.index)
	if row < 0 || s.entities[row] != e {
		return false
	}
	last := len(s.entities) - 1
	if len(s.columns) > 0 {
		if c := &s.columns[0]; c.small {
			c.putSmall(c.at(row), c.at(last))
		} else {
			c.pull(row, last)
		}
	}
	s.index[s.dropEntity(row).index] = uint32(row) + 1
	s.index[e.index] = 0
	return true
}

// replace makes src the set's contents.
func (s *sparseSet) replace(src *rows) {
	for _, e := range s.entities {
		s.index[e.index] = 0
	}
	s.copyFrom(src)
	for row, e := range s.entities {
		s.cover(int(e.index) + 1)
		s.index[e.index] = uint32(row) + 1
	}
}
