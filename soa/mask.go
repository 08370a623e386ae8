package soa

// A mask is a set of components, as a bit for each id. An archetype is identified by its mask.
type mask [maxComponents / 64]uint64

func (m *mask) has(id int) bool { return m[id/64]>>(id%64)&1 != 0 }
func (m *mask) add(id int)      { m[id/64] |= 1 << (id % 64) }
func (m *mask) remove(id int)   { m[id/64] &^= 1 << (id % 64) }
func (m *mask) toggle(id int)   { m[id/64] ^= 1 << (id % 64) }

// contains reports whether every component of other is in m.
func (m *mask) contains(other *mask) bool {
	for i := range m {
		if other[i]&^m[i] != 0 {
			return false
		}
	}
	return true
}

// intersects reports whether some component is in both.
func (m *mask) intersects(other *mask) bool {
	for i := range m {
		if m[i]&other[i] != 0 {
			return true
		}
	}
	return false
}
