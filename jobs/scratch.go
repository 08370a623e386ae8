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

	shelves atomic.Pointer[[]*shelf[T]] // by seat; copied to grow
	mu      sync.Mutex                  // guards growth, and the shelf of nil workers
	loose   shelf[T]
}

type shelf[T any] struct {
	spare []*T
	_     linePad
}

// Get returns a value that no other job is using. It is as the last borrower on
// this worker left it, or new.
func (s *Scratch[T]) Get(w *Worker) *T {
	if w == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.take(&s.loose)
	}
	return s.take(s.shelf(w))
}

// Put hands back a value from [Scratch.Get].
func (s *Scratch[T]) Put(w *Worker, value *T) {
	if w == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.loose.push(value)
		return
	}
	s.shelf(w).push(value)
}

func (s *shelf[T]) push(value *T) { s.spare = append(s.spare, value) }

func (s *Scratch[T]) take(from *shelf[T]) *T {
	last := len(from.spare) - 1
	if last < 0 {
		return s.fresh()
	}
	value := from.spare[last]
	from.spare = from.spare[:last]
	return value
}

func (s *Scratch[T]) fresh() *T {
	padded := new(struct {
		value T
		_     linePad
	})
	if s.Init != nil {
		s.Init(&padded.value)
	}
	return &padded.value
}

func (s *Scratch[T]) shelf(w *Worker) *shelf[T] {
	if shelves := s.shelves.Load(); shelves != nil && w.seat < len(*shelves) && (*shelves)[w.seat] != nil {
		return (*shelves)[w.seat]
	}
	return s.furnish(w)
}

// furnish gives a shelf and a first value to all of w's pool at once, so that a
// worker that joins in late does not allocate then.
func (s *Scratch[T]) furnish(w *Worker) *shelf[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	var shelves []*shelf[T]
	if old := s.shelves.Load(); old != nil {
		shelves = slices.Clone(*old)
	}
	for _, each := range w.pool.all() {
		shelves = append(shelves, make([]*shelf[T], max(0, each.seat+1-len(shelves)))...)
		if shelves[each.seat] == nil {
			added := &shelf[T]{spare: make([]*T, 0, len(linePad{})/4)}
			added.push(s.fresh())
			shelves[each.seat] = added
		}
	}
	s.shelves.Store(&shelves)
	return shelves[w.seat]
}

// seatMap numbers the workers of all open pools, densely and without overlap,
// which lets a Scratch find a worker's shelf by index whatever its pool.
type seatMap struct {
	mu    sync.Mutex
	taken []bool
}

var seats seatMap

func (m *seatMap) take() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	seat := slices.Index(m.taken, false)
	if seat < 0 {
		seat, m.taken = len(m.taken), append(m.taken, false)
	}
	m.taken[seat] = true
	return seat
}

func (m *seatMap) release(seat int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.taken[seat] = false
}
