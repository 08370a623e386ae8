package merge

// List is a sequence that one job appends to, kept as a linked list of pages from a [Pool]. The zero value is empty.
type List[T any] struct {
	first *page[T] // where reading starts
	last  *page[T] // where Extend appends
}

// Extend appends n contiguous items, and returns them for the caller to fill. They hold anything at first, and
// stay in place until [Pool.Reset].
func (l *List[T]) Extend(pool *Pool[T], n int) []T {
	p := l.last
	if !l.Fits(n) {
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

// Fits reports whether n more items need no new page.
func (l *List[T]) Fits(n int) bool { return l.last != nil && cap(l.last.items)-len(l.last.items) >= n }
