package merge

import "sync/atomic"

// pageItems is the capacity of a page, unless a single Extend has asked for more.
const pageItems = 256

// A page is a node of a [List].
type page[T any] struct {
	items []T
	next  *page[T]
	_     [96]byte // pads it to 128 bytes, as the next page in memory may belong to another worker
}

func newPage[T any]() *page[T] { return &page[T]{items: make([]T, 0, pageItems)} }

// Pool is the pages that some lists share. Memory then follows their total, which is far steadier from step to step
// than any one of them. The zero value is empty.
//
// Pages all come back at once, so taking one is a single atomic addition.
type Pool[T any] struct {
	pages []*page[T]
	taken atomic.Int64 // since Reset; those beyond the pool's own were made for the occasion
}

// Len returns the number of pages, free or in use. No list may be in use.
func (p *Pool[T]) Len() int { return len(p.pages) }

// take returns an empty page with room for at least n items. Any number of goroutines may call it at once.
func (p *Pool[T]) take(n int) (taken *page[T]) {
	if i := int(p.taken.Add(1)) - 1; i < len(p.pages) {
		taken = p.pages[i]
	} else {
		taken = newPage[T]()
	}
	if n > cap(taken.items) {
		taken.items = make([]T, 0, n)
	}
	taken.items = taken.items[:0]
	taken.next = nil
	return taken
}

// Reset takes back the pages of all its lists, which must be set to zero. It keeps a margin over what they used, so
// that a steady load does not allocate at each new peak: when the margin falls below a half, it grows to a whole.
func (p *Pool[T]) Reset() {
	used := int(p.taken.Swap(0))
	if used == 0 || len(p.pages) >= used*3/2+2 {
		return
	}
	for len(p.pages) < 2*used+4 {
		p.pages = append(p.pages, newPage[T]())
	}
}
