package merge

import "sync"

// pageItems is the capacity of a page, unless a single Extend has asked for more.
const pageItems = 256

// A page is a node of a [List] or of a [Pool]'s free list.
type page[T any] struct {
	items []T
	next  *page[T]
	_     [96]byte // pads it to 128 bytes, as the next page in memory may belong to another worker
}

// Pool is the pages that some lists share. Memory then follows their total, which is far steadier from step to step
// than any one of them. The zero value is empty.
type Pool[T any] struct {
	mu        sync.Mutex // guards free and allocated while jobs extend their lists
	free      *page[T]   // the head of the free list
	allocated int        // the pages in all, free or in use
	returned  int        // the pages that lists have given back since Restock
}

// Len returns the number of pages, free or in use. No list may be in use.
func (p *Pool[T]) Len() int { return p.allocated }

// take returns an empty page with room for at least n items. Any number of goroutines may call it at once.
func (p *Pool[T]) take(n int) *page[T] {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.free == nil {
		p.growTo(p.allocated + 1)
	}
	taken := p.free
	p.free = taken.next
	taken.next = nil
	if n > cap(taken.items) {
		taken.items = make([]T, 0, n)
	}
	return taken
}

// growTo adds free pages until the pool has allocated the given number.
func (p *Pool[T]) growTo(pages int) {
	for ; p.allocated < pages; p.allocated++ {
		p.free = &page[T]{items: make([]T, 0, pageItems), next: p.free}
	}
}

// Restock keeps a margin over what the lists reset since the last call had used, so that a steady load does not
// allocate at each new peak. When the margin falls below a half, it grows to a whole. No list may be in use.
func (p *Pool[T]) Restock() {
	if p.returned > 0 && p.allocated < p.returned*3/2+2 {
		p.growTo(2*p.returned + 4)
	}
	p.returned = 0
}
