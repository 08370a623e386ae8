package main

import (
	"github.com/skein/skein/vec"
)

// Env has a table of each size of element, and one that is empty.
type Env struct {
	Scale  float32
	Bias   float64
	Count  int32
	Seed   uint64
	Small  int8
	On     bool
	Bytes  []uint8
	Shorts [100]int16
	Floats []float32
	Longs  []int
	Empty  []float32
	Kinds  [4]Kind
	Extra  *Kind
	Absent *Kind
}

type Kind struct {
	Fierce bool
	Mass   float64
	Home   vec.Vec3
}

var weights = []float32{0.5, -2, 3e30, 1e-40, 7}

// Row is all that a random rule works on.
type Row struct {
	Bool    bool
	Int8    int8
	Uint8   uint8
	Int16   int16
	Uint16  uint16
	Int32   int32
	Uint32  uint32
	Int     int
	Uint64  uint64
	Float32 float32
	Float64 float64
}

type Rows struct {
	Bool    []bool
	Int8    []int8
	Uint8   []uint8
	Int16   []int16
	Uint16  []uint16
	Int32   []int32
	Uint32  []uint32
	Int     []int
	Uint64  []uint64
	Float32 []float32
	Float64 []float64
}

// id hides a constant from Go's compiler, which would refuse an overflow, and not from skeinc.
func id[T any](x T) T { return x }

func pick[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}

// number hides the bits of a NaN, which differ between processors.
func number[T float32 | float64](x T) T {
	if x != x {
		return 1
	}
	return x
}

func draw(key uint64, n uint8) (sum float32) {
	r := vec.NewRand(1, 2, key, 3)
	return r.Normal() + r.UnitVec3().X + r.Range(-1, 5) + float32(r.IntN(int(n)+1))
}

func turn(angle, x float32) float32 {
	return vec.AxisAngle(vec.Vec3{X: 1}, angle).Rotate(vec.Vec3{X: x, Y: 1, Z: -x}).Normalize().Y
}

func sum(values ...float32) (total float32) {
	for _, x := range values {
		total += x
	}
	return total
}

func high(hi, _ uint64) uint64 { return hi }

func upTo(n int32) func(yield func(int32) bool) {
	return func(yield func(int32) bool) {
		for i := int32(0); i < n && yield(i); i++ {
		}
	}
}
