package pack

// These loops wait on memory, and the fewer instructions each element takes, the more
// misses the processor has in flight. So they go without bounds checks. That is sound
// because a Ref only ever names a row of an Input's parts, which Input.set has checked are
// short enough for that, and Input.Bind has checked that a Source's parts are as long.

import (
	"unsafe"

	"github.com/skein/skein/internal/kernel/grid"
)

// Source is three columns in parts that are shaped like those of an [Input].
type Source struct {
	parts []basePointers
	flat  bool // each part starts where a full one before it ends, as in one archetype, so a Ref is an index
}

type basePointers struct{ x, y, z, _ unsafe.Pointer }

// Bind makes s refer to parts, for the refs of this input.
func (in *Input) Bind(s *Source, parts []grid.Points) {
	s.parts = s.parts[:0]
	s.flat = true
	for i := range in.parts {
		p, last := &parts[i], len(in.parts[i][0])-1
		_, _, _ = p[0][last], p[1][last], p[2][last]
		s.parts = append(s.parts, basePointers{
			x: unsafe.Pointer(&p[0][0]), y: unsafe.Pointer(&p[1][0]), z: unsafe.Pointer(&p[2][0]),
		})
		first, own, offset := &s.parts[0], &s.parts[i], uintptr(i)*PartSize*4
		s.flat = s.flat && uintptr(own.x)-uintptr(first.x) == offset &&
			uintptr(own.y)-uintptr(first.y) == offset && uintptr(own.z)-uintptr(first.z) == offset
	}
}

func (p *basePointers) at(row Ref) (x, y, z *float32) {
	offset := uintptr(row) * 4
	return (*float32)(unsafe.Add(p.x, offset)), (*float32)(unsafe.Add(p.y, offset)), (*float32)(unsafe.Add(p.z, offset))
}

func locate(parts unsafe.Pointer, ref Ref) (x, y, z *float32) {
	p := (*basePointers)(unsafe.Add(parts, uintptr(ref>>partBits)*unsafe.Sizeof(basePointers{})))
	return p.at(ref % PartSize)
}

// Gather copies the rows that refs name to dst, from its element first on.
func (s *Source) Gather(dst *grid.Points, first int, refs []Ref) {
	parts := unsafe.Pointer(&s.parts[0])
	xs, ys, zs := dst[0][first:][:len(refs)], dst[1][first:][:len(refs)], dst[2][first:][:len(refs)]
	if s.flat {
		base := s.parts[0]
		for i, ref := range refs {
			x, y, z := base.at(ref)
			xs[i], ys[i], zs[i] = *x, *y, *z
		}
		return
	}
	for i, ref := range refs {
		x, y, z := locate(parts, ref)
		xs[i], ys[i], zs[i] = *x, *y, *z
	}
}
