package pack

import (
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
)

const (
	maxBuckets = 512
	maxStripes = 64
)

// radix partitions stripes of the input, by the high bits of their keys, into buckets that are
// small enough to sort in cache. Only a sum over stripes × buckets is serial.
type radix struct {
	*sorter
	keyed   []keyed              // by bucket
	cursors [][maxBuckets]uint32 // by stripe: where its next point of each bucket goes
	bounds  [maxBuckets + 1]uint32
	shift   uint // from a key to its bucket

	countStripes, moveStripes, sortBuckets, copyRefs func(w *jobs.Worker, lo, hi int)
}

type keyed struct {
	key uint32
	ref Ref
}

func (r *radix) init(of *sorter) {
	r.sorter = of
	r.countStripes = r.countRange
	r.moveStripes = r.moveRange
	r.sortBuckets = r.sortRange
	r.copyRefs = func(_ *jobs.Worker, lo, hi int) {
		for i, p := range r.keyed[lo:hi] {
			r.order[lo+i] = p.ref
		}
	}
}

func stripesFor(n int) int { return min(1+n/4096, maxStripes) }

func (r *radix) reserve(n int) {
	r.keyed = grow.Scratch(r.keyed, n)
	r.cursors = grow.Reserve(r.cursors, stripesFor(cap(r.keyed)))
}

func (r *radix) sort(w *jobs.Worker) {
	n, cells := r.input.Len(), r.layout.cells
	r.shift = 0
	for cells > maxBuckets && (cells-1)>>r.shift >= min(1+n/256, maxBuckets) {
		r.shift++
	}
	buckets := (cells-1)>>r.shift + 1
	r.cursors = r.cursors[:min(stripesFor(n), len(r.input.parts))]
	w.For(len(r.cursors), r.countStripes)
	var sum uint32
	for bucket := range buckets {
		for stripe := range r.cursors {
			count := r.cursors[stripe][bucket]
			r.cursors[stripe][bucket] = sum
			sum += count
		}
		r.bounds[bucket+1] = sum
	}
	w.For(len(r.cursors), r.moveStripes)
	if r.shift > 0 {
		w.For(buckets, r.sortBuckets)
		return
	}
	// Each bucket is one cell, so the partition was the whole sort.
	copy(r.starts, r.bounds[:buckets+1])
	w.For(n, r.copyRefs)
}

// stripe returns the range of parts in a stripe.
func (r *radix) stripe(i int) (lo, hi int) {
	parts, stripes := len(r.input.parts), len(r.cursors)
	return i * parts / stripes, (i + 1) * parts / stripes
}

func (r *radix) countRange(_ *jobs.Worker, lo, hi int) {
	shift := r.shift % 32 // the remainders spare the checks of shifts and bounds
	for stripe := lo; stripe < hi; stripe++ {
		counts := &r.cursors[stripe]
		clear(counts[:])
		first, end := r.stripe(stripe)
		for _, key := range r.keys[r.input.offsets[first]:r.input.offsets[end]] {
			counts[key>>shift%maxBuckets]++
		}
	}
}

func (r *radix) moveRange(_ *jobs.Worker, lo, hi int) {
	shift, dst := r.shift%32, r.keyed
	for stripe := lo; stripe < hi; stripe++ {
		cursors := &r.cursors[stripe]
		for part, end := r.stripe(stripe); part < end; part++ {
			first := Ref(part << partBits)
			for row, key := range r.keysOf(part) {
				cursor := &cursors[key>>shift%maxBuckets]
				dst[*cursor] = keyed{key: key, ref: first + Ref(row)}
				*cursor++
			}
		}
	}
}

func (r *radix) sortRange(_ *jobs.Worker, lo, hi int) {
	cursors, order := r.starts[1:], r.order
	for bucket := lo; bucket < hi; bucket++ {
		points := r.keyed[r.bounds[bucket]:r.bounds[bucket+1]]
		own := cursors[bucket<<r.shift : min((bucket+1)<<r.shift, r.layout.cells)]
		clear(own)
		for _, p := range points {
			cursors[p.key]++
		}
		exclusiveSum(own, r.bounds[bucket])
		for _, p := range points {
			order[cursors[p.key]] = p.ref
			cursors[p.key]++
		}
	}
}
