package cells

// These loops wait on memory, and the fewer instructions each element takes, the more
// misses the processor has in flight. So they go without bounds checks. That is sound
// because a Ref only ever names a row of the parts that were sorted, and Grid.Bind has
// checked that these parts have the same lengths.

import (
	"unsafe"

	"github.com/skein/skein/internal/kernel/grid"
)

// Source is three columns in parts that are shaped like the sorted ones.
type Source struct{ parts []basePointers }

type basePointers struct{ x, y, z, _ unsafe.Pointer }

// Bind makes s refer to parts, until the next [Grid.Sort].
func (g *Grid) Bind(s *Source, parts []grid.Points) {
	s.parts = s.parts[:0]
	for i := range g.parts {
		p, last := &parts[i], len(g.parts[i][0])-1
		_, _, _ = p[0][last], p[1][last], p[2][last]
		s.parts = append(s.parts, basePointers{x: unsafe.Pointer(&p[0][0]), y: unsafe.Pointer(&p[1][0]), z: unsafe.Pointer(&p[2][0])})
	}
}

func locate(parts unsafe.Pointer, ref Ref) (x, y, z *float32) {
	p, offset := (*basePointers)(unsafe.Add(parts, uintptr(ref>>partBits)*unsafe.Sizeof(basePointers{}))), uintptr(ref%PartSize)*4
	return (*float32)(unsafe.Add(p.x, offset)), (*float32)(unsafe.Add(p.y, offset)), (*float32)(unsafe.Add(p.z, offset))
}

// Gather copies the slots [lo, hi) of dst from src.
func (g *Grid) Gather(dst *grid.Points, src *Source, lo, hi int) {
	refs, parts := g.Refs[lo:hi], unsafe.Pointer(&src.parts[0])
	xs, ys, zs := dst[0][lo:][:len(refs)], dst[1][lo:][:len(refs)], dst[2][lo:][:len(refs)]
	for i, ref := range refs {
		x, y, z := locate(parts, ref)
		xs[i], ys[i], zs[i] = *x, *y, *z
	}
}

// Scatter copies a group's values to where its n points, from slot first on, came from.
func (g *Grid) Scatter(dst *Source, values *[3][grid.Lanes]float32, first, n int) {
	parts := unsafe.Pointer(&dst.parts[0])
	for i, ref := range g.Refs[first : first+n] {
		x, y, z := locate(parts, ref)
		lane := uint(i) % grid.Lanes
		*x, *y, *z = values[0][lane], values[1][lane], values[2][lane]
	}
}
