package cells

import (
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
)

const (
	bucketsPerWorker = 2
	leastInBucket    = 2048

	// Past these, dealing is cheaper: buckets that look through the average point, and cells
	// that most parts are spread over.
	mostLooks  = 3
	mostSpread = 1 << 18
)

// A picker has each of a few large buckets pick its points out of the parts that can hold any.
// When rows are kept in the grid's order, a part lies in one bucket or two, and no point is moved twice.
type picker struct {
	*Grid
	width   int                    // of a bucket, in cells
	firsts  [maxBuckets + 1]uint32 // the first slot of each bucket
	scratch jobs.Scratch[grid.Picked]

	countBuckets, placeBuckets func(w *jobs.Worker, lo, hi int)
}

func (p *picker) init(g *Grid) {
	p.Grid, p.countBuckets, p.placeBuckets = g, p.countRange, p.placeRange
	p.scratch.Init = func(picked *grid.Picked) {
		picked.Keys, picked.IDs = make([]uint32, PartSize+grid.Lanes), make([]uint32, PartSize+grid.Lanes)
	}
}

// sort reports false, having done nothing, if the input is too far out of order.
func (p *picker) sort(w *jobs.Worker) bool {
	buckets := min(1+p.Len()/leastInBucket, bucketsPerWorker*w.Workers(), maxBuckets)
	p.width = (p.cells + buckets - 1) / buckets
	looks, scattered := 0, 0
	for part, s := range p.spans {
		n := p.offsets[part+1] - p.offsets[part]
		looks += n * int(s.most/uint32(p.width)-s.least/uint32(p.width)+1)
		if s.most-s.least > mostSpread {
			scattered += n
		}
	}
	if looks > mostLooks*p.Len() || scattered > p.Len()/2 {
		return false
	}
	buckets = (p.cells + p.width - 1) / p.width
	w.For(buckets, p.countBuckets)
	for bucket := range buckets {
		p.firsts[bucket+1] += p.firsts[bucket]
	}
	w.For(buckets, p.placeBuckets)
	return true
}

// cellsOf returns the range of cells in a bucket.
func (p *picker) cellsOf(bucket int) (lo, hi uint32) {
	return uint32(bucket * p.width), uint32(min((bucket+1)*p.width, p.cells))
}

// each calls visit with the keys and refs of a bucket's points, in order.
func (p *picker) each(w *jobs.Worker, bucket int, visit func(cursors, keys, refs []uint32)) {
	picked := p.scratch.Get(w)
	defer p.scratch.Put(w, picked)
	lo, hi := p.cellsOf(bucket)
	for part, s := range p.spans {
		if s.least < hi && s.most >= lo {
			n := grid.Pick(picked, p.keysOf(part), lo, hi, uint32(part<<partBits))
			visit(p.starts[1:], picked.Keys[:n], picked.IDs[:n])
		}
	}
}

func (p *picker) countRange(w *jobs.Worker, first, end int) {
	for bucket := first; bucket < end; bucket++ {
		lo, hi := p.cellsOf(bucket)
		clear(p.starts[lo+1 : hi+1])
		total := 0
		p.each(w, bucket, func(counts, keys, _ []uint32) {
			total += len(keys)
			for _, key := range keys {
				counts[key]++
			}
		})
		p.firsts[bucket+1] = uint32(total)
	}
}

func (p *picker) placeRange(w *jobs.Worker, first, end int) {
	for bucket := first; bucket < end; bucket++ {
		lo, hi := p.cellsOf(bucket)
		toCursors(p.starts[lo+1:hi+1], p.firsts[bucket])
		p.each(w, bucket, func(cursors, keys, refs []uint32) {
			sorted, refs := p.Refs, refs[:len(keys)]
			for i, key := range keys {
				slot := cursors[key]
				cursors[key], sorted[slot] = slot+1, Ref(refs[i])
			}
		})
	}
}
