package tree

import (
	"unsafe"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/grid"
)

// A shortlist is the candidates of all the groups of a block. They come from one walk down the tree
// for the whole block, and two calls of kernels. They are what a walk for each group would find, and
// in that order, so they change no result.
type shortlist struct {
	made     bool // or else the block is too loose or too crowded, and each group must walk
	images   []image
	ends     [maxImages][1 + grid.Lanes]uint32 // by the place in images: lane i has the slots from ends[i] to ends[i+1]
	pairing  grid.Pairing
	narrowed narrowed // the direct image, for a costly kernel
	sifted   []uint32 // where the points of each pair end
}

// makeShortlist fills Slots for the whole block, and reports whether that was worth doing.
func (c *Candidates) makeShortlist() bool {
	s, node, box := &c.shortlist, &c.source.nodes[c.block], &c.source.boxes[c.block]
	p, lanes := &s.pairing, width(node)
	radius := largest(c.radii[:lanes])
	p.Wanted = c.wanted
	for axis, column := range c.view.points.Points {
		p.Prefetched[axis] = unsafe.Pointer(unsafe.SliceData(column))
	}
	for lane, own := range &c.radii {
		p.Reach[lane] = own * grid.Slack
	}
	s.images = c.target.appendImages(s.images[:0], box, c.reach(radius))
	s.narrowed.image = -1
	var used uint32
	for i, at := range s.images {
		c.aim(box, at, radius, union(c.wanted[:lanes]))
		near, ok := c.walk(grid.MaxPaired)
		if !ok {
			return false
		}
		pairs := 0
		if len(near) > 0 {
			c.aimLanes(node, at)
			pairs = p.Pair(lanes, &c.view.groups, c.target.Starts, near)
		}
		if pairs == 0 {
			clear(s.ends[i][:])
			continue
		}
		if c.anyLoose(lanes) {
			return false
		}
		s.sifted = grow.Scratch(s.sifted, 1+pairs)
		if at == (image{}) && c.narrowingPays(box, radius) {
			used = c.narrow(i, used, pairs)
			continue
		}
		c.reserve(int(used) + pairs*grid.Lanes)
		s.sifted[0] = 0
		p.Sift(c.Slots[used:], s.sifted[1:], &c.view.points, c.target.Starts)
		s.ends[i][0] = used
		for lane, end := range p.Ends[:lanes] {
			s.ends[i][lane+1] = used + s.sifted[end]
		}
		used += s.sifted[pairs]
	}
	return true
}

// aimLanes points the pairing at an image of a node's boxes.
func (c *Candidates) aimLanes(node *grid.Node, at image) {
	p := &c.shortlist.pairing
	p.Lo, p.Hi = node.Lo, node.Hi
	for axis, side := range at {
		for lane := 0; lane < grid.Lanes && side != direct; lane++ {
			side.shift(&p.Lo[axis][lane], &p.Hi[axis][lane], c.target.period[axis])
		}
	}
}

// anyLoose reports whether the points of some group that has just been paired had better search one by one.
func (c *Candidates) anyLoose(lanes int) bool {
	var first uint32
	for lane, end := range c.shortlist.pairing.Ends[:lanes] {
		if end-first > sharedGroups && c.loose(lane) {
			return true
		}
		first = end
	}
	return false
}

// takeShortlist adds the batches of the block's group number i, or if the block was narrowed of one of its vectors.
func (c *Candidates) takeShortlist(i, vector int) {
	s := &c.shortlist
	for place := range s.images {
		lo, hi := s.ends[place][i], s.ends[place][i+1]
		if place == s.narrowed.image {
			lo, hi = s.narrowed.run(i, vector)
			c.Len += s.narrowed.sifted[i] - int(hi-lo) // so that the count is the same for every kernel
		}
		if lo < hi {
			c.addBatch(lo, hi, &s.images[place])
		}
	}
}
