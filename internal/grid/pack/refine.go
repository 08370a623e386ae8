package pack

import (
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
)

// Changing either of these changes the order of the points, and so the last bits of results.
const (
	// A cube with more points than this gets a grid of its own. Here slices of the cube and a
	// second sort cost about the same, so nothing changes abruptly at the limit.
	denseCube = 6 * grid.Lanes

	// All workers sort a region with more points than this together. Smaller ones go side by side.
	largeRegion = 1 << 15
)

// A region is a range of slots that is sorted as one.
type region struct {
	first, end uint32
	exact      bool // a sample failed to part its points, so the grid must cover them all
}

func (r region) len() int { return int(r.end - r.first) }

// cutSorted cuts a region that the sorter has just sorted, and queues its dense stretches.
func (p *Packer) cutSorted(w *jobs.Worker, r region, l *layout) {
	p.current = r
	p.layout = *l
	w.For(l.rows(), p.cut)
}

func (p *Packer) cutRange(_ *jobs.Worker, lo, hi int) {
	p.cutRows(p.current, &p.layout, p.sorter.starts, lo, hi, func(dense region) {
		p.queue[p.queued.Add(1)-1] = dense
	})
}

// cutRows cuts some rows of a sorted region into groups, but for their dense stretches, which it
// hands on. starts has the place in the region of each cell's first point, and then its length.
func (p *Packer) cutRows(r region, l *layout, starts []uint32, lo, hi int, handOn func(dense region)) {
	// Neighbouring dense cubes join, for longer rows. Stopping at half ensures that regions shrink.
	longest := uint32(r.len() / 2)
	if l.cube == 1 {
		longest = 0 // a coarse grid has just parted them
	}
	for row := lo; row < hi; row++ {
		cells := starts[row*l.rowCells():][:l.rowCells()+1]
		uncut := cells[0]
		for cell := 0; cell < len(cells)-1; cell += l.cube {
			first := cells[cell]
			if cells[cell+l.cube]-first <= denseCube {
				continue
			}
			for next := cell + 2*l.cube; next < len(cells); next += l.cube {
				if cells[next]-cells[next-l.cube] <= denseCube || cells[next]-first > longest {
					break
				}
				cell += l.cube
			}
			dense := region{first: r.first + first, end: r.first + cells[cell+l.cube]}
			dense.exact = dense.len() == r.len()
			if dense.exact && l.exact {
				continue // the points coincide, so any cut is as good as another
			}
			p.cutRun(r.first+uncut, dense.first)
			handOn(dense)
			uncut = cells[cell+l.cube]
		}
		p.cutRun(r.first+uncut, r.first+cells[len(cells)-1])
	}
}

// cutRun cuts slots into as few groups as can hold them, of even length.
func (p *Packer) cutRun(first, end uint32) {
	lengths := p.lengths[first:end]
	if len(lengths) == 0 {
		return
	}
	clear(lengths)
	groups := (len(lengths) + grid.Lanes - 1) / grid.Lanes
	short, longer := len(lengths)/groups, len(lengths)%groups
	for group, at := 0, 0; group < groups; group++ {
		length := short + grid.One(group < longer)
		lengths[at] = uint8(length)
		at += length
	}
}

// refineQueued sorts the queued regions until none is dense.
func (p *Packer) refineQueued(w *jobs.Worker) {
	for i := 0; i < int(p.queued.Load()); {
		r := p.queue[i]
		if r.len() <= largeRegion {
			i++
			continue
		}
		p.queue[i] = p.queue[p.queued.Add(-1)]
		p.refineLarge(w, r)
	}
	w.For(int(p.queued.Swap(0)), p.refine)
}

func (p *Packer) refineLarge(w *jobs.Worker, r region) {
	p.nestedParts = Split(p.nestedParts[:0], &p.Points, int(r.first), int(r.end))
	p.nested.set(p.nestedParts, [3]float32{})
	var l layout
	if r.exact {
		l = planFromBounds(&p.Points, r)
	} else {
		l = planFromSample(&p.nested)
	}
	p.sorter.sort(w, &p.nested, &l, p.order[r.first:r.end])
	p.current = r
	w.For(r.len(), p.permute)
	w.For(r.len(), p.copyBack)
	p.cutSorted(w, r, &l)
}

func (p *Packer) permuteRange(_ *jobs.Worker, lo, hi int) { p.permuteToSpare(p.current, lo, hi) }

func (p *Packer) copyBackRange(_ *jobs.Worker, lo, hi int) { p.copyFromSpare(p.current, lo, hi) }

// permuteToSpare copies a part of a region to the spare columns, in its new order.
func (p *Packer) permuteToSpare(r region, lo, hi int) {
	first := int(r.first) + lo
	order := p.order[first:][:hi-lo]
	refs := p.Refs[r.first:r.end]
	xs := p.Points[0][r.first:][:len(refs)]
	ys := p.Points[1][r.first:][:len(refs)]
	zs := p.Points[2][r.first:][:len(refs)]
	toRefs := p.spareRefs[first:][:len(order)]
	toX, toY, toZ := p.spare[0][first:][:len(order)], p.spare[1][first:][:len(order)], p.spare[2][first:][:len(order)]
	for i, from := range order {
		toRefs[i] = refs[from]
		toX[i], toY[i], toZ[i] = xs[from], ys[from], zs[from]
	}
}

func (p *Packer) copyFromSpare(r region, lo, hi int) {
	lo, hi = int(r.first)+lo, int(r.first)+hi
	copy(p.Refs[lo:hi], p.spareRefs[lo:hi])
	for axis := range p.Points {
		copy(p.Points[axis][lo:hi], p.spare[axis][lo:hi])
	}
}

func (p *Packer) refineRange(_ *jobs.Worker, lo, hi int) {
	// A region's cells are in use until all its rows are cut, so its dense stretches wait here.
	var stack [largeRegion/denseCube + 1]region
	for _, r := range p.queue[lo:hi] {
		pending := append(stack[:0], r)
		for len(pending) > 0 {
			r, pending = pending[len(pending)-1], pending[:len(pending)-1]
			l := planFromBounds(&p.Points, r)
			starts := p.sortSmall(r, &l)
			p.cutRows(r, &l, starts, 0, l.rows(), func(dense region) { pending = append(pending, dense) })
		}
	}
}

// sortSmall is a serial counting sort of a region. It returns where the cells start.
func (p *Packer) sortSmall(r region, l *layout) (starts []uint32) {
	keys, order := p.sorter.keys[r.first:r.end], p.order[r.first:r.end]
	grid.Keys(keys, p.Points[0][r.first:r.end], p.Points[1][r.first:r.end], p.Points[2][r.first:r.end], &l.axes)
	starts = p.sorter.starts[r.first:r.end:r.end][:l.cells+1]
	clear(starts)
	cursors := starts[1:]
	for _, key := range keys {
		cursors[key]++
	}
	exclusiveSum(cursors, 0)
	for i, key := range keys {
		order[cursors[key]] = Ref(i)
		cursors[key]++
	}
	p.permuteToSpare(r, 0, r.len())
	p.copyFromSpare(r, 0, r.len())
	return starts
}
