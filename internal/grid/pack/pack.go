// Package pack sorts points into groups of up to 16 that lie close together, whatever their shape.
//
// It lays a grid over the points, with rows along x so wide that 16 points of average density
// fill about a cube, and counting-sorts them by cell. Each row is then cut into groups. Where a
// stretch of a row is far denser than average, its groups would be thin slices, so that stretch
// becomes a region with a grid of its own, and so on down:
//
//	+-------+-------+---------------+-------+
//	| .   . | .  .  |  .     .    . | . .   |   a row, cut into groups
//	+-------+--+----+-+-+-+---+-----+-------+
//	|  .    .  |  . |:|:|:|:::|  .     .  . |   a dense stretch, in rows of its own
//	| .     .  | .  +-+-+-+-+-+    .      . |
//	|    .     |    |:::|:|:|:|  .    .     |
//	+----------+----+---+-+-+-+-------------+
//
// A uniform cloud thus costs one sort, and every scale of clumping one more for the points in
// the clumps. Sparse parts need no care: a row wastes at most one group, and rows are few.
//
// The grids are forgotten afterwards. What remains is an order, the groups and their boxes, and
// those are a function of the input alone: never of the workers or the kernel.
package pack

import (
	"fmt"
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// MaxPoints is the most points that can be packed.
const MaxPoints = 1 << 29

// Packer holds the result of a packing, and the memory for the next. A point's slot is its
// place in the sorted order.
type Packer struct {
	Points grid.Points // by slot, wrapped into the period, and padded for the kernels
	Refs   []Ref       // by slot
	Starts []uint32    // the first slot of each group, and then the number of points
	Boxes  []grid.Box  // by group

	period  [3]float32 // 0 on an open axis
	input   Input      // the caller's points
	outer   layout     // the grid over all of them
	sorter  sorter
	lengths []uint8  // by slot: the length of the group that starts there, or 0
	stripes []uint32 // how many groups start before each stripe of slots

	// Regions never overlap, so each works in its own slots of these.
	spare     grid.Points
	spareRefs []Ref
	order     []Ref

	current     region // the large region that all workers are sorting
	layout      layout // its grid
	nested      Input  // its points
	nestedParts []grid.Points
	queue       []region     // dense regions that await a grid, in any order
	queued      atomic.Int64 // how many of those are filled

	// The bodies of the parallel loops, bound once so that packing allocates nothing.
	load, permute, copyBack, cut, refine, count, measure func(w *jobs.Worker, lo, hi int)
}

// New returns an empty packer. A period of 0 leaves an axis open.
func New(period [3]float32) *Packer {
	p := &Packer{period: period}
	p.load = p.loadRange
	p.permute = p.permuteRange
	p.copyBack = p.copyBackRange
	p.cut = p.cutRange
	p.refine = p.refineRange
	p.count = p.countRange
	p.measure = p.measureRange
	p.sorter.init()
	p.Pack(nil, nil)
	return p
}

// Len returns the number of points.
func (p *Packer) Len() int { return len(p.Refs) }

// Input returns the points that were last packed.
func (p *Packer) Input() *Input { return &p.input }

// Pack packs the points of the parts, each of which must have from 1 to [PartSize]. If some
// point is not finite, it returns the first such and leaves the packer empty.
func (p *Packer) Pack(w *jobs.Worker, parts []grid.Points) (bad Ref, ok bool) {
	p.input.set(parts, p.period)
	n := p.input.Len()
	if n > MaxPoints || len(parts) > maxParts {
		panic(fmt.Sprintf("a grid holds at most %d points, not %d", MaxPoints, n))
	}
	if n == 0 {
		p.Refs = p.Refs[:0]
		p.Boxes = p.Boxes[:0]
		return 0, true
	}
	p.reserve(n)
	p.outer = planFromSample(&p.input)
	if bad, ok := p.sorter.sort(w, &p.input, &p.outer, p.Refs); !ok {
		p.Pack(nil, nil)
		return bad, false
	}
	w.For(n, p.load)
	p.cutSorted(w, region{end: uint32(n)}, &p.outer)
	p.refineQueued(w)
	p.listGroups(w)
	return 0, true
}

// reserve makes room for every way of packing, so that a change of shape allocates nothing.
func (p *Packer) reserve(n int) {
	p.Refs = grow.Scratch(p.Refs, n)
	p.spareRefs = grow.Scratch(p.spareRefs, n)
	p.order = grow.Scratch(p.order, n)
	p.lengths = grow.Scratch(p.lengths, n)
	p.queue = grow.Scratch(p.queue, n/denseCube+1)
	p.nestedParts = grow.Reserve(p.nestedParts, n/PartSize+1)
	p.nested.reserve(n/PartSize + 1)
	Fit(&p.Points, n)
	Fit(&p.spare, n)
	p.sorter.reserve(n)
}

// Fit gives the columns n elements, and the padding that kernels need.
func Fit(columns *grid.Points, n int) {
	n += grid.Lanes
	for axis := range columns {
		if n <= cap(columns[axis]) {
			columns[axis] = columns[axis][:n]
			continue
		}
		// Large blocks start on a page, so one row of each column would share a cache set.
		skip := 0
		if n > PartSize {
			skip = 336 * axis
		}
		columns[axis] = grow.Scratch(columns[axis], skip+n)[skip:]
	}
}

func (p *Packer) loadRange(_ *jobs.Worker, lo, hi int) {
	Gather(&p.input.source, &p.Points, p.Refs, lo, hi)
	for axis, period := range p.period {
		if period > 0 && p.sorter.unwrapped.Load() {
			vec.WrapAll(p.Points[axis][lo:hi], period)
		}
	}
}

// stripeSize is how many slots one job lists the groups of.
const stripeSize = 2048

// listGroups turns the lengths into Starts and Boxes.
func (p *Packer) listGroups(w *jobs.Worker) {
	stripes := (p.Len() + stripeSize - 1) / stripeSize
	p.stripes = grow.Scratch(p.stripes, stripes+1)
	w.For(stripes, p.count)
	p.stripes[stripes] = 0
	exclusiveSum(p.stripes, 0)
	groups := int(p.stripes[stripes])

	// The count wavers with the shape, so the room is for groups that are far from full.
	room := max(groups, p.Len()/10)
	p.Starts = grow.Scratch(p.Starts, room+1)[:groups+1]
	p.Boxes = grow.Scratch(p.Boxes, room)[:groups]
	p.Starts[groups] = uint32(p.Len())
	w.For(stripes, p.measure)
}

// groupsIn returns the first slot in a stripe at which a group starts, and the stripe's end.
func (p *Packer) groupsIn(stripe int) (first, end int) {
	first, end = stripe*stripeSize, min((stripe+1)*stripeSize, p.Len())
	for first < end && p.lengths[first] == 0 {
		first++
	}
	return first, end
}

func (p *Packer) countRange(_ *jobs.Worker, lo, hi int) {
	for stripe := lo; stripe < hi; stripe++ {
		var groups uint32
		for first, end := p.groupsIn(stripe); first < end; first += int(p.lengths[first]) {
			groups++
		}
		p.stripes[stripe] = groups
	}
}

func (p *Packer) measureRange(_ *jobs.Worker, lo, hi int) {
	for stripe := lo; stripe < hi; stripe++ {
		group := p.stripes[stripe]
		for first, end := p.groupsIn(stripe); first < end; first += int(p.lengths[first]) {
			p.Starts[group] = uint32(first)
			grid.Bounds(&p.Boxes[group], &p.Points, first, int(p.lengths[first]))
			group++
		}
	}
}
