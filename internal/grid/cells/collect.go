package cells

import (
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/vec"
)

// Candidates is the points that may be near to some point of a group.
type Candidates struct {
	Slots   []int32
	Len     int
	Batches []grid.Batch

	sieve grid.Sieve // with the group's bounds, among the image's points
	runs  []grid.Run
}

// Init makes room for the crowds of an ordinary flock. Denser ones make more.
func (c *Candidates) Init() {
	c.Slots, c.Batches, c.runs = make([]int32, 8192), make([]grid.Batch, 0, 32), make([]grid.Run, 256)
	c.sieve.Reserve(4096)
}

// An image is the cells to search along one axis, on one side of a seam.
type image struct {
	lo, hi     int32   // both included
	own, other float32 // what to subtract from the group and from its candidates
}

// Reach returns a distance on one axis beyond which no rounding can bring a point
// within radius.
func Reach(radius float32) float64 { return float64(float64(radius) * 1.0001) }

// Collect finds the candidates within radius of the bounds of a group.
func (g *Grid) Collect(c *Candidates, first, n int, radius float32) {
	grid.Bounds(&c.sieve.Box, &g.Points, first, n)
	c.Len, c.Batches, c.sieve.Radius2 = 0, c.Batches[:0], radius*radius*grid.Slack

	var direct [3]image
	reach, seam := float32(Reach(radius)), false
	for axis := range direct {
		a, lo, hi := &g.axes[axis], c.sieve.Box.Lo[axis]-reach, c.sieve.Box.Hi[axis]+reach
		direct[axis].lo, direct[axis].hi = a.Cell(lo), a.Cell(hi)
		seam = seam || g.period[axis] > 0 && (lo <= 0 || hi >= g.period[axis])
	}
	if seam {
		g.collectAcross(c, &direct, Reach(radius))
	} else {
		g.scan(c, &direct[0], &direct[1], &direct[2])
	}
}

func (g *Grid) collectAcross(c *Candidates, direct *[3]image, reach float64) {
	var storage [3][3]image
	var images [3][]image
	box := c.sieve.Box
	for axis, period := range g.period {
		a, lo, hi := &g.axes[axis], float64(box.Lo[axis])-reach, float64(box.Hi[axis])+reach
		all := append(storage[axis][:0], direct[axis])
		if period > 0 && lo < 0 {
			all = append(all, image{lo: a.Cell(float32(lo + float64(period))), hi: int32(a.Last), other: period})
		}
		if period > 0 && hi > float64(period) {
			all = append(all, image{hi: a.Cell(float32(hi - float64(period))), own: period})
		}
		images[axis] = all
	}
	for k := range images[2] {
		c.aim(2, &images[2][k], &box)
		for j := range images[1] {
			c.aim(1, &images[1][j], &box)
			for i := range images[0] {
				c.aim(0, &images[0][i], &box)
				g.scan(c, &images[0][i], &images[1][j], &images[2][k])
			}
		}
	}
}

// aim moves the group's box to an image, and widens it by more than that can round.
func (c *Candidates) aim(axis int, at *image, box *grid.Box) {
	lo, hi := box.Lo[axis]-at.own+at.other, box.Hi[axis]-at.own+at.other
	if at.other != 0 {
		lo, hi = lo-float32(vec.Abs(lo)*0x1p-22), hi+float32(vec.Abs(hi)*0x1p-22)
	}
	c.sieve.Box.Lo[axis], c.sieve.Box.Hi[axis] = lo, hi
}

// scan adds the candidates of one image, in batches that are short enough for a kernel.
func (g *Grid) scan(c *Candidates, x, y, z *image) {
	from, rows, layers := c.Len, int(y.hi+1-y.lo), int(z.hi+1-z.lo)
	if rows*layers > len(c.runs) {
		c.runs = grow.Scratch(c.runs, 2*rows*layers)
	}
	runs, rowStride, layerStride := c.runs[:rows*layers], int(g.axes[1].Stride), int(g.axes[2].Stride)
	corner := int(z.lo)*layerStride + int(y.lo)*rowStride
	if volume := list(runs, g.starts[corner+int(x.lo):], g.starts[corner+int(x.hi)+1:], rows, rowStride, layerStride-rows*rowStride); volume <= kernel.MaxSpan {
		c.sift(&g.Points, runs, volume)
	} else {
		for i, whole := range runs {
			for lo := whole.Lo; lo < whole.Hi; lo = runs[i].Hi {
				runs[i] = grid.Run{Lo: lo, Hi: min(lo+kernel.MaxSpan, whole.Hi)}
				c.sift(&g.Points, runs[i:i+1], int(runs[i].Hi-lo))
			}
		}
	}
	for ; from < c.Len; from += kernel.MaxSpan {
		// Field by field: copying a struct just built would stall on its stores.
		c.Batches = append(c.Batches, grid.Batch{})
		b := &c.Batches[len(c.Batches)-1]
		b.Lo, b.Hi = uint32(from), uint32(min(c.Len, from+kernel.MaxSpan))
		b.Own[0], b.Own[1], b.Own[2] = x.own, y.own, z.own
		b.Other[0], b.Other[1], b.Other[2] = x.other, y.other, z.other
	}
}

// list fills runs from a block of cells, and returns how many points they hold.
func list(runs []grid.Run, starts, ends []uint32, rows, rowStride, skip int) (volume int) {
	cell, left := 0, rows
	for i := range runs {
		lo, hi := starts[cell], ends[cell]
		runs[i], volume = grid.Run{Lo: lo, Hi: hi}, volume+int(hi-lo)
		if cell, left = cell+rowStride, left-1; left == 0 {
			cell, left = cell+skip, rows
		}
	}
	return volume
}

func (c *Candidates) sift(points *grid.Points, runs []grid.Run, volume int) {
	if volume == 0 {
		return
	}
	if need := c.Len + volume + grid.Lanes; need > len(c.Slots) {
		c.Slots = grow.Resize(c.Slots, 2*need)
	}
	c.sieve.Reserve(volume)
	c.Len += c.sieve.Select(c.Slots[c.Len:], points, runs)
	c.Slots[c.Len], c.Slots[c.Len+1] = 0, 0 // the flock's kernel reads ahead
}
