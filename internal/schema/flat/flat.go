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

	"github.com/skein/skein/internal/schema"
)

// MaxSize is the size of the largest type, in bytes.
const MaxSize = 64 << 10

// Codec encodes values of type T.
type Codec[T any] struct{ layout layout }

// A layout does the work of a Codec on raw memory. It is not generic, as Go compiles a generic type's methods again
// in each package that can reach it.
type layout struct {
	scalars []scalar // in the order of their encoding
	size    int      // the sum of their sizes
	shape   string   // see Shape
}

// A scalar is a bool or a number within a value.
type scalar struct {
	kind         reflect.Kind
	offset, size int // in bytes
}

// assetHandle is the method by which a reference to an asset is recognised.
type assetHandle interface{ SetUUID(id [16]byte) }

// New returns T's codec, or says why T is not flat.
func New[T any]() (*Codec[T], error) {
	l, err := layoutOf(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	return &Codec[T]{layout: l}, nil
}

func layoutOf(t reflect.Type) (layout, error) {
	if t.Size() > MaxSize {
		return layout{}, fmt.Errorf("%v takes %d bytes, over the limit of %d", t, t.Size(), MaxSize)
	}
	var l layout
	shape, err := l.add(schema.Of(t), t.String())
	l.shape = shape
	return l, err
}

// add lists the scalars within f, and returns f's shape. The root's name is for messages.
func (l *layout) add(f schema.Field, root string) (shape string, err error) {
	if reflect.PointerTo(f.Type).Implements(reflect.TypeFor[assetHandle]()) {
		return "", fmt.Errorf("%s refers to an asset by a number that differs between runs; use its asset.UUID",
			f.PathFrom(root))
	}
	var shapes []string
	for child := range f.Children() {
		shape, err := l.add(child, root)
		if err != nil {
			return "", err
		}
		shapes = append(shapes, shape)
	}
	switch f.Kind {
	case schema.Struct:
		return "{" + strings.Join(shapes, " ") + "}", nil
	case schema.Array:
		if len(shapes) == 0 {
			return "[0]", nil
		}
		return fmt.Sprintf("[%d]%s", len(shapes), shapes[0]), nil
	case schema.Bool, schema.Int, schema.Uint, schema.Float:
		size := int(f.Type.Size())
		l.scalars = append(l.scalars, scalar{kind: f.Type.Kind(), offset: int(f.Offset), size: size})
		l.size += size
		return f.Type.Kind().String(), nil
	default:
		return "", fmt.Errorf("%s has type %v, which is not flat; "+
			"use numbers, bools, entities, and arrays and structs of those", f.PathFrom(root), f.Type)
	}
}

// Size returns the bytes that one value takes.
func (c *Codec[T]) Size() int { return c.layout.size }

// Shape describes the encoding, so that a reader can tell when a type has changed. An example is
// "{bool [2]{float32 float32}}". Snapshots and replays store it, so its form is fixed.
func (c *Codec[T]) Shape() string { return c.layout.shape }

// memoryOf returns the bytes of *v, padding included.
func memoryOf[T any](v *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)) }

// Append appends the encoding of v to b.
func (c *Codec[T]) Append(b []byte, v *T) []byte { return c.layout.encode(b, memoryOf(v)) }

func (l *layout) encode(b, memory []byte) []byte {
	for _, s := range l.scalars {
		field := memory[s.offset:][:s.size]
		switch s.kind {
		case reflect.Float32:
			b = schema.AppendFloat32(b, math.Float32frombits(binary.LittleEndian.Uint32(field)))
		case reflect.Float64:
			b = schema.AppendFloat64(b, math.Float64frombits(binary.LittleEndian.Uint64(field)))
		default:
			b = append(b, field...)
		}
	}
	return b
}

// Decode returns the value that b, which must have [Codec.Size] bytes, encodes.
func (c *Codec[T]) Decode(b []byte) (v T) {
	c.layout.decode(memoryOf(&v), b)
	return v
}

func (l *layout) decode(memory, b []byte) {
	for _, s := range l.scalars {
		field := memory[s.offset:][:s.size]
		n := copy(field, b)
		b = b[n:]
		if s.kind == reflect.Bool {
			field[0] = min(field[0], 1) // a damaged file must not make a bool that is neither true nor false
		}
	}
}
