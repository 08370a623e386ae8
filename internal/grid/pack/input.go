package pack

import (
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/grid"
)

const (
	partBits = 11
	maxParts = 1 << (32 - partBits)

	// PartSize is the most points in one part of the input.
	PartSize = 1 << partBits
)

// Ref says where a point came from. If every part but the last is full, it is the point's index.
type Ref uint32

// Part returns the index of the point's part.
func (r Ref) Part() int { return int(r >> partBits) }

// Row returns the point's index in its part.
func (r Ref) Row() int { return int(r % PartSize) }

// Input is points in several parts, such as the chunks of a query.
type Input struct {
	parts   []grid.Points
	offsets []int // how many points come before each part, and then the total
	period  [3]float32
	source  Source
}

// Split appends the parts of some columns, from lo up to hi, to parts.
func Split(parts []grid.Points, columns *grid.Points, lo, hi int) []grid.Points {
	for ; lo < hi; lo += PartSize {
		end := min(hi, lo+PartSize)
		parts = append(parts, grid.Points{columns[0][lo:end], columns[1][lo:end], columns[2][lo:end]})
	}
	return parts
}

func (in *Input) reserve(parts int) {
	in.offsets = grow.Reserve(in.offsets, parts+1)
	in.source.parts = grow.Reserve(in.source.parts, parts)
}

func (in *Input) set(parts []grid.Points, period [3]float32) {
	in.parts = parts
	in.period = period
	in.offsets = append(in.offsets[:0], 0)
	for i := range parts {
		n := len(parts[i][0])
		if n > PartSize {
			panic("pack: a part has more points than a Ref can name; PartSize must be at least a chunk's size")
		}
		in.offsets = append(in.offsets, in.offsets[i]+n)
	}
	in.source.bind(parts)
}

// Len returns the number of points.
func (in *Input) Len() int { return in.offsets[len(in.parts)] }

// Offset returns how many points come before the one at ref.
func (in *Input) Offset(ref Ref) int { return in.offsets[ref.Part()] + ref.Row() }
