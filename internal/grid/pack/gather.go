package pack

// These loops wait on memory, and the fewer instructions each element takes, the more
// misses the processor has in flight. So they go without bounds checks. That is sound
// because a Ref only ever names a row of an Input's parts, which Input.set has checked are
// short enough for that, and because a Source has parts of the same lengths.

import (
	"unsafe"

	"github.com/skein/skein/internal/kernel/columns"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/vec"
)

// Source is three columns in parts that are shaped like those of an [Input].
type Source struct {
	parts []basePointers
	flat  bool // each part starts where a full one before it ends, as in one archetype, so a Ref is an index
}

type basePointers struct{ x, y, z, _ unsafe.Pointer }

func (s *Source) bind(parts []grid.Points) {
	s.Reset()
	for i := range parts {
		p, last := &parts[i], len(parts[i][0])-1
		_, _ = p[1][last], p[2][last]
		s.Append(unsafe.Pointer(&p[0][0]), unsafe.Pointer(&p[1][0]), unsafe.Pointer(&p[2][0]))
	}
}

// Reset removes all parts.
func (s *Source) Reset() {
	s.parts = s.parts[:0]
	s.flat = true
}

// Append adds a part, given the first elements of its columns. Those may be any numbers of 4 bytes.
func (s *Source) Append(x, y, z unsafe.Pointer) {
	offset := uintptr(len(s.parts)) * PartSize * 4
	s.parts = append(s.parts, basePointers{x: x, y: y, z: z})
	first := &s.parts[0]
	s.flat = s.flat && uintptr(x)-uintptr(first.x) == offset &&
		uintptr(y)-uintptr(first.y) == offset && uintptr(z)-uintptr(first.z) == offset
}

func (p *basePointers) at(row Ref) (x, y, z *float32) {
	offset := uintptr(row) * 4
	return (*float32)(unsafe.Add(p.x, offset)), (*float32)(unsafe.Add(p.y, offset)), (*float32)(unsafe.Add(p.z, offset))
}

func locate(parts unsafe.Pointer, ref Ref) (x, y, z *float32) {
	p := (*basePointers)(unsafe.Add(parts, uintptr(ref>>partBits)*unsafe.Sizeof(basePointers{})))
	return p.at(ref % PartSize)
}

// Gather copies the rows that a range of refs names to the same range of dst.
func Gather[R ~uint32](s *Source, dst *grid.Points, refs []R, lo, hi int) {
	// The rows were in the order of the refs not long ago, and have strayed by up to a plane and a half of groups.
	// The processor cannot foresee those reads.
	side := vec.Cbrt(float32(len(refs)))
	ahead := int(4 * side * side)
	const stride = 512
	for ; lo < hi; lo += stride {
		end := min(hi, lo+stride)
		s.prefetch(Ref(lo+ahead), end-lo)
		gather(s, dst[0][lo:end], dst[1][lo:end], dst[2][lo:end], refs[lo:end])
	}
}

// prefetch asks for some rows from one on, if there is such a one.
func (s *Source) prefetch(first Ref, rows int) {
	if first.Part() >= len(s.parts) {
		return
	}
	part := &s.parts[first.Part()]
	for _, column := range [...]unsafe.Pointer{part.x, part.y, part.z} {
		columns.Prefetch(column, 4*first.Row(), 4*(first.Row()+rows))
	}
}

func gather[R ~uint32](s *Source, xs, ys, zs []float32, refs []R) {
	xs, ys, zs = xs[:len(refs)], ys[:len(refs)], zs[:len(refs)]
	if s.flat {
		base := s.parts[0]
		for i, ref := range refs {
			x, y, z := base.at(Ref(ref))
			xs[i], ys[i], zs[i] = *x, *y, *z
		}
		return
	}
	parts := unsafe.Pointer(&s.parts[0])
	for i, ref := range refs {
		x, y, z := locate(parts, Ref(ref))
		xs[i], ys[i], zs[i] = *x, *y, *z
	}
}

// Scatter copies the first elements of src to the rows that refs name.
func Scatter[R ~uint32](s *Source, src *grid.Points, refs []R) {
	xs, ys, zs := src[0][:len(refs)], src[1][:len(refs)], src[2][:len(refs)]
	if s.flat {
		base := s.parts[0]
		for i, ref := range refs {
			x, y, z := base.at(Ref(ref))
			*x, *y, *z = xs[i], ys[i], zs[i]
		}
		return
	}
	parts := unsafe.Pointer(&s.parts[0])
	for i, ref := range refs {
		x, y, z := locate(parts, Ref(ref))
		*x, *y, *z = xs[i], ys[i], zs[i]
	}
}
