package cells

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/kernel/grid"
)

// blockSize is the unit of parallel work, in slots. Blocks ignore cells, so that even
// the points of a single cell spread over all workers.
const blockSize = 256

// Blocks returns the number of blocks.
func (g *Grid) Blocks() int { return (g.Len() + blockSize - 1) / blockSize }

// Groups yields the first slot and the length of each group that starts in the blocks
// [lo, hi). A group is up to 16 consecutive points of one row of cells.
func (g *Grid) Groups(lo, hi int) iter.Seq2[int, int] {
	return func(yield func(first, n int) bool) {
		from, to := lo*blockSize, min(hi*blockSize, g.Len())
		width := int(g.axes[1].Stride)
		row := sort.Search(g.cells/width, func(row int) bool { return int(g.starts[(row+1)*width]) > from })
		for ; int(g.starts[row*width]) < to; row++ {
			first, end := int(g.starts[row*width]), int(g.starts[(row+1)*width])
			first += (max(0, from-first) + grid.Lanes - 1) &^ (grid.Lanes - 1)
			for ; first < min(end, to); first += grid.Lanes {
				if !yield(first, min(grid.Lanes, end-first)) {
					return
				}
			}
		}
	}
}

// CheckRadius panics in the name of pkg unless [Grid.Collect] can use the radius.
func (g *Grid) CheckRadius(pkg string, radius float32) {
	usable := radius > 0 && radius <= 1e18
	for _, period := range g.period {
		usable = usable && (period == 0 || radius <= period/2)
	}
	if !usable {
		panic(fmt.Sprintf("%s: radius %v with period %v; make it positive, and at most half of each period", pkg, radius, g.period))
	}
}

// Candidates is the points that may be near to some point of a group.
type Candidates struct {
	Tile    grid.Tile // their ids are their slots
	Len     int
	Batches []Batch

	filter grid.Filter
	runs   [32]grid.Run
	queued int // runs
	volume int // points in those
}

// Batch is candidates whose offsets are their coordinates in the tile, less those of
// a point of the group from which Shift was first subtracted.
//
// Across a seam, the period is subtracted from whichever side is high. That is exact,
// where adding it to the low side would round, so offsets are the same both ways.
type Batch struct {
	grid.Run
	Shift [3]float32
}

// An image is the cells to search along one axis, on one side of a seam.
type image struct {
	lo, hi     int32   // both included
	own, other float32 // what to subtract from the group and from its candidates
}

// Collect finds the candidates within radius of the bounds of a group.
func (g *Grid) Collect(c *Candidates, first, n int, radius float32) {
	var box grid.Box
	grid.Bounds(&box, &g.Points, first, n)
	var storage [3][3]image
	reach := Reach(radius)
	xs, ys, zs := g.images(&storage[0], 0, &box, reach), g.images(&storage[1], 1, &box, reach), g.images(&storage[2], 2, &box, reach)

	c.Len, c.Batches, c.filter.Radius2 = 0, c.Batches[:0], radius*radius
	for k := range zs {
		c.aim(2, &zs[k], &box)
		for j := range ys {
			c.aim(1, &ys[j], &box)
			for i := range xs {
				c.aim(0, &xs[i], &box)
				from := c.Len
				for g.scan(c, &xs[i], &ys[j], &zs[k]); from < c.Len; from += kernel.MaxSpan {
					// Field by field: copying a struct just built would stall on its stores.
					c.Batches = append(c.Batches, Batch{})
					b := &c.Batches[len(c.Batches)-1]
					b.Lo, b.Hi = uint32(from), uint32(min(c.Len, from+kernel.MaxSpan))
					b.Shift[0], b.Shift[1], b.Shift[2] = xs[i].own, ys[j].own, zs[k].own
				}
			}
		}
	}
}

func (c *Candidates) aim(axis int, at *image, box *grid.Box) {
	f := &c.filter
	f.Shift[axis], f.Box.Lo[axis], f.Box.Hi[axis] = at.other, box.Lo[axis]-at.own, box.Hi[axis]-at.own
}

// Reach returns a distance on one axis beyond which no rounding can bring a point
// within radius.
func Reach(radius float32) float64 { return float64(float64(radius) * 1.0001) }

func (g *Grid) images(storage *[3]image, axis int, box *grid.Box, reach float64) []image {
	a, period := &g.axes[axis], g.period[axis]
	lo, hi := float64(box.Lo[axis])-reach, float64(box.Hi[axis])+reach
	storage[0].lo, storage[0].hi = a.Cell(float32(lo)), a.Cell(float32(hi))
	images := storage[:1]
	if period > 0 && lo < 0 {
		images = append(images, image{lo: a.Cell(float32(lo + float64(period))), hi: int32(a.Last), other: period})
	}
	if period > 0 && hi > float64(period) {
		images = append(images, image{hi: a.Cell(float32(hi - float64(period))), own: period})
	}
	return images
}

func (g *Grid) scan(c *Candidates, x, y, z *image) {
	for layer := z.lo; layer <= z.hi; layer++ {
		for row := y.lo; row <= y.hi; row++ {
			base := layer*g.axes[2].Stride + row*g.axes[1].Stride
			for lo, hi := g.starts[base+x.lo], g.starts[base+x.hi+1]; lo < hi; {
				n := min(hi-lo, kernel.MaxSpan)
				c.runs[c.queued] = grid.Run{Lo: lo, Hi: lo + n}
				c.queued, c.volume, lo = c.queued+1, c.volume+int(n), lo+n
				if c.queued == len(c.runs) || c.volume >= kernel.MaxSpan {
					c.flush(&g.Points)
				}
			}
		}
	}
	if c.queued > 0 {
		c.flush(&g.Points)
	}
}

func (c *Candidates) flush(points *grid.Points) {
	if need := c.Len + c.volume + grid.Lanes; need > len(c.Tile.IDs) {
		growTile(&c.Tile, need)
	}
	c.Len = grid.Select(&c.Tile, c.Len, points, c.runs[:c.queued], &c.filter)
	c.queued, c.volume = 0, 0
}

// Init makes room for the crowds of an ordinary flock. Denser ones make more.
func (c *Candidates) Init() {
	growTile(&c.Tile, 4096)
	c.Batches = make([]Batch, 0, 32)
}

func growTile(t *grid.Tile, n int) {
	for axis := range t.Points {
		t.Points[axis] = grown(t.Points[axis], n)
	}
	t.IDs = grown(t.IDs, n)
}

// grown keeps the contents of s. The odd size keeps columns out of each other's cache sets.
func grown[T any](s []T, n int) []T {
	n = min(2*n+80, math.MaxInt32)
	return slices.Grow(s, n-len(s))[:n]
}
