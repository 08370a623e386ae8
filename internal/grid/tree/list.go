package tree

import (
	"slices"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/rule/abi"
	"github.com/skein/skein/vec"
)

// lister lists the neighbours of each point of a block.
type lister struct {
	source *Tree
	pass   *Pass
	view   *view // of the tree that is searched
	block  int
	tested int // pairs of points, since begin

	each       [grid.Lanes]searchers // of the block's groups
	candidates Candidates
	packet     packet
	storage    grid.Tile   // every column that a tile can have
	tile       grid.Tile   // the candidates, side by side
	shifts     grid.Points // room for those of the probes
	probes     grid.Probes // the points of the group at hand
	hits       grid.Hits   // the neighbours of the points at hand
	grouper
}

// listed receives a point's id, and the range of hits that are its neighbours. It returns false to stop.
type listed func(id, lo, hi int) bool

// usualHits is room for all candidates of a usual group to be neighbours of all its points.
const usualHits = 2560

// init makes room for the crowds of an ordinary flock. Denser ones make more.
func (l *lister) init() {
	l.candidates.Init()
	l.candidates.each = &l.each
	l.batches = make([]abi.Batch, 0, maxImages)
	l.reserve(512)
	l.hits.Reserve(usualHits)
}

// reserve makes room for n candidates, and for as many hits.
func (l *lister) reserve(n int) {
	if n+grid.Lanes <= len(l.storage.IDs) {
		return
	}
	n = 2*n + grid.Lanes
	for axis := range l.storage.Points {
		l.storage.Points[axis] = grow.Scratch(l.storage.Points[axis], n)
		l.shifts[axis] = grow.Scratch(l.shifts[axis], n)
	}
	l.storage.IDs = grow.Scratch(l.storage.IDs, n)
	l.storage.Radii = grow.Scratch(l.storage.Radii, n)
	l.storage.Layers = grow.Scratch(l.storage.Layers, n)
	if n > usualHits {
		l.hits.Reserve(n)
	}
}

func (l *lister) begin(source *Tree, pass *Pass, v *view) {
	l.source = source
	l.pass = pass
	l.view = v
	l.tested = 0
	l.packet.tree, l.packet.view = pass.Among, v
	var alike searchers
	limit := limitBits(pass.Radius)
	for lane := range grid.Lanes {
		alike.radii[lane] = pass.Radius
		alike.limits[lane] = limit
		alike.wanted[lane] = ^pass.Ignore
	}
	for i := range l.each {
		l.each[i] = alike
	}
	l.candidates.radii = alike.radii
	l.candidates.wanted = alike.wanted
}

func (l *lister) listBlock(forward bool, yield listed) {
	if forward && (l.pass.Among != l.source || l.pass.Nearest > 0) {
		l.source.fail("the nearest, and those in another set, do not come in pairs; use Neighbours")
	}
	for i, group := range l.beginBlock(0) {
		var more bool
		if l.pass.Nearest == 0 {
			more = l.listWithin(i, int(group), forward, yield)
		} else {
			more = l.listNearest(i, int(group), yield)
		}
		if !more {
			return
		}
	}
}

// beginBlock returns the groups of the block, ready to be searched for. For the cost, see [narrowed].
func (l *lister) beginBlock(cost int) []int32 {
	l.candidates.shortlist.narrowed.cost = cost
	groups := l.source.Block(l.block)
	for i, group := range groups {
		l.ask(i, int(group))
	}
	if l.pass.Nearest == 0 {
		l.candidates.begin(l.source, l.block, l.pass.Among, l.view)
	}
	return groups
}

func (l *lister) listNearest(i, group int, yield listed) bool {
	k := min(l.pass.Nearest, l.pass.Among.Len())
	if k > 0 && k <= fewNearest {
		return l.listFewNearest(group, &l.each[i], k, yield)
	}
	return l.listManyNearest(group, &l.each[i], k, yield)
}

// ask finds out what the points of the block's group number i look for, where that differs between them.
func (l *lister) ask(i, group int) {
	first, n := l.source.Group(group)
	each := &l.each[i]
	if l.pass.RadiusOf != nil {
		for lane := range n {
			radius := l.pass.RadiusOf(l.source.ID(first + lane))
			if radius != radius {
				l.source.fail("the radius for number %d is NaN", l.source.ID(first+lane))
			}
			each.radii[lane] = radius
			each.limits[lane] = squareBits(radius)
		}
		radius := largest(each.radii[:n])
		if radius > 0 && l.pass.Nearest == 0 {
			l.pass.Among.checkReach(radius, l.pass.Touching)
		}
		l.candidates.radii[i] = radius
	}
	if l.pass.IgnoreOf == nil && l.pass.RadiusOf == nil {
		return
	}
	for lane := range n {
		each.wanted[lane] = ^l.pass.Ignore
		if l.pass.IgnoreOf != nil {
			each.wanted[lane] &^= l.pass.IgnoreOf(l.source.ID(first + lane))
		}
		if each.radii[lane] < 0 { // or it could still touch a large sphere
			each.wanted[lane] = 0
		}
	}
	l.candidates.wanted[i] = union(each.wanted[:n])
}

func (l *lister) listWithin(i, group int, forward bool, yield listed) bool {
	first, _ := l.source.Group(group)
	each := &l.each[i]
	return l.candidates.Around(i, func(lo, hi int) bool {
		l.fillTile()
		l.aimProbes(first, lo, hi, each, forward)
		atOnce := grid.Lanes
		if room := len(l.hits.IDs) - grid.Lanes; l.candidates.Len*atOnce > room {
			atOnce = room / l.candidates.Len
		}
		for ; lo < hi; lo += atOnce {
			end, start := min(hi, lo+atOnce), 0
			grid.Within(&l.hits, &l.tile, l.candidates.Len, &l.probes, lo, end)
			for lane := lo; lane < end; lane++ {
				stop := int(l.hits.Ends[lane])
				if !yield(l.source.ID(first+lane), start, stop) {
					return false
				}
				start = stop
			}
		}
		return true
	})
}

// fillTile copies the candidates side by side, so that each point can test them a vector at a time.
func (l *lister) fillTile() {
	c, src := &l.candidates, &l.view.points
	l.reserve(c.Len)
	l.tile = l.storage
	if len(src.Radii) == 0 {
		l.tile.Radii = nil
	}
	if len(src.Layers) == 0 {
		l.tile.Layers = nil
	}
	l.setShifts()
	at := 0
	for i := range c.Batches {
		b := &c.Batches[i]
		slots := c.Slots[b.Lo:b.Hi]
		gatherPoints(&l.tile.Points, at, &src.Points, slots)
		for axis, period := range &b.Other {
			if period != 0 {
				subtract(l.tile.Points[axis][at:][:len(slots)], period)
			}
		}
		if len(src.IDs) == 0 {
			copy(l.tile.IDs[at:], slots)
		}
		gather(l.storage.IDs[at:], src.IDs, slots)
		gather(l.storage.Radii[at:], src.Radii, slots)
		gather(l.storage.Layers[at:], src.Layers, slots)
		at += len(slots)
	}
}

// setShifts gives the probes the shift of each candidate's batch, if any has one.
func (l *lister) setShifts() {
	batches := l.candidates.Batches
	l.probes.Shifts[0] = nil
	if !slices.ContainsFunc(batches, func(b abi.Batch) bool { return b.Own != [3]float32{} }) {
		return
	}
	l.probes.Shifts = l.shifts
	for axis, column := range l.shifts {
		for _, b := range batches {
			for i := range column[:b.Hi-b.Lo] {
				column[i] = b.Own[axis]
			}
			column = column[b.Hi-b.Lo:]
		}
	}
}

// gatherPoints copies some slots of src to dst, from its element at on.
//
//go:noinline // in its caller, the loop has too few registers
func gatherPoints(dst *grid.Points, at int, src *grid.Points, slots []int32) {
	xs, ys, zs := src[0], src[1][:len(src[0])], src[2][:len(src[0])]
	toX, toY, toZ := dst[0][at:][:len(slots)], dst[1][at:][:len(slots)], dst[2][at:][:len(slots)]
	for i, slot := range slots {
		toX[i], toY[i], toZ[i] = xs[slot], ys[slot], zs[slot]
	}
}

func subtract(column []float32, x float32) {
	for i := range column {
		column[i] -= x
	}
}

// gather copies some slots of a column to dst, unless there is no column.
func gather[T int32 | uint32 | float32](dst, column []T, slots []int32) {
	if len(column) == 0 {
		return
	}
	dst = dst[:len(slots)]
	for i, slot := range slots {
		dst[i] = column[slot]
	}
}

// aimProbes sets the lanes from lo up to hi for the points of the group that starts at the slot first.
func (l *lister) aimProbes(first, lo, hi int, each *searchers, forward bool) {
	p := &l.probes
	for axis := range p.Centers {
		p.Centers[axis] = [grid.Lanes]float32(l.source.Points[axis][first:])
	}
	p.Radii = each.radii
	p.Wanted = each.wanted
	for lane := lo; lane < hi; lane++ {
		self := l.source.selfIn(l.pass.Among, first+lane)
		switch {
		case each.radii[lane] < 0:
			p.SkipAll(lane)
			continue
		case forward:
			p.Skip(lane, 0, self)
		default:
			p.Skip(lane, self, self)
		}
		l.tested += l.candidates.Len
	}
}

func (l *lister) listFewNearest(group int, each *searchers, k int, yield listed) bool {
	first, n := l.source.Group(group)
	l.packet.groups = 0
	l.packet.search(l.source, group, each, k)
	l.tested += n * l.packet.groups * grid.Lanes
	for lane := range n {
		from, found := l.source.point(first+lane), l.packet.found(l.hits.IDs[:k], lane)
		l.pass.Among.measureHits(&l.hits, found, &from)
		if !yield(l.source.ID(first+lane), 0, found) {
			return false
		}
	}
	return true
}

func (l *lister) listManyNearest(group int, each *searchers, k int, yield listed) bool {
	l.reserve(k)
	first, n := l.source.Group(group)
	for lane := range n {
		from, found := l.source.point(first+lane), 0
		add := func(id int, offset vec.Vec3) bool {
			l.setHit(found, id, offset)
			found++
			return true
		}
		self := l.source.selfIn(l.pass.Among, first+lane)
		l.tested += l.pass.Among.findNearest(l.view, &from, self, k, each.limits[lane], each.wanted[lane], add)
		if !yield(l.source.ID(first+lane), 0, found) {
			return false
		}
	}
	return true
}

func (l *lister) setHit(i, id int, offset vec.Vec3) {
	l.hits.IDs[i] = int32(id)
	l.hits.Offsets[0][i], l.hits.Offsets[1][i], l.hits.Offsets[2][i] = offset.X, offset.Y, offset.Z
	l.hits.Distance2[i] = offset.LengthSquared()
}
