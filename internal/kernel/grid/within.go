package grid

import (
	"math"

	"github.com/skein/skein/internal/kernel"
)

// Probes is a search in each lane. A lane passes the points that are nearer to its centre than its radius plus any
// radius of their own, unless they have layers and none is wanted, or their ids are among those that it skips.
type Probes struct {
	Centers [3][Lanes]float32
	Radii   [Lanes]float32
	Wanted  [Lanes]uint32

	// Shifts is empty, or has for each point what is first subtracted from a centre. See abi.Batch.
	Shifts Points

	// An id passes if id+bias, wrapping around, is above limit.
	bias, limit [Lanes]int32
}

// Skip makes a lane reject the ids from lo to hi, both included.
func (p *Probes) Skip(lane int, lo, hi int32) {
	p.bias[lane] = math.MinInt32 - lo
	p.limit[lane] = math.MinInt32 + (hi - lo)
}

// SkipAll makes a lane reject every point.
func (p *Probes) SkipAll(lane int) { p.limit[lane] = math.MaxInt32 }

// Hits is a list of neighbours.
type Hits struct {
	Offsets   Points
	IDs       []int32
	Distance2 []float32
	Ends      [Lanes]uint32 // where those of each lane end

	// The assembly's scratch, for each vector of points that a lane tests: which passed, and its place and the lane.
	masks, places []uint32
}

// Reserve makes room for n hits.
func (h *Hits) Reserve(n int) {
	n += Lanes
	for axis := range h.Offsets {
		h.Offsets[axis] = make([]float32, n)
	}
	h.IDs = make([]int32, n)
	h.Distance2 = make([]float32, n)
	h.masks = make([]uint32, n/4+2*Lanes)
	h.places = make([]uint32, n/4+2*Lanes)
}

// Within lists which of the first n points of src pass each lane from lo up to hi. There must be room for all to pass.
// The radii and the layers of src may be empty.
func Within(dst *Hits, src *Tile, n int, probes *Probes, lo, hi int) {
	clear(dst.Ends[:])
	if n == 0 {
		return
	}
	if set := kernel.Active(); set != kernel.Go {
		within(set, dst, src, n, probes, lo, hi)
		for lane := lo + 1; lane < hi; lane++ { // the assembly leaves out a lane with no hit
			dst.Ends[lane] = max(dst.Ends[lane], dst.Ends[lane-1])
		}
		return
	}
	end := 0
	for lane := lo; lane < hi; lane++ {
		end = probes.list(dst, end, src, n, lane)
		dst.Ends[lane] = uint32(end)
	}
}

// list appends the hits of one lane from the position end on, and returns the new end.
func (p *Probes) list(dst *Hits, end int, src *Tile, n, lane int) int {
	xs, ys, zs := src.Points[0][:n], src.Points[1][:n], src.Points[2][:n]
	centerX, centerY, centerZ := p.Centers[0][lane], p.Centers[1][lane], p.Centers[2][lane]
	for i, id := range src.IDs[:n] {
		x, y, z := centerX, centerY, centerZ
		if len(p.Shifts[0]) > 0 {
			x, y, z = x-p.Shifts[0][i], y-p.Shifts[1][i], z-p.Shifts[2][i]
		}
		x, y, z = xs[i]-x, ys[i]-y, zs[i]-z
		d2, reach := Length2(x, y, z), p.Radii[lane]
		if len(src.Radii) > 0 {
			reach = positive(reach + src.Radii[i])
		}
		if d2 >= reach*reach || id+p.bias[lane] <= p.limit[lane] {
			continue
		}
		if len(src.Layers) == 0 || src.Layers[i]&p.Wanted[lane] != 0 {
			dst.Offsets[0][end], dst.Offsets[1][end], dst.Offsets[2][end] = x, y, z
			dst.IDs[end] = id
			dst.Distance2[end] = d2
			end++
		}
	}
	return end
}
