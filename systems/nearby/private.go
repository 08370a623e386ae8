package nearby

import (
	"iter"

	"github.com/skein/skein/internal/grid/tree"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/rule/abi"
	"github.com/skein/skein/soa"
)

// sharedIndex is what an [Index] shares with package compiled, which runs rules on it.
type sharedIndex Index

type indexPart = private.Part[sharedIndex]

// Places returns the row of each entity of the last build, by its number. Do not modify the slice, or keep it past the
// next build.
func (x *sharedIndex) Places() []soa.Place { return x.entities.Places() }

// Searches yields a block's entities in groups, with all that may be their neighbours, as a kernel takes them.
func (*sharedIndex) Searches(b *Block, hints *tree.Hints) iter.Seq[*abi.Search] {
	return func(yield func(*abi.Search) bool) { b.cursor.Searches(hints, yield) }
}
