package jobs

// A scan or a sort cuts its input into at most maxBlocks blocks, which is enough to keep 64 workers even. Each has at
// least minBlock items, so that a short input costs little more than in a plain loop.
const (
	maxBlocks = 256
	minBlock  = 4096
)

// blocking cuts a range into blocks, by its length alone.
type blocking struct{ items, blocks int }

func cutIntoBlocks(items int) blocking {
	return blocking{items: items, blocks: min(max(1, items/minBlock), maxBlocks)}
}

func (b blocking) bounds(block int) (lo, hi int) {
	return b.items * block / b.blocks, b.items * (block + 1) / b.blocks
}

// Scanner computes prefix sums in parallel, which turn the sizes of things into their places side by side.
//
// The zero value is ready for use. It must not be copied, or run twice at once.
type Scanner[T ~int | ~int32 | ~int64 | ~uint32 | ~uint64] struct {
	blocking
	values    []T
	sums      [maxBlocks]T                // of each block, and then of all before it
	sum, scan func(w *Worker, lo, hi int) // bound once, so that Run does not allocate
}

// Run replaces each value with the sum of those before it, in parallel on w's pool, and returns the sum of all. So the
// sizes 3, 1, 2 become the offsets 0, 3, 4, and the total is 6.
func (s *Scanner[T]) Run(w *Worker, values []T) (total T) {
	if s.sum == nil {
		s.sum, s.scan = s.sumBlocks, s.scanBlocks
	}
	s.values = values
	s.blocking = cutIntoBlocks(len(values))
	w.For(s.blocks, s.sum)
	total = scanFrom(0, s.sums[:s.blocks])
	w.For(s.blocks, s.scan)
	s.values = nil
	return total
}

func (s *Scanner[T]) sumBlocks(_ *Worker, first, end int) {
	for block := first; block < end; block++ {
		lo, hi := s.bounds(block)
		var sum T
		for _, value := range s.values[lo:hi] {
			sum += value
		}
		s.sums[block] = sum
	}
}

func (s *Scanner[T]) scanBlocks(_ *Worker, first, end int) {
	for block := first; block < end; block++ {
		lo, hi := s.bounds(block)
		scanFrom(s.sums[block], s.values[lo:hi])
	}
}

func scanFrom[T ~int | ~int32 | ~int64 | ~uint32 | ~uint64](sum T, values []T) T {
	for i, value := range values {
		values[i] = sum
		sum += value
	}
	return sum
}
