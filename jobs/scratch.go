package jobs

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Scratch lends jobs working memory of type T from a stack for each worker, with
// no lock or shared write. Unlike a [sync.Pool] it keeps every value for good.
//
// The zero value is ready for use, by any number of pools. It must not be copied.
type Scratch[T any] struct {
	// Init, if set before the first Get, prepares each new value.
	Init func(value *T)

	// lists is by worker id. The slice is copied to grow and never modified, so workers
	// read it with no lock.
	lists atomic.Pointer[[]*freeList[T]]

	mu     sync.Mutex  // guards shared, and is held to replace lists
	shared freeList[T] // the list of all nil workers
}

// A freeList is the values that one worker has to spare.
type freeList[T any] struct {
	values []*T // a stack, so that the next one out is the likeliest to be in the cache
	_      linePad
}

// freeListCapacity makes a list's array as large as a linePad even with 4-byte pointers,
// so that the arrays of two workers share no cache line.
const freeListCapacity = len(linePad{}) / 4

func (l *freeList[T]) push(value *T) { l.values = append(l.values, value) }

// Get returns a value that no other job is using. It is as the last borrower on
// this worker left it, or new.
func (s *Scratch[T]) Get(w *Worker) *T {
	if w == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.take(&s.shared)
	}
	return s.take(s.listOf(w))
}

// Put hands back a value from [Scratch.Get].
func (s *Scratch[T]) Put(w *Worker, value *T) {
	if w == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.shared.push(value)
		return
	}
	s.listOf(w).push(value)
}

// take pops a value from a list, or makes one if the list is empty.
func (s *Scratch[T]) take(from *freeList[T]) *T {
	last := len(from.values) - 1
	if last < 0 {
		return s.newValue()
	}
	value := from.values[last]
	from.values = from.values[:last]
	return value
}

// newValue pads the value, since the next one in memory may go to another worker.
func (s *Scratch[T]) newValue() *T {
	padded := new(struct {
		value T
		_     linePad
	})
	if s.Init != nil {
		s.Init(&padded.value)
	}
	return &padded.value
}

// listOf returns w's free list.
func (s *Scratch[T]) listOf(w *Worker) *freeList[T] {
	if lists := s.lists.Load(); lists != nil && w.id < len(*lists) && (*lists)[w.id] != nil {
		return (*lists)[w.id]
	}
	return s.addLists(w)
}

// addLists gives a free list and a first value to all of w's pool at once, so that a
// worker that joins in late does not allocate then. It returns w's list.
func (s *Scratch[T]) addLists(w *Worker) *freeList[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	var lists []*freeList[T]
	if old := s.lists.Load(); old != nil {
		lists = slices.Clone(*old)
	}
	for _, worker := range w.pool.all() {
		for len(lists) <= worker.id {
			lists = append(lists, nil)
		}
		if lists[worker.id] == nil {
			list := &freeList[T]{values: make([]*T, 0, freeListCapacity)}
			list.push(s.newValue())
			lists[worker.id] = list
		}
	}
	s.lists.Store(&lists)
	return lists[w.id]
}
