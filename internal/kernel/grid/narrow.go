package grid

import (
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/vec"
)

// Narrowing lists the candidates of each vector of a group: those that are near one of the vector's points, and not
// merely near the group's box. With 8 lanes that is about half of them.
//
// With c and p measured from the origin, |c − p|² ≤ r² is −2p·c + (|p|² − r²) ≤ −|c|². That takes three fused
// products for each pair. A margin covers their rounding, so no neighbour is dropped.
type Narrowing struct {
	// The group: its points' slots, how far each looks, and a place among them.
	First, Len int
	Radii      *[Lanes]float32
	Origin     [3]float32

	Width int // of a vector: that of the kernel in use, or for the twin any

	Ends [Lanes / 4]uint32 // the result: where the candidates of each vector end

	// The assembly's scratch.
	terms  [4][Lanes]float32     //nolint:unused // −2p, and then |p|² − r²
	slots  [maxSifted]int32      // the points that are near the box
	points [3][maxSifted]float32 //nolint:unused // their positions
	masks  [maxSifted]uint32     //nolint:unused // for each vector of those, a word for each of the group's
}

// maxSifted is room for the points of all pairs and two vectors more. With arrays, one register addresses them all.
const maxSifted = (MaxPaired + 2) * Lanes

// The margins of a [Narrowing], as a share of |p|² + r² and against underflow.
const (
	NarrowShare = 0x1p-16
	NarrowFloor = 1e-30
)

// MaxNarrowed is the greatest radius or side of a group at which nothing overflows.
const MaxNarrowed = 1e15

// Narrow takes the place of [Pairing.Sift] for the pairs of one lane. It lists in dst the
// candidates of each vector, and returns how many Sift would have listed. own has the group.
func (n *Narrowing) Narrow(dst []int32, p *Pairing, lane int, own, src *Points, starts []uint32) int {
	lo, hi := 0, int(p.Ends[lane])
	if lane > 0 {
		lo = int(p.Ends[lane-1])
	}
	if lo == hi {
		clear(n.Ends[:])
		return 0
	}
	if set := kernel.Active(); set != kernel.Go {
		return narrow(set, n, dst, p, lane, p.groups[lo:hi], own, src, starts)
	}
	sifted := 0
	for _, group := range p.groups[lo:hi] {
		sifted += p.siftPlain(n.slots[sifted:], int32(lane), src, starts[group], starts[group+1])
	}
	listed := 0
	for vector := range Lanes / n.Width {
		for _, slot := range n.slots[:sifted] {
			dst[listed] = slot
			listed += One(n.reaches(own, vector*n.Width, src, int(slot)))
		}
		n.Ends[vector] = uint32(listed)
	}
	return sifted
}

// reaches reports whether a slot of src may be near a point of the vector that begins at a lane.
func (n *Narrowing) reaches(own *Points, first int, src *Points, slot int) bool {
	measure := func(points *Points, i int) (p [3]float32, length2 float32) {
		p = [3]float32{points[0][i] - n.Origin[0], points[1][i] - n.Origin[1], points[2][i] - n.Origin[2]}
		return p, vec.Vec3{X: p[0], Y: p[1], Z: p[2]}.LengthSquared()
	}
	c, c2 := measure(src, slot)
	for lane := first; lane < min(first+n.Width, n.Len); lane++ {
		p, p2 := measure(own, n.First+lane)
		r2 := float32(n.Radii[lane] * n.Radii[lane])
		sum := float32(p2*(1-NarrowShare)) - float32(r2*(1+NarrowShare)) - NarrowFloor
		for axis := range p {
			sum = vec.FMA(-2*p[axis], c[axis], sum)
		}
		if sum <= -c2 {
			return true
		}
	}
	return false
}
