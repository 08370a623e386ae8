package cells

import (
	"math"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/columns"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// sorter is a stable counting sort by cell. It cuts the cells into buckets, and sorts each
// alone. There are two ways to bring a bucket its points: a picker, for input that is nearly in
// order, and a dealer, for any. Being stable, the result depends on neither that choice nor the cuts.
type sorter struct {
	keys     []uint32 // in the input's order
	spans    []span   // of the keys of each part
	keyParts func(w *jobs.Worker, lo, hi int)

	picker picker
	dealer dealer
}

type span struct{ least, most uint32 }

func (g *Grid) initSorter() {
	g.keyParts = g.keyRange
	g.picker.init(g)
	g.dealer.init(g)
}

func (g *Grid) sort(w *jobs.Worker) (ok bool) {
	n := g.Len()
	g.keys, g.spans = grow.Scratch(g.keys, n+grid.Lanes), grow.Scratch(g.spans, len(g.parts))
	g.starts = grow.Scratch(g.starts, max(g.cells+1, n*3/4))[:g.cells+1]
	g.starts[0], g.starts[g.cells] = 0, uint32(n)
	if n == 0 {
		return true
	}
	w.For(len(g.parts), g.keyParts)
	if g.firstBad.Load() != math.MaxUint64 {
		return false
	}
	g.dealer.reserve()
	if !g.picker.sort(w) {
		g.dealer.sort(w)
	}
	return true
}

func (g *Grid) keysOf(part int) []uint32 { return g.keys[g.offsets[part]:g.offsets[part+1]] }

func (g *Grid) keyRange(_ *jobs.Worker, lo, hi int) {
	for part := lo; part < hi; part++ {
		keys, p := g.keysOf(part), &g.parts[part]
		if g.inside(p) {
			grid.Keys(keys, p[0], p[1], p[2], &g.axes)
		} else {
			g.keyStrays(keys, part)
		}
		g.spans[part].least, g.spans[part].most = columns.Span(keys)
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

// toCursors turns counts of cells into their first slots. Each cell has the entry after its own
// in starts, so that its cursor comes to rest at its end, which is the start of the next.
func toCursors(counts []uint32, first uint32) {
	for i, count := range counts {
		counts[i], first = first, first+count
	}
}
