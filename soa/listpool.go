package soa

import (
	"math/bits"
	"slices"
	"sync"
)

// A listHeader is a slice whose element type is known only at run time.
type listHeader struct {
	data     address
	len, cap int
}

// A listPool is the memory for the lists of one component, in one world or snapshot. It comes in blocks whose
// capacities are powers of two. Jobs may use it at once; they take its lock only when a list outgrows its block.
type listPool struct {
	elements *layout
	mu       sync.Mutex
	classes  [32]sizeClass // by the logarithm of the capacity

	// See liststaging.go. Only structural changes use these, so they need no lock.
	staged  listHeader // a copy of the list that the call under way was given
	staging bool       // there is such a call
}

// A sizeClass is the blocks of one capacity.
type sizeClass struct {
	free  []address // a stack, with room for all
	total int       // how many have been allocated
}

// capacityFor returns the capacity of a block for n elements.
func (p *listPool) capacityFor(n int) int {
	if p.elements.size <= cacheLine {
		n = max(n, 4) // short lists then seldom move
	}
	return 1 << bits.Len(uint(max(n, 1)-1))
}

// take returns an empty list with room for n elements.
func (p *listPool) take(n int) listHeader {
	if n > maxListLength && p.elements.owner != nil { // the groups of a relation have no limit
		p.elements.owner.fail("cannot hold a list of %d, over the limit of %d", n, maxListLength)
	}
	capacity := p.capacityFor(n)
	class := &p.classes[bits.TrailingZeros(uint(capacity))]
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(class.free) == 0 {
		p.addBlocks(class, capacity)
	}
	last := len(class.free) - 1
	block := class.free[last]
	class.free = class.free[:last]
	return listHeader{data: block, cap: capacity}
}

// addBlocks makes a class half as large again, so that a load that creeps up soon stops allocating.
func (p *listPool) addBlocks(class *sizeClass, capacity int) {
	const leastBytes = 4 << 10
	blockSize := uintptr(capacity) * p.elements.size
	n := max(1, class.total/2, int(leastBytes/blockSize))
	memory := p.elements.allocate(n * capacity)
	class.total += n
	class.free = slices.Grow(class.free, class.total)
	for i := n - 1; i >= 0; i-- {
		class.free = append(class.free, partOf(memory, uintptr(i)*blockSize))
	}
}

// release takes back a list's block, and leaves the list nil.
func (p *listPool) release(list *listHeader) {
	if list.cap == 0 {
		return
	}
	block := p.columnOf(list)
	block.clearPointers(0, list.cap)
	class := &p.classes[bits.TrailingZeros(uint(list.cap))]
	p.mu.Lock()
	class.free = append(class.free, list.data)
	p.mu.Unlock()
	*list = listHeader{}
}

func (p *listPool) columnOf(list *listHeader) column {
	c := newColumn(p.elements)
	c.data = list.data
	return c
}

// assign makes a list a copy of src.
func (p *listPool) assign(list, src *listHeader) { p.splice(list, 0, src.data, src.len) }

// splice replaces all but the first few elements of a list with the n at src, which may lie in the list itself.
func (p *listPool) splice(list *listHeader, keep int, src address, n int) {
	result := *list
	if keep+n > list.cap {
		result = p.take(keep + n)
		p.elements.copyValues(result.data, list.data, keep)
	}
	if n > 0 {
		p.elements.copyValues(partOf(result.data, uintptr(keep)*p.elements.size), src, n)
	}
	if result.data != list.data {
		p.release(list) // only now, as src may have been there
	}
	result.len = keep + n
	*list = result
}

// resize cuts a list short, or adds zero elements.
func (p *listPool) resize(list *listHeader, n int) {
	if n > list.cap {
		larger := p.take(n)
		p.assign(&larger, list)
		p.release(list)
		*list = larger
	}
	block := p.columnOf(list)
	block.fill(min(n, list.len), n, p.elements.zero)
	list.len = n
}

// footprint returns the bytes allocated.
func (p *listPool) footprint() (bytes int) {
	for i, class := range &p.classes {
		bytes += class.total<<i*int(p.elements.size) + capacityBytes(class.free)
	}
	return bytes
}

// repackLists moves all of c's lists to a new pool, and so gives back the blocks that none needs.
func (c *component) repackLists() {
	c.pool = &listPool{elements: c.pool.elements}
	for _, t := range c.world.sortedTables {
		first := c.firstColumnIn(t.id)
		if first == nil {
			continue
		}
		first.pool = c.pool
		for row := range t.len() {
			old := *first.listAt(row)
			*first.listAt(row) = listHeader{}
			c.pool.assign(first.listAt(row), &old)
		}
	}
}
