package tree

import (
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/kernel/grid"
)

// narrowed is the part of a shortlist that has candidates for each vector of a group, and not for the whole group.
type narrowed struct {
	cost  int // the instructions that the caller spends on a candidate, or 0 if it takes whole groups
	image int // the place among the shortlist's images of the one that was narrowed, or -1

	kernel grid.Narrowing
	starts [grid.Lanes]uint32                 // by group, in Slots
	ends   [grid.Lanes][grid.Lanes / 4]uint32 // by group and vector, from its start
	sifted [grid.Lanes]int                    // by group: how many candidates it had before
}

// narrowingPays estimates whether narrowing saves more than it costs. Near the limits, both ways take one time.
// Sixteen lanes drop a quarter of their candidates and eight lanes half, but fewer as the radius outgrows the groups.
func (c *Candidates) narrowingPays(block *grid.Box, radius float32) bool {
	leastCost := 32
	if kernel.Active().Lanes() == grid.Lanes {
		leastCost = 72
	}
	if c.shortlist.narrowed.cost < leastCost || kernel.Active() == kernel.Go {
		return false
	}
	side := max(block.Hi[0]-block.Lo[0], block.Hi[1]-block.Lo[1], block.Hi[2]-block.Lo[2])
	isPlain := len(c.view.points.Radii)+len(c.view.points.Layers) == 0
	return isPlain && side > 1.5*radius && side < grid.MaxNarrowed
}

// narrow lists the candidates of the pairs that have just been made, from the slot used on, and returns their end.
func (c *Candidates) narrow(image int, used uint32, pairs int) uint32 {
	s := &c.shortlist
	n, k := &s.narrowed, &s.narrowed.kernel
	n.image = image
	k.Width = kernel.Active().Lanes()
	vectors := grid.Lanes / k.Width
	c.reserve(int(used) + vectors*pairs*grid.Lanes)
	for i, group := range c.source.Block(c.block) {
		k.First, k.Len = c.source.Group(int(group))
		k.Radii = &c.each[i].radii
		k.Origin = c.source.Boxes[group].Lo
		n.starts[i] = used
		n.sifted[i] = k.Narrow(c.Slots[used:], &s.pairing, i, &c.source.Points, &c.view.points.Points, c.target.Starts)
		n.ends[i] = k.Ends
		used += k.Ends[vectors-1]
	}
	return used
}

// width returns how many lanes share their candidates.
func (n *narrowed) width() int {
	if n.image < 0 {
		return grid.Lanes
	}
	return n.kernel.Width
}

// run returns the range of Slots for a vector of group number i.
func (n *narrowed) run(i, vector int) (lo, hi uint32) {
	if vector > 0 {
		lo = n.ends[i][vector-1]
	}
	return n.starts[i] + lo, n.starts[i] + n.ends[i][vector]
}
