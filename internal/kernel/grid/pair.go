package grid

import (
	"unsafe"

	"github.com/skein/skein/internal/kernel"
)

// Groups is what is known of each group of points. Radii and Layers may be empty.
type Groups struct {
	Boxes  []Box
	Radii  []float32 // the largest
	Layers []uint32  // the union
}

// MaxPaired is the longest list that [Pairing.Pair] takes.
const MaxPaired = 512

// PrefetchedColumns is room for the positions and three more, such as velocities.
const PrefetchedColumns = 6

// Pairing is a [Query] in each lane, in open space. Its kernels serve all the lanes in one
// call, since short calls that each wait for the last would leave the processor idle.
type Pairing struct {
	Lo, Hi [3][Lanes]float32
	Reach  [Lanes]float32
	Wanted [Lanes]uint32

	// Pairing prefetches these columns of 4 bytes a slot, for each listed group.
	Prefetched [PrefetchedColumns]unsafe.Pointer

	// The pairs of a lane and a group that passes its query, lane by lane.
	groups []int32
	Ends   [Lanes]uint32 // where each lane's pairs end

	// The assembly's scratch.
	// A bit for each lane that a listed group passes.
	lanesOf [MaxPaired + Lanes]uint32 //nolint:unused // only the assembly uses it
	masks   []uint32                  // a word for each vector of a pair's points
}

// Reserve makes room for lists of n groups.
func (p *Pairing) Reserve(n int) {
	if pairs := (n + 1) * Lanes; pairs > len(p.groups) {
		p.groups = make([]int32, 2*pairs)
		p.masks = make([]uint32, 2*pairs*Lanes/4)
	}
}

// passes reports whether entry i of some radii and layers passes a lane's query, given its box.
func (p *Pairing) passes(lane int32, box *Box, radii []float32, layers []uint32, i int32) bool {
	reach := p.Reach[lane]
	if len(radii) > 0 {
		reach = positive(reach + radii[i])
	}
	x := greater(box.Lo[0]-p.Hi[0][lane], p.Lo[0][lane]-box.Hi[0])
	y := greater(box.Lo[1]-p.Hi[1][lane], p.Lo[1][lane]-box.Hi[1])
	z := greater(box.Lo[2]-p.Hi[2][lane], p.Lo[2][lane]-box.Hi[2])
	return (len(layers) == 0 || layers[i]&p.Wanted[lane] != 0) && Length2(x, y, z) <= reach*reach
}

// Pair pairs each of the first lanes with the listed groups that pass its query, and returns how
// many pairs there are. The list must not be empty, and must have [Lanes] spare elements.
func (p *Pairing) Pair(lanes int, src *Groups, starts []uint32, list []int32) (n int) {
	p.Reserve(len(list))
	if set := kernel.Active(); set != kernel.Go {
		return pair(set, p, lanes, src, starts, list)
	}
	for lane := range int32(lanes) {
		for _, group := range list {
			p.groups[n] = group
			n += One(p.passes(lane, &src.Boxes[group], src.Radii, src.Layers, group))
		}
		p.Ends[lane] = uint32(n)
	}
	return n
}

// Sift is [Query.Sift] for each pair in turn, with the query of its lane. It sets ends[i] to where
// the points of pair i end. ends must have an element for each pair, and there must be some.
func (p *Pairing) Sift(dst []int32, ends []uint32, src *Tile, starts []uint32) {
	if set := kernel.Active(); set != kernel.Go {
		siftPairs(set, p, dst, ends, src, starts)
		return
	}
	n, lane := 0, int32(0)
	for pair := range ends {
		for int(p.Ends[lane]) == pair {
			lane++
		}
		group := p.groups[pair]
		if len(src.Radii)+len(src.Layers) == 0 {
			n += p.siftPlain(dst[n:], lane, &src.Points, starts[group], starts[group+1])
		} else {
			for i := int32(starts[group]); i < int32(starts[group+1]); i++ {
				point := [3]float32{src.Points[0][i], src.Points[1][i], src.Points[2][i]}
				dst[n] = i
				n += One(p.passes(lane, &Box{Lo: point, Hi: point}, src.Radii, src.Layers, i))
			}
		}
		ends[pair] = uint32(n)
	}
}

// siftPlain is the Go kernel's hot loop, which keeps the lane's query in registers.
func (p *Pairing) siftPlain(dst []int32, lane int32, points *Points, first, end uint32) (n int) {
	loX, loY, loZ := p.Lo[0][lane], p.Lo[1][lane], p.Lo[2][lane]
	hiX, hiY, hiZ := p.Hi[0][lane], p.Hi[1][lane], p.Hi[2][lane]
	limit, xs := p.Reach[lane]*p.Reach[lane], points[0][first:end]
	ys, zs := points[1][first:][:len(xs)], points[2][first:][:len(xs)]
	for i, x := range xs {
		dst[n] = int32(first) + int32(i)
		n += One(Length2(greater(x-hiX, loX-x), greater(ys[i]-hiY, loY-ys[i]), greater(zs[i]-hiZ, loZ-zs[i])) <= limit)
	}
	return n
}
