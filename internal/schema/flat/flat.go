// Package flat turns values that hold no pointers into portable bytes and back.
//
// The bytes are the value's scalars in order, little-endian, without padding and with
// all NaNs alike, so equal values give equal bytes. Reading a value as raw memory is
// sound because New has checked that it has no pointer anywhere.
package flat

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"
	"unsafe"
)

// MaxSize is the size of the largest type, in bytes.
const MaxSize = 64 << 10

// Codec encodes values of type T.
type Codec[T any] struct {
	scalars []scalar
	size    int
	shape   string
}

type scalar struct {
	kind         reflect.Kind
	offset, size int
}

// New returns T's codec, or says why T is not flat.
func New[T any]() (*Codec[T], error) {
	c, t := new(Codec[T]), reflect.TypeFor[T]()
	if t.Size() > MaxSize {
		return nil, fmt.Errorf("%v takes %d bytes, over the limit of %d", t, t.Size(), MaxSize)
	}
	var err error
	c.shape, err = c.add(t, 0, t.String())
	return c, err
}

func (c *Codec[T]) add(t reflect.Type, offset int, path string) (shape string, err error) {
	switch zero := reflect.Zero(t); {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[interface{ SetUUID(id [16]byte) }]()):
		return "", fmt.Errorf("%s refers to an asset by a number that differs between runs; use its asset.UUID", path)
	case t.Kind() == reflect.Struct:
		var fields []string
		for i := 0; i < t.NumField() && err == nil; i++ {
			f := t.Field(i)
			shape, err = c.add(f.Type, offset+int(f.Offset), path+"."+f.Name)
			fields = append(fields, shape)
		}
		return "{" + strings.Join(fields, " ") + "}", err
	case t.Kind() == reflect.Array:
		for i := 0; i < t.Len() && err == nil; i++ {
			shape, err = c.add(t.Elem(), offset+i*int(t.Elem().Size()), path)
		}
		return fmt.Sprintf("[%d]%s", t.Len(), shape), err
	case t.Kind() == reflect.Bool || zero.CanInt() || zero.CanUint() || zero.CanFloat():
		c.scalars, c.size = append(c.scalars, scalar{t.Kind(), offset, int(t.Size())}), c.size+int(t.Size())
		return t.Kind().String(), nil
	}
	return "", fmt.Errorf("%s has type %v, which is not flat; use numbers, bools, entities, and arrays and structs of those", path, t)
}

// Size returns the bytes that one value takes.
func (c *Codec[T]) Size() int { return c.size }

// Shape describes the encoding, so that a reader can tell when a type has changed.
func (c *Codec[T]) Shape() string { return c.shape }

func raw[T any](v *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)) }

// Append appends the encoding of v to b.
func (c *Codec[T]) Append(b []byte, v *T) []byte {
	order := binary.LittleEndian
	for _, s := range c.scalars {
		switch field := raw(v)[s.offset:][:s.size]; {
		case s.kind == reflect.Float32 && math.IsNaN(float64(math.Float32frombits(order.Uint32(field)))):
			b = order.AppendUint32(b, 0x7fc00000)
		case s.kind == reflect.Float64 && math.IsNaN(math.Float64frombits(order.Uint64(field))):
			b = order.AppendUint64(b, 0x7ff8000000000000)
		default:
			b = append(b, field...)
		}
	}
	return b
}

// Decode returns the value that b, which must have [Codec.Size] bytes, encodes.
func (c *Codec[T]) Decode(b []byte) (v T) {
	for _, s := range c.scalars {
		field := raw(&v)[s.offset:][:s.size]
		b = b[copy(field, b):]
		if s.kind == reflect.Bool {
			field[0] = min(field[0], 1)
		}
	}
	return v
}
