package lua

import (
	"maps"
	"slices"
)

// maxPending is the most new indices that are inserted into the order one by one. For more, it is sorted afresh.
const maxPending = 32

// sparse holds the indices of a table that lie far beyond its array. They are sorted only when a traversal needs
// it. A nil *sparse is empty.
type sparse struct {
	values  map[int]Value
	peak    int   // the most values that it has had, as a Go map does not shrink
	highest int   // no index is above it, though it may have been removed
	order   []int // ascending; it may still list indices that have been removed
	pending []int // added since order was made; it stops growing past maxPending
}

// set reports whether the map has grown.
func (p *sparse) set(i int, value Value) bool {
	before := len(p.values)
	p.values[i] = value
	p.highest = max(p.highest, i)
	if len(p.values) > before && len(p.pending) <= maxPending {
		p.pending = append(p.pending, i)
	}
	grown := len(p.values) > p.peak
	p.peak = max(p.peak, len(p.values))
	return grown
}

// take removes an index, and returns the value that it had.
func (p *sparse) take(i int) Value {
	if p == nil {
		return Nil
	}
	value := p.values[i]
	delete(p.values, i)
	return value
}

// last returns the greatest index, or 0 if there is none.
func (p *sparse) last() int {
	if p == nil || len(p.values) == 0 {
		return 0
	}
	if p.values[p.highest].IsNil() {
		p.sort()
		for p.values[p.order[len(p.order)-1]].IsNil() {
			p.order = p.order[:len(p.order)-1]
		}
		p.highest = p.order[len(p.order)-1]
	}
	return p.highest
}

// next returns the least index above the given one.
func (p *sparse) next(after int) (int, bool) {
	if p == nil {
		return 0, false
	}
	p.sort()
	from, _ := slices.BinarySearch(p.order, after+1)
	for _, i := range p.order[from:] {
		if !p.values[i].IsNil() {
			return i, true
		}
	}
	return 0, false
}

func (p *sparse) sort() {
	if len(p.pending) > maxPending || len(p.order) > 2*len(p.values) {
		p.order = slices.Sorted(maps.Keys(p.values))
		p.pending = p.pending[:0]
	}
	for _, i := range p.pending {
		if at, found := slices.BinarySearch(p.order, i); !found {
			p.order = slices.Insert(p.order, at, i)
		}
	}
	p.pending = p.pending[:0]
	// A work list takes its first key again and again, and would otherwise pass all the earlier ones each time.
	for len(p.order) > 0 && p.values[p.order[0]].IsNil() {
		p.order = p.order[1:]
	}
}
