package compiled

// These functions reach columns by address. That is sound because newColumn has checked that a column lies within its
// argument's type and holds no pointer, because a mirror is nothing but slices, which soa has checked, and because the
// rows and places are those of the chunks that the addresses were taken from.

import (
	"bytes"
	"reflect"
	"unsafe"

	"github.com/skein/skein/rule"
	"github.com/skein/skein/rule/abi"
	"github.com/skein/skein/soa"
)

// A column is where one number of an argument lies in each chunk.
type column struct {
	abi.Column
	number int     // in the program
	slice  int     // of the argument's mirror
	within uintptr // the number's offset in an element of that slice
	stride uintptr // the size of such an element
}

// newColumn reports false if the argument has no number of that size at that offset.
func newColumn(number int, wanted abi.Column, arg Argument) (*column, bool) {
	c := &column{Column: wanted, number: number, within: wanted.Offset, stride: arg.typ.Size()}
	if arg.split {
		field := fieldAt(arg.typ, wanted.Offset)
		c.slice = field.Index[0]
		c.within -= field.Offset
		c.stride = field.Type.Size()
	}
	return c, wanted.Offset < arg.typ.Size() && hasNumber(arg.typ, wanted.Offset, wanted.Size)
}

// fieldAt returns the last field of a struct that begins at or before an offset.
func fieldAt(t reflect.Type, offset uintptr) (found reflect.StructField) {
	for field := range t.Fields() {
		if field.Offset <= offset {
			found = field
		}
	}
	return found
}

func hasNumber(t reflect.Type, offset, size uintptr) bool {
	switch kind := t.Kind(); {
	case offset >= t.Size():
		return false
	case kind == reflect.Struct:
		field := fieldAt(t, offset)
		return hasNumber(field.Type, offset-field.Offset, size)
	case kind == reflect.Array:
		return hasNumber(t.Elem(), offset%t.Elem().Size(), size)
	default:
		return kind <= reflect.Float64 && offset == 0 && size == t.Size()
	}
}

func (c *column) isDense() bool { return c.stride == c.Size }

// locateIn sets the addresses of some columns, given a slice or a mirror.
func locateIn[V any](mirror *V, columns []*column, addresses []unsafe.Pointer) {
	slices := unsafe.Slice((*[]byte)(unsafe.Pointer(mirror)), unsafe.Sizeof(*mirror)/unsafe.Sizeof([]byte(nil)))
	for _, c := range columns {
		addresses[c.number] = unsafe.Add(unsafe.Pointer(unsafe.SliceData(slices[c.slice])), c.within)
	}
}

// nextMark returns the first row from the given one on that is marked, or else the number of rows.
func nextMark(marks []rule.Mark, from int) int {
	rest := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(marks))), len(marks))[from:]
	before, _, _ := bytes.Cut(rest, []byte{1})
	return from + len(before)
}

// A buffer holds a dense copy of a column. Its words keep any number aligned.
type buffer []uint64

// wordsFor returns the length of a buffer for n rows, and for the vector that a kernel may read or write past them.
func (c *column) wordsFor(n int) int { return (n+abi.GroupLanes)*int(c.Size)/8 + 1 }

func (b buffer) address() unsafe.Pointer { return unsafe.Pointer(&b[0]) }

func (b buffer) floats() []float32 { return unsafe.Slice((*float32)(b.address()), 2*len(b)) }

// A mover copies numbers of one size.
type mover interface {
	// copyRows copies n numbers, which lie so many bytes apart.
	copyRows(to unsafe.Pointer, toStride uintptr, from unsafe.Pointer, fromStride uintptr, n int)

	// gather and scatter copy between a buffer, from its row first on, and places in chunks with the given addresses.
	gather(to buffer, first int, chunks []unsafe.Pointer, stride uintptr, places []soa.Place)
	scatter(from buffer, chunks []unsafe.Pointer, stride uintptr, places []soa.Place)
}

var movers = [...]mover{1: moverOf[uint8]{}, 2: moverOf[uint16]{}, 4: moverOf[uint32]{}, 8: moverOf[uint64]{}}

func (c *column) mover() mover { return movers[c.Size] }

type moverOf[T any] struct{}

func (moverOf[T]) copyRows(to unsafe.Pointer, toStride uintptr, from unsafe.Pointer, fromStride uintptr, n int) {
	// Go does not unroll, and the loop's own work would be most of the time.
	var toAt, fromAt uintptr
	for ; n >= 4; n -= 4 {
		dst, src := unsafe.Add(to, toAt), unsafe.Add(from, fromAt)
		a, b := *(*T)(src), *(*T)(unsafe.Add(src, fromStride))
		c, d := *(*T)(unsafe.Add(src, 2*fromStride)), *(*T)(unsafe.Add(src, 3*fromStride))
		*(*T)(dst) = a
		*(*T)(unsafe.Add(dst, toStride)) = b
		*(*T)(unsafe.Add(dst, 2*toStride)) = c
		*(*T)(unsafe.Add(dst, 3*toStride)) = d
		toAt += 4 * toStride
		fromAt += 4 * fromStride
	}
	for range n {
		*(*T)(unsafe.Add(to, toAt)) = *(*T)(unsafe.Add(from, fromAt))
		toAt += toStride
		fromAt += fromStride
	}
}

func (moverOf[T]) gather(to buffer, first int, chunks []unsafe.Pointer, stride uintptr, places []soa.Place) {
	values := unsafe.Slice((*T)(to.address()), first+len(places))[first:]
	for i, place := range places[:len(values)] {
		values[i] = *(*T)(unsafe.Add(chunks[place/chunkRows], uintptr(place%chunkRows)*stride))
	}
}

func (moverOf[T]) scatter(from buffer, chunks []unsafe.Pointer, stride uintptr, places []soa.Place) {
	values := unsafe.Slice((*T)(from.address()), len(places))
	for i, place := range places {
		*(*T)(unsafe.Add(chunks[place/chunkRows], uintptr(place%chunkRows)*stride)) = values[i]
	}
}
