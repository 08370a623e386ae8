package jobs

import "slices"

// reduceBlocks is enough to keep 64 workers even. Changing it changes results.
const reduceBlocks = 512

// Reducer folds a range into one value in parallel. It cuts the range into blocks
// by its length alone and merges their values from left to right, so even a sum
// of floats has the same bits on any number of workers.
//
// A Reducer can be run many times, but not twice at once.
type Reducer[T any] struct {
	fold  func(w *Worker, lo, hi int) T // gives the value of a block
	merge func(left, right T) T         // gives that of two neighbouring ranges
	body  func(w *Worker, lo, hi int)   // foldBlocks, bound once so that Run does not allocate

	// These describe the run under way.
	items     int // the length of the range
	blockSize int // the items in each block but the last
	partials  []T // the value of each block
}

// NewReducer returns a reducer in which fold gives the value of the items in
// [lo, hi), and merge that of two neighbouring ranges.
func NewReducer[T any](fold func(w *Worker, lo, hi int) T, merge func(left, right T) T) *Reducer[T] {
	r := &Reducer[T]{fold: fold, merge: merge}
	r.body = r.foldBlocks
	return r
}

// Run returns the value of [0, n). For n ≤ 0 that is fold(w, 0, 0).
func (r *Reducer[T]) Run(w *Worker, n int) T {
	if n <= 0 {
		return r.fold(w, 0, 0)
	}
	r.items = n
	r.blockSize = (n-1)/reduceBlocks + 1
	blocks := (n-1)/r.blockSize + 1
	r.partials = slices.Grow(r.partials[:0], reduceBlocks)[:blocks]
	w.For(blocks, r.body)

	total := r.partials[0]
	for _, next := range r.partials[1:] {
		total = r.merge(total, next)
	}
	clear(r.partials)
	return total
}

// foldBlocks fills in the partial values of the blocks numbered [lo, hi).
func (r *Reducer[T]) foldBlocks(w *Worker, lo, hi int) {
	for b := lo; b < hi; b++ {
		first := b * r.blockSize
		r.partials[b] = r.fold(w, first, first+min(r.blockSize, r.items-first))
	}
}
