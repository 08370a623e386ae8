package cells

import (
	"math"

	"github.com/skein/skein/internal/kernel/columns"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// sorter is a stable counting sort in two levels. Stripes of the input deal their
// points into buckets of consecutive cells, and then each bucket is sorted alone, in
// cache. Only a sum over stripes × buckets is serial, and being stable, the result
// does not depend on how many there are of either.
type sorter struct {
	keys    []uint32 // in the input's order
	dealt   []keyed  // by bucket
	cursors [][maxBuckets]uint32
	bounds  [maxBuckets + 1]uint32 // of the buckets in dealt
	shift   uint                   // from a key to its bucket

	keyStripes, dealStripes, sortBuckets func(w *jobs.Worker, lo, hi int)
}

type keyed struct {
	key uint32
	ref Ref
}

const (
	maxBuckets = 512
	maxStripes = 64
)

func (g *Grid) sort(w *jobs.Worker) (ok bool) {
	n := g.Len()
	g.keys, g.dealt, g.starts = Resize(g.keys, n), Resize(g.dealt, n), Resize(g.starts, max(g.cells+1, n*3/4))[:g.cells+1]
	g.starts[0], g.starts[g.cells] = 0, uint32(n)
	if n == 0 {
		return true
	}
	for g.shift = 0; (g.cells-1)>>g.shift >= min(1+n/1024, maxBuckets); {
		g.shift++
	}
	buckets, stripes := (g.cells-1)>>g.shift+1, min(1+n/8192, len(g.parts), maxStripes)
	if g.cursors == nil {
		g.cursors = make([][maxBuckets]uint32, maxStripes)
	}
	g.cursors = g.cursors[:stripes]

	w.For(stripes, g.keyStripes)
	if g.firstBad.Load() != math.MaxUint64 {
		return false
	}
	var sum uint32
	for bucket := range buckets {
		for stripe := range g.cursors {
			cursor := &g.cursors[stripe][bucket]
			*cursor, sum = sum, sum+*cursor
		}
		g.bounds[bucket+1] = sum
	}
	w.For(stripes, g.dealStripes)
	w.For(buckets, g.sortBuckets)
	return true
}

// stripe returns the range of parts in a stripe.
func (g *Grid) stripe(i int) (lo, hi int) {
	return i * len(g.parts) / len(g.cursors), (i + 1) * len(g.parts) / len(g.cursors)
}

func (g *Grid) keysOf(part int) []uint32 { return g.keys[g.offsets[part]:g.offsets[part+1]] }

func (g *Grid) keyRange(_ *jobs.Worker, lo, hi int) {
	shift := g.shift % 32
	for stripe := lo; stripe < hi; stripe++ {
		counts := &g.cursors[stripe]
		clear(counts[:])
		for part, end := g.stripe(stripe); part < end; part++ {
			keys, p := g.keysOf(part), &g.parts[part]
			if g.inside(p) {
				grid.Keys(keys, p[0], p[1], p[2], &g.axes)
			} else {
				g.keyStrays(keys, part)
			}
			for _, key := range keys {
				counts[key>>shift%maxBuckets]++
			}
		}
	}
}

func (g *Grid) inside(p *grid.Points) bool {
	for axis, period := range g.period {
		least, most := float32(-math.MaxFloat32), float32(math.MaxFloat32)
		if period > 0 {
			least, most = 0, math.Nextafter32(period, 0)
		}
		if columns.FirstOutside(p[axis], least, most) < len(p[axis]) {
			return false
		}
	}
	return true
}

// keyStrays is the slow way, for a part with points to wrap or to report.
func (g *Grid) keyStrays(keys []uint32, part int) {
	g.strays.Store(true)
	for row := range keys {
		keys[row] = 0
		for axis, period := range g.period {
			x := g.parts[part][axis][row]
			if finite := vec.Abs(x) <= math.MaxFloat32; !finite {
				g.report(Ref(part<<partBits | row))
				return
			}
			if period > 0 {
				x = vec.Wrap(x, period)
			}
			keys[row] += uint32(g.axes[axis].Cell(x) * g.axes[axis].Stride)
		}
	}
}

func (g *Grid) report(bad Ref) {
	for first := g.firstBad.Load(); uint64(bad) < first && !g.firstBad.CompareAndSwap(first, uint64(bad)); {
		first = g.firstBad.Load()
	}
}

func (g *Grid) dealRange(_ *jobs.Worker, lo, hi int) {
	shift, dealt := g.shift%32, g.dealt
	for stripe := lo; stripe < hi; stripe++ {
		cursors := &g.cursors[stripe]
		for part, end := g.stripe(stripe); part < end; part++ {
			first := Ref(part << partBits)
			for row, key := range g.keysOf(part) {
				cursor := &cursors[key>>shift%maxBuckets]
				dealt[*cursor] = keyed{key, first + Ref(row)}
				*cursor++
			}
		}
	}
}

func (g *Grid) sortRange(_ *jobs.Worker, lo, hi int) {
	// Each cell's cursor comes to rest at its end, which is the start of the next.
	cursors, refs := g.starts[1:], g.Refs
	for bucket := lo; bucket < hi; bucket++ {
		points := g.dealt[g.bounds[bucket]:g.bounds[bucket+1]]
		own := cursors[bucket<<g.shift : min((bucket+1)<<g.shift, g.cells)]
		clear(own)
		for _, p := range points {
			cursors[p.key]++
		}
		sum := g.bounds[bucket]
		for i, count := range own {
			own[i], sum = sum, sum+count
		}
		for _, p := range points {
			refs[cursors[p.key]] = p.ref
			cursors[p.key]++
		}
	}
}
