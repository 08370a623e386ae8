package schema

import (
	"encoding/binary"
	"math"
)

// Processors disagree on the sign and payload of the NaN that an operation gives, so hashes and files hold every NaN
// as the positive quiet one with no payload. All other values keep their bits, negative zero included.
const (
	canonicalNaN32 = 0x7fc00000
	canonicalNaN64 = 0x7ff8000000000000
)

// AppendFloat32 appends the 4 little-endian bytes of x, which are the same for every NaN.
func AppendFloat32(b []byte, x float32) []byte {
	bits := math.Float32bits(x)
	if math.IsNaN(float64(x)) {
		bits = canonicalNaN32
	}
	return binary.LittleEndian.AppendUint32(b, bits)
}

// AppendFloat64 appends the 8 little-endian bytes of x, which are the same for every NaN.
func AppendFloat64(b []byte, x float64) []byte {
	bits := math.Float64bits(x)
	if math.IsNaN(x) {
		bits = canonicalNaN64
	}
	return binary.LittleEndian.AppendUint64(b, bits)
}
