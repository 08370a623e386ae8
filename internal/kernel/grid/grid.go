// Package grid holds the kernels that bin points, filter neighbours and cull spheres.
//
// They read and write whole vectors, so every column that they are given must have
// [Lanes] spare elements after its last.
package grid

import (
	"math"
	"unsafe"

	"github.com/skein/skein/internal/kernel"
)

// Lanes is the size of a group of points, at any vector width.
const Lanes = 16

// Points is three columns of coordinates.
type Points [3][]float32

// Box is the region from Lo to Hi. The sign of a zero in it may vary by kernel.
type Box struct{ Lo, Hi [3]float32 }

// Bounds sets box to the bounds of n points from first on, for n from 1 to [Lanes].
func Bounds(box *Box, points *Points, first, n int) {
	if set := kernel.Active(); set != kernel.Go {
		bounds(set, box, points, first, n)
		return
	}
	for axis, column := range points {
		lo, hi := column[first], column[first]
		for _, x := range column[first+1 : first+n] {
			lo, hi = min(lo, x), max(hi, x)
		}
		box.Lo[axis], box.Hi[axis] = lo, hi
	}
}

// Run is the points from Lo up to but not including Hi.
type Run struct{ Lo, Hi uint32 }

// Tile is a list of points, each with an id.
type Tile struct {
	Points Points
	IDs    []int32
}

// Batch is a run of candidates for a group. An offset is a candidate less Other, less a
// point of the group from which Own was first subtracted.
//
// Across a seam, the period is subtracted from whichever side is high. That is exact,
// where adding it to the low side would round, so offsets are the same both ways.
type Batch struct {
	Run
	Own, Other [3]float32
}

// Slack widens a squared radius by more than any two ways of rounding a squared length differ.
const Slack = 1 + 1e-6

// Sieve passes the points that are nearer to Box than the root of Radius2.
type Sieve struct {
	Box     Box
	Radius2 float32

	starts, ends []uint32 // the assembly's scratch
}

// Reserve makes room for runs of n points in all.
func (s *Sieve) Reserve(n int) {
	if n += Lanes; n > len(s.starts) {
		s.starts, s.ends = make([]uint32, 2*n), make([]uint32, 2*n)
	}
}

// Select writes to dst the index of each point of the runs that passes, and returns how many do.
// The runs must hold at least one point, and dst and the sieve must have room for all.
func (s *Sieve) Select(dst []int32, points *Points, runs []Run) (n int) {
	if set := kernel.Active(); set != kernel.Go {
		return sift(set, s, dst, points, runs)
	}
	lo, hi, radius2 := s.Box.Lo, s.Box.Hi, s.Radius2
	for _, run := range runs {
		xs := points[0][run.Lo:run.Hi]
		ys, zs := points[1][run.Lo:][:len(xs)], points[2][run.Lo:][:len(xs)]
		for i, x := range xs {
			dst[n] = int32(run.Lo) + int32(i)
			n += One(Length2(gap(x, lo[0], hi[0]), gap(ys[i], lo[1], hi[1]), gap(zs[i], lo[2], hi[2])) < radius2)
		}
	}
	return n
}

// gap returns the distance from x to [lo, hi] without a branch. As integers, positive floats
// keep their order, and negative ones fall below zero.
func gap(x, lo, hi float32) float32 {
	return math.Float32frombits(uint32(max(int32(math.Float32bits(lo-x)), int32(math.Float32bits(x-hi)), 0)))
}

// Length2 returns the squared length of an offset, as every kernel computes it.
func Length2(x, y, z float32) float32 { return (float32(x*x) + float32(y*y)) + float32(z*z) }

// One turns a condition that no predictor could guess into a number.
func One(condition bool) int { return int(*(*uint8)(unsafe.Pointer(&condition))) }

// Probe passes points that are nearer to Center than the root of Radius2, unless
// their ids are among those it skips.
type Probe struct {
	Center  [3]float32
	Radius2 float32

	// An id passes if id+Bias, wrapping around, is above Limit.
	Bias, Limit int32
}

// Skip makes the probe reject the ids from lo to hi, both included.
func (p *Probe) Skip(lo, hi int32) { p.Bias, p.Limit = -1<<31-lo, -1<<31+(hi-lo) }

// Hits is a list of neighbours: their offsets, ids and squared distances.
type Hits struct {
	Tile
	Distance2 []float32
}

// Within writes the points of a run of src that pass the probe to dst from position n
// on, and returns the new n. The run must not be empty, and there must be room for it.
func Within(dst *Hits, n int, src *Tile, run Run, probe *Probe) int {
	if set := kernel.Active(); set != kernel.Go {
		return within(set, dst, n, src, int(run.Lo), int(run.Hi), probe)
	}
	xs, ys, zs := src.Points[0][run.Lo:run.Hi], src.Points[1][run.Lo:run.Hi], src.Points[2][run.Lo:run.Hi]
	for i, id := range src.IDs[run.Lo:run.Hi] {
		x, y, z := xs[i]-probe.Center[0], ys[i]-probe.Center[1], zs[i]-probe.Center[2]
		if d2 := Length2(x, y, z); d2 < probe.Radius2 && id+probe.Bias > probe.Limit {
			dst.Points[0][n], dst.Points[1][n], dst.Points[2][n], dst.IDs[n], dst.Distance2[n] = x, y, z, id, d2
			n++
		}
	}
	return n
}
