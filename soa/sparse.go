package soa

const sparsePage = 4096

// sparseSet holds a component's values densely, with an index from entities to
// rows. The index is paged, so a rare component costs little in a large world.
type sparseSet struct {
	rows
	pages []*[sparsePage]uint32 // row + 1, or 0 for none
}

// row returns the row of the entity with the given index, or -1.
func (s *sparseSet) row(index uint32) int {
	if page := int(index / sparsePage); page < len(s.pages) && s.pages[page] != nil {
		return int(s.pages[page][index%sparsePage]) - 1
	}
	return -1
}

// entry returns a place in the index, on a page that must exist.
func (s *sparseSet) entry(index uint32) *uint32 { return &s.pages[index/sparsePage][index%sparsePage] }

// cover makes sure of the page for an index.
func (s *sparseSet) cover(index uint32) {
	page := int(index / sparsePage)
	if page >= len(s.pages) {
		s.pages = resized(s.pages, page+1)
	}
	if s.pages[page] == nil {
		s.pages[page] = new([sparsePage]uint32)
	}
}

// insert returns e's row, adding one that the caller must fill if it has none.
func (s *sparseSet) insert(e Entity) (row int) {
	if page := int(e.index / sparsePage); page >= len(s.pages) || s.pages[page] == nil {
		s.cover(e.index)
	}
	entry := s.entry(e.index)
	if *entry == 0 {
		*entry = uint32(s.push(e)) + 1
	}
	return int(*entry) - 1
}

// remove reports whether e, which must be alive, was in the set.
func (s *sparseSet) remove(e Entity) bool {
	row := s.row(e.index)
	if row < 0 {
		return false
	}
	*s.entry(s.swapRemove(row).index) = uint32(row) + 1
	*s.entry(e.index) = 0
	return true
}

// replace makes src the set's contents.
func (s *sparseSet) replace(src *rows) {
	for _, e := range s.entities {
		*s.entry(e.index) = 0
	}
	s.copyFrom(src)
	for row, e := range s.entities {
		s.cover(e.index)
		*s.entry(e.index) = uint32(row) + 1
	}
}
