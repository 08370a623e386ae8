// Package grid holds the kernels that bin points, filter neighbours and cull spheres.
//
// They read and write whole vectors, so every column that they are given must have
// [Lanes] spare elements after its last.
package grid

import (
	"unsafe"

	"github.com/skein/skein/internal/kernel"
)

// Lanes is the size of a group of points, at any vector width.
const Lanes = 16

// Axis maps a coordinate to a cell. The map never decreases, which is all that
// searches rely on: points beyond the ends fall in the end cells, and those within
// the gap in one cell.
type Axis struct {
	GapLo, GapHi float32
	Origin       float32
	Scale        float32 // cells per unit
	Last         float32 // the number of the last cell
	Stride       int32   // what one cell along this axis adds to a key
}

// Cell returns the cell of x, which is in range even if x is NaN.
func (a *Axis) Cell(x float32) int32 {
	if x > a.GapLo {
		x = a.GapLo + positive(x-a.GapHi)
	}
	t := positive((x - a.Origin) * a.Scale)
	if t > a.Last {
		t = a.Last
	}
	return int32(t)
}

func positive(x float32) float32 {
	if x > 0 {
		return x
	}
	return 0
}

// Keys sets dst[i] to the key of the cell of (x[i], y[i], z[i]), for at most
// [kernel.MaxSpan] points that are not NaN. Its slices need no spare elements.
func Keys(dst []uint32, x, y, z []float32, axes *[3]Axis) {
	done := 0
	if set := kernel.Active(); set != kernel.Go && len(dst) >= Lanes {
		done = len(dst) &^ (Lanes - 1)
		keys(set, dst[:done], x[:done], y[:done], z[:done], axes)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = uint32(axes[0].Cell(x[i]) + axes[1].Cell(y[i])*axes[1].Stride + axes[2].Cell(z[i])*axes[2].Stride)
	}
}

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

// Filter passes points that are nearer to Box than the root of Radius2, once Shift
// has been subtracted from them.
type Filter struct {
	Box     Box
	Shift   [3]float32
	Radius2 float32
}

// Select writes the points of the runs that pass the filter to dst from position n
// on, shifted and with their indices as ids, and returns the new n. There must be at
// least one run, none empty, and room for them all.
func Select(dst *Tile, n int, points *Points, runs []Run, filter *Filter) int {
	if set := kernel.Active(); set != kernel.Go {
		return sift(set, dst, n, points, runs, filter)
	}
	box, shift := &filter.Box, &filter.Shift
	for _, run := range runs {
		xs, ys, zs := points[0][run.Lo:run.Hi], points[1][run.Lo:run.Hi], points[2][run.Lo:run.Hi]
		for i := range xs {
			x, y, z := xs[i]-shift[0], ys[i]-shift[1], zs[i]-shift[2]
			dst.Points[0][n], dst.Points[1][n], dst.Points[2][n], dst.IDs[n] = x, y, z, int32(run.Lo)+int32(i)
			n += one(Length2(box.gap(0, x), box.gap(1, y), box.gap(2, z)) < filter.Radius2)
		}
	}
	return n
}

func (b *Box) gap(axis int, x float32) float32 { return x - min(max(x, b.Lo[axis]), b.Hi[axis]) }

// Length2 returns the squared length of an offset, as every kernel computes it.
func Length2(x, y, z float32) float32 { return (float32(x*x) + float32(y*y)) + float32(z*z) }

// one turns a condition that no predictor could guess into a number.
func one(condition bool) int { return int(*(*uint8)(unsafe.Pointer(&condition))) }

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
