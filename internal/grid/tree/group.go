package tree

import (
	"math"
	"unsafe"

	"github.com/skein/skein/internal/kernel"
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
	search  abi.Search
	groups  [grid.Lanes * 4]abi.Group // a group of the tree may be cut into vectors
	ranks   []abi.Rank
	batches []abi.Batch // of one point, for a twin
	out     int         // how many points of the block are in groups so far
}

// Hints tell a tree about the kernel that it finds candidates for. They change no result.
type Hints struct {
	Columns []unsafe.Pointer // those of 4 bytes a number that it reads of its neighbours
	Cost    int              // see [abi.Program]
}

// Searches yields the groups of the block with all that may be their neighbours: usually all of them at once.
func (l *lister) Searches(hints *Hints, yield func(*abi.Search) bool) {
	copy(l.candidates.shortlist.pairing.Prefetched[3:], hints.Columns)
	groups := l.beginBlock(hints.Cost)
	l.aimSearch()
	c := &l.candidates
	if l.pass.Nearest == 0 && c.shortlist.made && kernel.Active() != kernel.Go {
		c.reset()
		width := c.shortlist.narrowed.width()
		for i, group := range groups {
			first, n := l.source.Group(int(group))
			for vector := 0; vector*width < n; vector++ {
				lo := vector * width
				hi, batches, candidates := min(lo+width, n), len(c.Batches), c.Len
				c.takeShortlist(i, vector)
				l.addGroup(i, first, lo, hi).LoBatch = uint32(batches)
				l.tested += (hi - lo) * (c.Len - candidates)
			}
		}
		l.flush(c.Slots, c.Batches, yield)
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
		return l.flush(l.candidates.Slots, l.candidates.Batches, yield)
	}
	return l.candidates.Around(i, func(lo, hi int) bool {
		l.tested += (hi - lo) * l.candidates.Len
		if kernel.Active() == kernel.Go {
			return l.searchPoints(i, first, lo, hi, yield)
		}
		l.addGroup(i, first, lo, hi)
		return l.flush(l.candidates.Slots, l.candidates.Batches, yield)
	})
}

// searchPoints yields some lanes of a group one by one, each with only its likely neighbours. A twin branches on each
// candidate, and no predictor could guess those of the whole group.
func (l *lister) searchPoints(i, first, lo, hi int, yield func(*abi.Search) bool) bool {
	l.fillTile()
	for lane := lo; lane < hi; lane++ {
		point, reach := l.source.point(first+lane), l.candidates.reach(l.each[i].radii[lane])
		l.batches = append(l.batches[:0], l.candidates.Batches...)
		var inTile, listed uint32
		for k := range l.batches {
			b := &l.batches[k]
			run, isPlain := grid.Run{Lo: inTile, Hi: inTile + b.Hi - b.Lo}, b.Plain == b.Hi
			center := [3]float32{point[0] - b.Own[0], point[1] - b.Own[1], point[2] - b.Own[2]}
			inTile = run.Hi
			b.Lo, b.Plain = listed, listed
			listed += listLikely(l.hits.IDs[listed:], &l.tile, run, center, reach*reach*grid.Slack)
			b.Hi = listed
			if isPlain {
				b.Plain = listed
			}
		}
		l.addGroup(i, first, lane, lane+1)
		if !l.flush(l.hits.IDs, l.batches, yield) {
			return false
		}
	}
	return true
}

// listLikely lists, without a branch, the ids in a run of a tile whose squared distance is at most a limit.
//
//go:noinline // alone, its loop stays in registers
func listLikely(dst []int32, tile *grid.Tile, run grid.Run, center [3]float32, limit float32) (n uint32) {
	ids := tile.IDs[run.Lo:run.Hi]
	xs := tile.Points[0][run.Lo:][:len(ids)]
	ys := tile.Points[1][run.Lo:][:len(ids)]
	zs := tile.Points[2][run.Lo:][:len(ids)]
	centerX, centerY, centerZ := center[0], center[1], center[2]
	for i, id := range ids {
		dst[n] = id
		n += uint32(grid.One(grid.Length2(xs[i]-centerX, ys[i]-centerY, zs[i]-centerZ) <= limit))
	}
	return n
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
func (l *lister) flush(slots []int32, batches []abi.Batch, yield func(*abi.Search) bool) bool {
	s := &l.search
	s.Candidates = &slots[0]
	s.Batches = &batches[:1][0]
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
