package shape

// Scalars are reached through unsafe pointers, so that no bounds check hides the cost of
// memory. That is sound because each array is allocated for n strides, holds no pointers,
// and is only indexed below n.

import (
	"slices"
	"unsafe"
)

// Layouts lists the ways to arrange a struct's scalars into arrays.
var Layouts = []string{"aos", "hot-cold", "components", "soa"}

// Store is n entities in one layout.
type Store struct {
	n       int
	Bytes   int // for each entity
	columns []column
	sum     uint32
}

type column struct {
	base   unsafe.Pointer
	stride uintptr
	narrow bool // it has under 4 bytes, so only its first is used
}

// New arranges the entities: in one array; in one for all that the loops touch and one for the
// rest; in one for each field; or in one for each scalar.
func New(s Struct, loops []Loop, layout string, n int) *Store {
	type key struct {
		field  string
		number int
	}
	var arrays [][]int
	numbers := map[key]int{}
	for i, scalar := range s.Scalars {
		var k key
		switch layout {
		case "hot-cold":
			if slices.ContainsFunc(loops, func(l Loop) bool { _, ok := slices.BinarySearch(l.Touched, i); return ok }) {
				k.number = 1
			}
		case "components":
			k.field = scalar.field()
		case "soa":
			k.number = i
		}
		if _, ok := numbers[k]; !ok {
			numbers[k], arrays = len(arrays), append(arrays, nil)
		}
		arrays[numbers[k]] = append(arrays[numbers[k]], i)
	}
	store := &Store{n: n, columns: make([]column, len(s.Scalars))}
	for number, members := range arrays {
		store.allocate(s, members, layout == "aos", number*3%64*64)
	}
	return store
}

// allocate makes one array. Its skip keeps arrays out of each other's cache sets.
func (st *Store) allocate(s Struct, members []int, asDeclared bool, skip int) {
	offsets, stride, align := make([]int, len(members)), 0, 1
	for k, i := range members {
		size := s.Scalars[i].Size
		offsets[k], align = (stride+size-1)/size*size, max(align, size)
		if stride = offsets[k] + size; asDeclared {
			offsets[k] = s.Scalars[i].Offset
		}
	}
	if stride = (stride + align - 1) / align * align; asDeclared {
		stride = s.Size
	}
	words := make([]uint64, (skip+st.n*stride)/8+1)
	for i := 0; i < len(words); i += 512 {
		words[i] = 0 // a page that was never written is the one shared page of zeros
	}
	for k, i := range members {
		st.columns[i] = column{unsafe.Add(unsafe.Pointer(&words[0]), skip+offsets[k]), uintptr(stride), s.Scalars[i].Size < 4}
	}
	st.Bytes += stride
}

// A loop does this many entities for one scalar, and then for the next. They stay in the nearest
// cache meanwhile, so the traffic is that of a loop compiled for the struct.
const batch = 32

// Run runs a loop over the entities in the given order.
func (st *Store) Run(l Loop, order []int32) {
	for lo := 0; lo < st.n; lo += batch {
		rows := order[lo:min(st.n, lo+batch)]
		for _, i := range l.Touched {
			switch c := &st.columns[i]; {
			case c.narrow:
				st.sum += touch[uint8](c, rows, l.Reads)
			case l.Random || len(rows) < batch:
				st.sum += touch[uint32](c, rows, l.Reads)
			default:
				st.sum += sweep(c, lo, l.Reads)
			}
		}
	}
}

func touch[T uint8 | uint32](c *column, rows []int32, reads bool) (sum uint32) {
	base, stride := c.base, c.stride
	if reads {
		for _, row := range rows {
			sum += uint32(*(*T)(unsafe.Add(base, uintptr(row)*stride)))
		}
		return sum
	}
	for _, row := range rows {
		*(*T)(unsafe.Add(base, uintptr(row)*stride)) += T(row)
	}
	return 0
}

// sweep is touch for a whole batch in order, unrolled to cost what compiled code would.
func sweep(c *column, first int, reads bool) (sum uint32) {
	stride := c.stride
	for row := first; row < first+batch; row += 4 {
		p := unsafe.Add(c.base, uintptr(row)*stride)
		w, x, y, z := (*uint32)(p), (*uint32)(unsafe.Add(p, stride)), (*uint32)(unsafe.Add(p, 2*stride)), (*uint32)(unsafe.Add(p, 3*stride))
		if reads {
			sum += *w + *x + *y + *z
		} else {
			*w += uint32(row)
			*x += uint32(row)
			*y += uint32(row)
			*z += uint32(row)
		}
	}
	return sum
}

// Checksum digests what the loops have read and written.
func (st *Store) Checksum(loops []Loop, order []int32) uint64 {
	for _, l := range loops {
		st.sum *= 31
		st.Run(Loop{Touched: l.Touched, Reads: true}, order)
	}
	return uint64(st.sum)
}
