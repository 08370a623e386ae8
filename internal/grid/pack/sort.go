package pack

import (
	"math"
	"sync/atomic"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/columns"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// sorter is a parallel, stable counting sort by cell. It cuts the cells into buckets, and sorts
// each alone. There are two ways to bring a bucket its points: a scan, for input that is nearly in
// order, and a radix partition, for any. Being stable, the result depends on neither that choice
// nor the cuts.
//
// A cell's cursor is the entry after its own in starts. It comes to rest at the cell's end, which
// is the start of the next.
type sorter struct {
	// The sort under way.
	input  *Input
	layout layout
	order  []Ref // the result

	keys      []uint32      // in the input's order
	spans     []span        // of the keys of each part
	starts    []uint32      // the place in order of each cell's first point, and then the total
	unwrapped atomic.Bool   // some point lies outside the period
	firstBad  atomic.Uint64 // the lowest Ref that is not finite, or noneBad

	keyParts func(w *jobs.Worker, lo, hi int)
	scan     scan
	radix    radix
}

type span struct{ least, most uint32 }

const noneBad = math.MaxUint64

func (s *sorter) init() {
	s.keyParts = s.keyRange
	s.scan.init(s)
	s.radix.init(s)
}

func (s *sorter) reserve(n int) {
	s.keys = grow.Scratch(s.keys, n+grid.Lanes)
	s.starts = grow.Scratch(s.starts, n+grid.Lanes)
	s.radix.reserve(n)
}

// sort fills order, and starts. If some point is not finite, it returns the first such instead.
func (s *sorter) sort(w *jobs.Worker, input *Input, l *layout, order []Ref) (bad Ref, ok bool) {
	s.input = input
	s.layout = *l
	s.order = order
	s.spans = grow.Scratch(s.spans, len(input.parts))
	s.unwrapped.Store(false)
	s.firstBad.Store(noneBad)
	w.For(len(input.parts), s.keyParts)
	if bad := s.firstBad.Load(); bad != noneBad {
		return Ref(bad), false
	}
	s.starts[0] = 0
	if l.cube == 1 || !s.scan.sort(w) {
		s.radix.sort(w)
	}
	return 0, true
}

func (s *sorter) keysOf(part int) []uint32 {
	return s.keys[s.input.offsets[part]:s.input.offsets[part+1]]
}

func (s *sorter) keyRange(_ *jobs.Worker, lo, hi int) {
	for part := lo; part < hi; part++ {
		keys, p := s.keysOf(part), &s.input.parts[part]
		if s.inside(p) {
			grid.Keys(keys, p[0], p[1], p[2], &s.layout.axes)
		} else {
			s.wrapAndKey(keys, part)
		}
		s.spans[part].least, s.spans[part].most = columns.Span(keys)
	}
}

// inside reports whether all points of a part are finite and within the period.
func (s *sorter) inside(p *grid.Points) bool {
	for axis, period := range s.input.period {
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

// wrapAndKey is the slow way, for a part with points to wrap or to report.
func (s *sorter) wrapAndKey(keys []uint32, part int) {
	s.unwrapped.Store(true)
	for row := range keys {
		var p [3]float32
		for axis, period := range s.input.period {
			p[axis] = s.input.parts[part][axis][row]
			if !finite(p[axis]) {
				s.report(Ref(part<<partBits | row))
				return
			}
			if period > 0 {
				p[axis] = vec.Wrap(p[axis], period)
			}
		}
		keys[row] = s.layout.key(p)
	}
}

func (s *sorter) report(bad Ref) {
	for {
		first := s.firstBad.Load()
		if uint64(bad) >= first || s.firstBad.CompareAndSwap(first, uint64(bad)) {
			return
		}
	}
}

// exclusiveSum replaces each count by first plus the sum of those before it.
func exclusiveSum(counts []uint32, first uint32) {
	for i, count := range counts {
		counts[i] = first
		first += count
	}
}
