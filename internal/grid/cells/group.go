package cells

import (
	"fmt"
	"iter"
	"sort"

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
