package merge

// List is a sequence that one job appends to, kept as a linked list of pages from a [Pool]. The zero value is empty.
type List[T any] struct {
	first *page[T] // where reading starts
	last  *page[T] // where Extend appends
}

// Extend appends n contiguous items, and returns them for the caller to fill. They stay in place until Reset.
func (l *List[T]) Extend(pool *Pool[T], n int) []T {
	p := l.last
	if p == nil || cap(p.items)-len(p.items) < n {
		p = pool.take(n)
		if l.last == nil {
			l.first = p
		} else {
			l.last.next = p
		}
		l.last = p
	}
	p.items = p.items[:len(p.items)+n]
	return p.items[len(p.items)-n:]
}

// Pages yields the items in order, a page at a time. The items of one Extend are always in the same page.
func (l *List[T]) Pages(yield func(items []T) bool) {
	for p := l.first; p != nil; p = p.next {
		if !yield(p.items) {
			return
		}
	}
}

// Reset empties the list, and gives its pages back to the pool. It takes no lock, so no other list of the pool may
// be in use.
func (l *List[T]) Reset(pool *Pool[T]) {
	for items := range l.Pages {
		clear(items) // so that a free page keeps nothing alive
	}
	l.Release(pool)
}

// Release is [List.Reset] for a caller who has cleared the items.
func (l *List[T]) Release(pool *Pool[T]) {
	for l.first != nil {
		p := l.first
		l.first = p.next
		p.items = p.items[:0]

		p.next = pool.free
		pool.free = p
		pool.returned++
	}
	l.last = nil
}
