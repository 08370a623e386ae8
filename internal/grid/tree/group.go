package tree

import (
	"math"

	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/rule/abi"
)

// What a search without sizes or layers reads in their place.
var (
	noSize    float32
	allLayers uint32 = math.MaxUint32
)

// grouper hands the groups of a block to the kernel of a rule, with their candidates. The tree's ids must be its slots.
type grouper struct {
	search abi.Search
	groups [grid.Lanes * 4]abi.Group // a group of the tree may be cut into vectors
	ranks  []abi.Rank
	out    int // how many points of the block are in groups so far
}

// Searches yields the groups of the block with all that may be their neighbours: usually all of them at once.
func (l *lister) Searches(hints *abi.Hints, yield func(*abi.Search) bool) {
	copy(l.candidates.shortlist.pairing.Prefetched[3:], hints.Columns)
	groups := l.beginBlock(hints.Cost)
	l.aimSearch()
	c := &l.candidates
	if l.pass.Nearest == 0 && c.shortlist.made {
		c.reset()
		width := c.shortlist.narrowed.width()
		for i, group := range groups {
			first, n := l.source.Group(int(group))
			for lo := 0; lo < n; lo += width {
				hi, batches, candidates := min(lo+width, n), len(c.Batches), c.Len
				c.takeShortlist(i, lo)
				l.addGroup(i, first, lo, hi).LoBatch = uint32(batches)
				l.tested += (hi - lo) * (c.Len - candidates)
			}
		}
		l.flush(yield)
		return
	}
	for i, group := range groups {
		if !l.searchGroup(i, int(group), yield) {
			return
		}
	}
}

// searchGroup yields the block's group number i alone.
func (l *lister) searchGroup(i, group int, yield func(*abi.Search) bool) bool {
	first, n := l.source.Group(group)
	if l.pass.Nearest > 0 {
		l.candidates.reset()
		l.rankNearest(i, group)
		l.addGroup(i, first, 0, n).HiRank = uint32(len(l.ranks))
		return l.flush(yield)
	}
	return l.candidates.Around(i, func(lo, hi int) bool {
		l.addGroup(i, first, lo, hi)
		l.tested += (hi - lo) * l.candidates.Len
		return l.flush(yield)
	})
}

// aimSearch sets what is the same for all groups of a pass.
func (l *lister) aimSearch() {
	s, target := &l.search, &l.view.points
	*s = abi.Search{Groups: l.groups[:0], Sizes: &noSize, Layers: &allLayers}
	l.out = 0
	for axis := range s.Centers {
		s.Centers[axis] = &l.source.Points[axis][0]
	}
	if l.pass.Among.Len() == 0 {
		return
	}
	for axis := range s.Points {
		s.Points[axis] = &target.Points[axis][0]
	}
	if len(target.Radii) > 0 {
		s.Sizes, s.SizeMask = &target.Radii[0], -1
	}
	if len(target.Layers) > 0 {
		s.Layers, s.LayerMask = &target.Layers[0], -1
	}
}

// addGroup adds the lanes from lo up to hi of the block's group number i, which begins at the slot first.
// They get all the batches that there are.
func (l *lister) addGroup(i, first, lo, hi int) *abi.Group {
	g, each := &l.groups[len(l.search.Groups)], &l.each[i]
	l.search.Groups = l.search.Groups[:len(l.search.Groups)+1]
	g.First = first + lo
	g.Len = hi - lo
	g.Out = l.out
	l.out += g.Len
	g.Self = g.First
	if l.pass.Among != l.source {
		g.Self = -2 * grid.Lanes
	}
	g.Radii = &each.radii[lo]
	g.Wanted = &each.wanted[lo]
	g.LoBatch, g.HiBatch = 0, uint32(len(l.candidates.Batches))
	g.HiRank = 0
	return g
}

// flush yields the groups that have been added.
func (l *lister) flush(yield func(*abi.Search) bool) bool {
	s := &l.search
	s.Candidates = &l.candidates.Slots[0]
	s.Batches = &l.candidates.Batches[:1][0]
	if len(l.ranks) > 0 {
		s.Ranks = &l.ranks[0]
	}
	more := yield(s)
	s.Groups = s.Groups[:0]
	return more
}

// rankNearest turns the lists of the nearest of a group's points into ranks.
func (l *lister) rankNearest(i, group int) {
	first, _ := l.source.Group(group)
	l.ranks = l.ranks[:0]
	l.listNearest(i, group, func(id, lo, hi int) bool {
		for len(l.ranks) < hi-lo {
			l.ranks = append(l.ranks, emptyRank)
		}
		for place := range hi - lo {
			rank, lane := &l.ranks[place], id-first
			rank.Number[lane] = l.hits.IDs[lo+place]
			for axis := range rank.Offset {
				rank.Offset[axis][lane] = l.hits.Offsets[axis][lo+place]
			}
		}
		return true
	})
}

var emptyRank = func() (rank abi.Rank) {
	for lane := range rank.Number {
		rank.Number[lane] = noID
	}
	return rank
}()
