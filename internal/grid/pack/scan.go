package pack

import (
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
)

const (
	bucketsPerWorker = 2
	leastInBucket    = 2048

	// Past these, a radix partition is cheaper: the buckets that scan the average point, and the
	// cells that most parts are spread over.
	mostScans  = 3
	mostSpread = 1 << 18
)

// scan has each of a few large buckets scan the parts that overlap its range of cells, so no
// partitioning pass is needed. When rows are kept in order, a part lies in one bucket or two.
type scan struct {
	*sorter
	width   int                    // of a bucket, in cells
	firsts  [maxBuckets + 1]uint32 // the place in order of each bucket's first point
	scratch jobs.Scratch[grid.Picked]

	countBuckets, placeBuckets func(w *jobs.Worker, lo, hi int)
}

func (s *scan) init(of *sorter) {
	s.sorter = of
	s.countBuckets = s.countRange
	s.placeBuckets = s.placeRange
	s.scratch.Init = func(picked *grid.Picked) {
		picked.Keys = make([]uint32, PartSize+grid.Lanes)
		picked.IDs = make([]uint32, PartSize+grid.Lanes)
	}
}

// sort reports false, having done nothing, if the input is too far out of order.
func (s *scan) sort(w *jobs.Worker) bool {
	n, cells := s.input.Len(), s.layout.cells
	buckets := min(1+n/leastInBucket, bucketsPerWorker*w.Workers(), maxBuckets)
	s.width = (cells + buckets - 1) / buckets
	scans, scattered := 0, 0
	for part, span := range s.spans {
		points := len(s.keysOf(part))
		scans += points * int(span.most/uint32(s.width)-span.least/uint32(s.width)+1)
		if span.most-span.least > mostSpread {
			scattered += points
		}
	}
	if scans > mostScans*n || scattered > n/2 {
		return false
	}
	buckets = (cells + s.width - 1) / s.width
	w.For(buckets, s.countBuckets)
	exclusiveSum(s.firsts[:buckets], 0)
	w.For(buckets, s.placeBuckets)
	return true
}

// cellsOf returns the range of cells in a bucket.
func (s *scan) cellsOf(bucket int) (lo, hi uint32) {
	return uint32(bucket * s.width), uint32(min((bucket+1)*s.width, s.layout.cells))
}

// counting is the rows of a whole part.
var counting = func() (rows [PartSize]uint32) {
	for i := range rows {
		rows[i] = uint32(i)
	}
	return rows
}()

// each calls visit with the keys and rows of a bucket's points in each part, and the part's first Ref.
func (s *scan) each(w *jobs.Worker, bucket int, visit func(cursors, keys, rows []uint32, first Ref)) {
	picked := s.scratch.Get(w)
	defer s.scratch.Put(w, picked)
	lo, hi := s.cellsOf(bucket)
	for part, span := range s.spans {
		switch keys, first := s.keysOf(part), Ref(part<<partBits); {
		case span.least >= lo && span.most < hi:
			visit(s.starts[1:], keys, counting[:], first)
		case span.least < hi && span.most >= lo:
			n := grid.Pick(picked, keys, lo, hi, 0)
			visit(s.starts[1:], picked.Keys[:n], picked.IDs, first)
		}
	}
}

func (s *scan) countRange(w *jobs.Worker, first, end int) {
	for bucket := first; bucket < end; bucket++ {
		lo, hi := s.cellsOf(bucket)
		clear(s.starts[lo+1 : hi+1])
		total := 0
		s.each(w, bucket, func(counts, keys, _ []uint32, _ Ref) {
			total += len(keys)
			for _, key := range keys {
				counts[key]++
			}
		})
		s.firsts[bucket] = uint32(total)
	}
}

func (s *scan) placeRange(w *jobs.Worker, first, end int) {
	for bucket := first; bucket < end; bucket++ {
		lo, hi := s.cellsOf(bucket)
		exclusiveSum(s.starts[lo+1:hi+1], s.firsts[bucket])
		s.each(w, bucket, func(cursors, keys, rows []uint32, first Ref) {
			order, rows := s.order, rows[:len(keys)]
			for i, key := range keys {
				place := cursors[key]
				cursors[key] = place + 1
				order[place] = first + Ref(rows[i])
			}
		})
	}
}
