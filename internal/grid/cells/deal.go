package cells

import (
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
)

const (
	maxBuckets = 512
	maxStripes = 64
)

// A dealer has stripes of the input deal their points into buckets that are small enough to sort
// in cache. Only a sum over stripes × buckets is serial.
type dealer struct {
	*Grid
	dealt   []keyed // by bucket
	cursors [][maxBuckets]uint32
	bounds  [maxBuckets + 1]uint32 // of the buckets in dealt
	shift   uint                   // from a key to its bucket

	countStripes, dealStripes, sortBuckets func(w *jobs.Worker, lo, hi int)
}

type keyed struct {
	key uint32
	ref Ref
}

func (d *dealer) init(g *Grid) {
	d.Grid, d.countStripes, d.dealStripes, d.sortBuckets = g, d.countRange, d.dealRange, d.sortRange
}

// reserve is called whichever way sorts, so that a change of way allocates nothing.
func (d *dealer) reserve() {
	if d.dealt = grow.Scratch(d.dealt, d.Len()); d.cursors == nil {
		d.cursors = make([][maxBuckets]uint32, maxStripes)
	}
}

func (d *dealer) sort(w *jobs.Worker) {
	n := d.Len()
	for d.shift = 0; (d.cells-1)>>d.shift >= min(1+n/1024, maxBuckets); {
		d.shift++
	}
	buckets, stripes := (d.cells-1)>>d.shift+1, min(1+n/8192, len(d.parts), maxStripes)
	d.cursors = d.cursors[:stripes]
	w.For(stripes, d.countStripes)
	var sum uint32
	for bucket := range buckets {
		for stripe := range d.cursors {
			cursor := &d.cursors[stripe][bucket]
			*cursor, sum = sum, sum+*cursor
		}
		d.bounds[bucket+1] = sum
	}
	w.For(stripes, d.dealStripes)
	w.For(buckets, d.sortBuckets)
}

// stripe returns the range of parts in a stripe.
func (d *dealer) stripe(i int) (lo, hi int) {
	return i * len(d.parts) / len(d.cursors), (i + 1) * len(d.parts) / len(d.cursors)
}

func (d *dealer) countRange(_ *jobs.Worker, lo, hi int) {
	shift := d.shift % 32
	for stripe := lo; stripe < hi; stripe++ {
		counts := &d.cursors[stripe]
		clear(counts[:])
		first, end := d.stripe(stripe)
		for _, key := range d.keys[d.offsets[first]:d.offsets[end]] {
			counts[key>>shift%maxBuckets]++
		}
	}
}

func (d *dealer) dealRange(_ *jobs.Worker, lo, hi int) {
	shift, dealt := d.shift%32, d.dealt
	for stripe := lo; stripe < hi; stripe++ {
		cursors := &d.cursors[stripe]
		for part, end := d.stripe(stripe); part < end; part++ {
			first := Ref(part << partBits)
			for row, key := range d.keysOf(part) {
				cursor := &cursors[key>>shift%maxBuckets]
				dealt[*cursor] = keyed{key, first + Ref(row)}
				*cursor++
			}
		}
	}
}

func (d *dealer) sortRange(_ *jobs.Worker, lo, hi int) {
	cursors, refs := d.starts[1:], d.Refs
	for bucket := lo; bucket < hi; bucket++ {
		points := d.dealt[d.bounds[bucket]:d.bounds[bucket+1]]
		own := cursors[bucket<<d.shift : min((bucket+1)<<d.shift, d.cells)]
		clear(own)
		for _, p := range points {
			cursors[p.key]++
		}
		toCursors(own, d.bounds[bucket])
		for _, p := range points {
			refs[cursors[p.key]] = p.ref
			cursors[p.key]++
		}
	}
}
