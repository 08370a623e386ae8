package tree

import (
	"math"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/rule/abi"
)

// sharedGroups is the most groups that are worth sifting for a loose group, or about what
// its points would cost one by one. A compact group typically has 20 near it. Results do not
// depend on it, since neighbours come in one order either way.
const sharedGroups = 48

// Candidates is the points that may be near to some of the points of a group. One job uses it
// for the groups of a block, after begin.
type Candidates struct {
	Slots   []int32
	Batches []abi.Batch // the runs of Slots that are for the points at hand
	Len     int         // of those together

	source, target *Tree // the points that search, and those that they find
	view           *view // of target
	block          int   // of source

	// For each group of the block: the largest radius of its points, and all layers that they want.
	radii  [grid.Lanes]float32
	wanted [grid.Lanes]uint32
	each   *[grid.Lanes]searchers // the same for each point; nil if all are alike

	shortlist shortlist
	lists     [2][]int32 // the nodes or groups that pass a walk, at this level and the next
	query     grid.Query
}

// Init makes room for the crowds of an ordinary flock. Denser ones make more.
func (c *Candidates) Init() {
	c.Slots = make([]int32, 1<<14)
	c.Batches = make([]abi.Batch, 0, 512)
	c.lists = [2][]int32{make([]int32, 2048), make([]int32, 2048)}
	c.shortlist.images = make([]image, 0, maxImages)
	c.shortlist.pairing.Reserve(128)
	c.shortlist.sifted = make([]uint32, 2048)
}

// searchers is what each point of a group looks for.
type searchers struct {
	radii  [grid.Lanes]float32 // negative for one that finds nothing
	limits [grid.Lanes]int32   // the same for the nearest; see limitBits
	wanted [grid.Lanes]uint32
}

// begin readies c for a block of source, once radii and wanted are set.
func (c *Candidates) begin(source *Tree, block int, target *Tree, v *view) {
	c.source = source
	c.block = block
	c.target = target
	c.view = v
	c.shortlist.made = c.makeShortlist()
}

// Around collects candidates for the block's group number i. It yields the range of that group's
// lanes that they are for: usually all of them at once. It returns false if yield does.
func (c *Candidates) Around(i int, yield func(lo, hi int) bool) bool {
	group := int(c.source.nodes[c.block].Children[i])
	first, n := c.source.Group(group)
	c.reset()
	if c.shortlist.made {
		c.takeShortlist(i, 0)
		return yield(0, n)
	}
	budget := math.MaxInt
	if c.loose(i) {
		budget = sharedGroups
	}
	if c.collect(&c.source.Boxes[group], c.radii[i], c.wanted[i], budget) {
		return yield(0, n)
	}
	// The points lie far apart or differ much in radius, and a crowd is near.
	for lane := range n {
		p, radius, wanted := c.source.point(first+lane), c.radii[i], c.wanted[i]
		if c.each != nil {
			radius, wanted = c.each[i].radii[lane], c.each[i].wanted[lane]
		}
		c.reset()
		if radius >= 0 {
			c.collect(&grid.Box{Lo: p, Hi: p}, radius, wanted, math.MaxInt)
		}
		if !yield(lane, lane+1) {
			return false
		}
	}
	return true
}

func (c *Candidates) reset() {
	c.Len = 0
	c.Batches = c.Batches[:0]
}

// loose reports whether the space near the box of the block's group number i is more than its
// points need between them.
func (c *Candidates) loose(i int) bool {
	group := int(c.source.nodes[c.block].Children[i])
	box, radius := &c.source.Boxes[group], c.radii[i]
	_, n := c.source.Group(group)
	cube := func(radius float32) float64 {
		side := 2 * float64(max(radius, 0))
		return float64(side * side * side)
	}
	shared, own := 1.0, float64(n)*cube(radius)
	for axis := range box.Lo {
		shared *= float64(box.Hi[axis]) - float64(box.Lo[axis]) + float64(radius) + float64(radius)
	}
	if c.each != nil {
		own = 0
		for _, radius := range c.each[i].radii[:n] {
			own += cube(radius)
		}
	}
	return shared >= own
}

// reach returns how far a search within radius can find the centre of a point.
func (c *Candidates) reach(radius float32) float32 {
	if len(c.view.points.Radii) > 0 {
		return radius + c.target.radii.all
	}
	return radius
}

// collect walks down for the candidates within radius of a box. It gives up on meeting more groups than budget.
func (c *Candidates) collect(box *grid.Box, radius float32, wanted uint32, budget int) (ok bool) {
	var storage [maxImages]image
	for _, at := range c.target.appendImages(storage[:0], box, c.reach(radius)) {
		c.aim(box, at, radius, wanted)
		groups, ok := c.walk(budget)
		if !ok {
			return false
		}
		c.sift(groups, at)
	}
	return true
}

// aim points the query at an image of a box.
func (c *Candidates) aim(box *grid.Box, at image, radius float32, wanted uint32) {
	q := &c.query
	q.Box = *box
	q.Radius2 = radius * radius * grid.Slack
	q.Reach = radius
	q.Wanted = wanted
	if at != (image{}) {
		for axis, side := range at {
			side.shift(&q.Box.Lo[axis], &q.Box.Hi[axis], c.target.period[axis])
		}
	}
}

// walk goes down from the crown a level at a time, and returns the groups that pass the query.
// It gives up if more than budget pass at any level.
func (c *Candidates) walk(budget int) (list []int32, ok bool) {
	list = c.target.crown
	for level := c.target.crownLevel; level >= 0; level-- {
		next := &c.lists[level%2]
		if room := (len(list) + 1) * grid.Lanes; room > len(*next) {
			*next = grow.Scratch(*next, 2*room)
		}
		n := 0
		for ; len(list) > 0; list = list[min(len(list), grid.MaxList):] {
			n += c.query.Descend((*next)[n:], &c.view.nodes, list[:min(len(list), grid.MaxList)])
			if n > budget {
				return nil, false
			}
		}
		list = (*next)[:n]
	}
	return list, true
}

// sift adds the points of some groups that pass the query, in batches that are short enough for a kernel.
func (c *Candidates) sift(groups []int32, at image) {
	from, end := c.Len, c.Len
	c.reserve(from + len(groups)*grid.Lanes)
	for len(groups) > 0 {
		batch := groups[:min(len(groups), grid.MaxList)]
		groups = groups[len(batch):]
		end += c.query.Sift(c.Slots[end:], &c.view.points, c.target.Starts, batch)
	}
	for ; from < end; from += kernel.MaxSpan {
		c.addBatch(uint32(from), uint32(min(end, from+kernel.MaxSpan)), &at)
	}
}

func (c *Candidates) reserve(slots int) {
	if slots+grid.Lanes > len(c.Slots) {
		c.Slots = grow.Resize(c.Slots, 2*slots)
	}
}

func (c *Candidates) addBatch(lo, hi uint32, at *image) {
	// Field by field: copying a struct just built would stall on its stores.
	c.Batches = append(c.Batches, abi.Batch{})
	b := &c.Batches[len(c.Batches)-1]
	b.Lo, b.Plain, b.Hi = lo, hi, hi
	if len(c.view.points.Radii)+len(c.view.points.Layers) > 0 {
		b.Plain = lo
	}
	c.Len += int(hi - lo)
	if *at == (image{}) {
		return
	}
	for axis, side := range at {
		switch side {
		case belowSeam:
			b.Other[axis] = c.target.period[axis]
			b.Plain = lo
		case aboveSeam:
			b.Own[axis] = c.target.period[axis]
		}
	}
}
