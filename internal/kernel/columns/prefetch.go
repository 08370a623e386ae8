package columns

import (
	"unsafe"

	"github.com/skein/skein/internal/kernel"
)

// Prefetch asks for the bytes from lo up to hi after an address. That never faults and changes no result, so the twin
// does nothing.
func Prefetch(base unsafe.Pointer, lo, hi int) {
	if set := kernel.Active(); set != kernel.Go {
		prefetch(set, (*byte)(base), lo, hi)
	}
}
