package nearby

import (
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/rule"
)

// Sum is a total over the passes since the last build, such as an energy. It adds within each block and then block by
// block, so it has the same bits on any workers. For another kind of total, keep a value for each of [Index.Blocks].
//
// It is for a visit in plain Go. A compiled rule takes a [rule.Sum] instead.
type Sum[T rule.Number] struct{ byBlock []T }

// NewSum returns a sum that each build of x sets to zero.
func NewSum[T rule.Number](x *Index) *Sum[T] {
	s := new(Sum[T])
	x.resets = append(x.resets, func(blocks int) {
		s.byBlock = grow.Scratch(s.byBlock, blocks)
		clear(s.byBlock)
	})
	return s
}

// Add adds a value. Call it in the visit of b; the visits of different blocks may call it at once.
func (s *Sum[T]) Add(b *Block, value T) {
	s.byBlock[b.Index()] += T(value) //nolint:unconvert // it stops a product from being fused with the sum
}

// Value returns the total. Call it between passes.
func (s *Sum[T]) Value() (total T) {
	for _, value := range s.byBlock {
		total += value
	}
	return total
}
