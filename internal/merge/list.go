package merge

import "sync"

const pageItems = 256

type page[T any] struct {
	items []T
	next  *page[T]
	_     [96]byte // the next page belongs to another worker
}

// Pool is the pages that some lists share. Memory then follows their total, which is
// far steadier from step to step than any one of them.
type Pool[T any] struct {
	mu             sync.Mutex
	spare          *page[T]
	made, returned int
}

func (p *Pool[T]) take(items int) *page[T] {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spare == nil {
		p.stock(p.made + 1)
	}
	taken := p.spare
	p.spare, taken.next = taken.next, nil
	if items > cap(taken.items) {
		taken.items = make([]T, 0, items)
	}
	return taken
}

func (p *Pool[T]) stock(pages int) {
	for ; p.made < pages; p.made++ {
		p.spare = &page[T]{items: make([]T, 0, pageItems), next: p.spare}
	}
}

// Restock keeps a margin over what the lists reset since the last call had used, so
// that a steady load does not allocate at each new peak. No list may be in use.
func (p *Pool[T]) Restock() {
	if p.returned > 0 && p.made < p.returned*3/2+2 {
		p.stock(2*p.returned + 4)
	}
	p.returned = 0
}

// List is a sequence that one job appends to. The zero value is empty.
type List[T any] struct{ first, last *page[T] }

// Extend appends n contiguous items, for the caller to fill.
func (l *List[T]) Extend(pool *Pool[T], n int) []T {
	p := l.last
	if p == nil || cap(p.items)-len(p.items) < n {
		if p = pool.take(n); l.last == nil {
			l.first = p
		} else {
			l.last.next = p
		}
		l.last = p
	}
	p.items = p.items[:len(p.items)+n]
	return p.items[len(p.items)-n:]
}

// Pages yields the items in order, never parting those of one Extend.
func (l *List[T]) Pages(yield func(items []T) bool) {
	for p := l.first; p != nil && yield(p.items); {
		p = p.next
	}
}

// Reset empties the list. No other list of the pool may be in use.
func (l *List[T]) Reset(pool *Pool[T]) {
	for l.first != nil {
		p := l.first
		clear(p.items)
		l.first, p.items = p.next, p.items[:0]
		p.next, pool.spare = pool.spare, p
		pool.returned++
	}
	l.last = nil
}
