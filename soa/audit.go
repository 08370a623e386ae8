package soa

import "github.com/zeebo/xxh3"

// An audit is how debug builds catch a write through a slice, which no method
// sees: it checksums the components that must not change, before and after.
type audit struct {
	access     *Access
	components []*component
	sums       []uint64
	writes     uint64
}

// audit watches those of the components that a does not write.
func (a *Access) audit(components []*component) audit {
	au := audit{access: a, writes: a.world.writes.Load()}
	for _, c := range components {
		if !a.writes.has(c.id) {
			au.components, au.sums = append(au.components, c), append(au.sums, c.checksum())
		}
	}
	return au
}

func (au *audit) verify() {
	if au.access == nil || au.access.world.writes.Load() != au.writes {
		return // something else may rightly have written meanwhile
	}
	for i, c := range au.components {
		switch {
		case c.checksum() == au.sums[i]:
		case au.access.reads.has(c.id):
			c.fail("was written through read access; declare it with Write")
		default:
			c.fail("was written but not declared; declare it with Write, and keep no slice past its chunk")
		}
	}
}

func (c *component) checksum() (sum uint64) {
	add := func(first *column, n int) {
		if first != nil && n > 0 {
			for _, col := range first.siblings(len(c.layouts)) {
				sum = xxh3.HashSeed(col.bytes(0, n), sum)
			}
		}
	}
	for _, t := range c.world.ordered {
		add(c.home(t.id), t.len())
	}
	if c.set != nil {
		add(c.first(&c.set.rows), c.set.len())
	}
	return sum
}
