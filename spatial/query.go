package spatial

import (
	"cmp"
	"math"
	"slices"

	"github.com/skein/skein/internal/grid/cells"
	"github.com/skein/skein/vec"
)

// Hit is a point that a query found.
type Hit struct {
	Index     int
	Offset    vec.Vec3 // from the centre of the query to the point
	Distance2 float32  // the offset's squared length
}

// Within appends to hits the points that are nearer to center than radius.
func (g *Grid) Within(hits []Hit, center vec.Vec3, radius float32) []Hit {
	g.cells.Near(center, radius, func(slot int, d vec.Vec3) bool {
		hits = append(hits, Hit{int(g.cells.Refs[slot]), d, d.LengthSquared()})
		return true
	})
	return hits
}

// InBox appends to indices the points in the box from lo to hi, its faces included.
// On a periodic axis the box may reach across the seam, as from -1 to 1.
func (g *Grid) InBox(indices []int, lo, hi vec.Vec3) []int {
	region := cells.Region{
		Lo: [3]float64{float64(lo.X), float64(lo.Y), float64(lo.Z)},
		Hi: [3]float64{float64(hi.X), float64(hi.Y), float64(hi.Z)},
	}
	for slot := range g.cells.Slots(&region) {
		if g.contains(&region, slot) {
			indices = append(indices, int(g.cells.Refs[slot]))
		}
	}
	return indices
}

func (g *Grid) contains(r *cells.Region, slot int) bool {
	for axis, column := range &g.cells.Points {
		x, lo, hi, period := float64(column[slot]), r.Lo[axis], r.Hi[axis], float64(g.cells.Period(axis))
		if period > 0 {
			if hi-lo >= period {
				continue
			}
			if lo, hi = lo-cells.Turns(lo, period), hi-cells.Turns(lo, period); x < lo {
				lo, hi = 0, hi-period
			}
		}
		if x < lo || x > hi {
			return false
		}
	}
	return true
}

// Nearest appends to hits the k points nearest to center, or all if there are fewer,
// nearest first. Of two at one distance, the lower index comes first.
func (g *Grid) Nearest(hits []Hit, center vec.Vec3, k int) []Hit {
	from, start := g.cells.Wrap(center), len(hits)
	if k = min(k, g.Len()); k <= 0 || center.Sub(center) != (vec.Vec3{}) {
		return hits
	}
	radius := float32(g.cells.Spacing()) * vec.Cbrt(float32(k)/32)
	for ; ; radius *= 2 {
		// Squares that overflow or vanish cannot tell a sphere from all of space.
		everywhere := radius*radius == 0 || radius > 1e18
		region := cells.Around(from, cells.Reach(radius))
		if everywhere {
			region = cells.Around(from, math.Inf(1))
		}
		hits = hits[:start]
		for slot := range g.cells.Slots(&region) {
			if hit := g.measure(from, slot); everywhere || hit.Distance2 < radius*radius {
				hits = keepNearest(hits, start, k, hit)
			}
		}
		if len(hits)-start == k {
			slices.SortFunc(hits[start:], compareHits)
			return hits
		}
	}
}

func compareHits(a, b Hit) int { return cmp.Or(cmp.Compare(a.Distance2, b.Distance2), a.Index-b.Index) }

// keepNearest offers a hit to hits[start:], a heap of at most k with the farthest on top.
func keepNearest(hits []Hit, start, k int, hit Hit) []Hit {
	if i := len(hits) - start; i < k {
		hits = append(hits, hit)
		for heap := hits[start:]; i > 0 && compareHits(heap[i], heap[(i-1)/2]) > 0; i = (i - 1) / 2 {
			heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
		}
		return hits
	}
	heap, i := hits[start:], 0
	if compareHits(hit, heap[0]) > 0 {
		return hits
	}
	for child := 1; child < k; i, child = child, 2*child+1 {
		if child+1 < k && compareHits(heap[child+1], heap[child]) > 0 {
			child++
		}
		if compareHits(hit, heap[child]) > 0 {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = hit
	return hits
}

func (g *Grid) measure(from [3]float32, slot int) Hit {
	d := g.cells.Between(from, slot)
	return Hit{int(g.cells.Refs[slot]), d, d.LengthSquared()}
}
