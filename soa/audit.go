package soa

import "github.com/zeebo/xxh3"

// An audit is how debug builds catch a write through a slice, which no method
// sees: it checksums the components that must not change, before and after.
type audit struct {
	access     *Access      // whose code is audited
	components []*component // those that must not change
	sums       []uint64     // their checksums at the start
	writes     uint64       // World.writes at the start
}

// audit starts an audit of those of the components that a does not write.
func (a *Access) audit(components []*component) audit {
	au := audit{access: a, writes: a.world.writes.Load()}
	for _, c := range components {
		if !a.writes.has(c.id) {
			au.components = append(au.components, c)
			au.sums = append(au.sums, c.checksum())
		}
	}
	return au
}

// verify panics if a component has changed since the audit started.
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

// checksum hashes the raw memory of c's values wherever a slice can reach them. Unlike Hash, it is not portable.
func (c *component) checksum() (sum uint64) {
	add := func(first *column, n int) {
		if first != nil && n > 0 {
			for _, col := range c.columns(first) {
				sum = xxh3.HashSeed(col.bytes(0, n), sum)
			}
			for row := 0; c.pool != nil && row < n; row++ {
				elements, length := first.elementsOf(row)
				sum = xxh3.HashSeed(elements.bytes(0, length), sum)
			}
		}
	}
	for _, t := range c.world.sortedTables {
		add(c.firstColumnIn(t.id), t.len())
	}
	if r := c.nonTableRows(); r != nil && (c.sparse != nil || c.pool != nil) {
		add(c.firstColumnOf(r), r.len())
	}
	return sum
}
