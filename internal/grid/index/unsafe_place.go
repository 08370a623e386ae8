package index

// A list of refs serves as a list of places without being copied. That is sound because both are a uint32, and because
// soa checks every place that it is given. It is right because both count rows in parts of the same size, which a test
// of this package holds them to.

import (
	"unsafe"

	"github.com/skein/skein/soa"
)

// Places returns the place of each point among x.Chunks, by slot. It is valid until the next build.
func (x *Index) Places() []soa.Place {
	refs := x.Tree.Refs
	return unsafe.Slice((*soa.Place)(unsafe.SliceData(refs)), len(refs))
}
