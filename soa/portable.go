package soa

// Hashes and snapshot files hold a scalar field in the same portable form, which is little-endian:
//
//	bool, integer, enumeration   its bytes
//	float                        its bytes, but the same for every NaN
//	entity                       its index (4 bytes) and its generation (4)
//	string                       its length (8), and then its bytes
//	asset reference              its UUID (16)

import (
	"encoding/binary"

	"github.com/skein/skein/internal/kernel/columns"
	"github.com/skein/skein/internal/schema"
)

// portableSize returns the bytes that the scalar f takes in its portable form, or for a string the least.
func (f *field) portableSize() int {
	switch f.kind {
	case String:
		return 8
	case AssetRef:
		return 16
	default:
		return int(f.size)
	}
}

// isPortable reports whether the rows [lo, hi) are in their portable form as they lie: packed, and with no NaN.
// One scan for float32 NaNs serves both sizes, since the high half of a float64 NaN is one. A false alarm is harmless,
// because appendPortable then gives the same bytes.
func (c *column) isPortable(lo, hi int) bool {
	return c.packed && (!c.hasFloats || !columns.HasNaN(c.float32s(lo, hi)))
}

// appendPortable appends the portable form of the scalar f, from a row of the column that holds it.
func (f *field) appendPortable(b []byte, c *column, row int) []byte {
	p := f.addressIn(c, row)
	switch {
	case f.kind == String:
		s := *pointerTo[string](p)
		b = binary.LittleEndian.AppendUint64(b, uint64(len(s)))
		return append(b, s...)
	case f.kind == AssetRef:
		id := asAsset(f.valueIn(c, row)).UUID()
		return append(b, id[:]...)
	case f.kind == Float && f.size == 4:
		return schema.AppendFloat32(b, *pointerTo[float32](p))
	case f.kind == Float:
		return schema.AppendFloat64(b, *pointerTo[float64](p))
	}
	return append(b, bytesAt(p, f.size)...)
}

// readPortable reads the scalar f into a row of the column that holds it.
func (d *decoder) readPortable(f *field, c *column, row int) {
	switch f.kind {
	case String:
		length := d.readUint(8)
		*pointerTo[string](f.addressIn(c, row)) = string(d.readBytes(length))
	case AssetRef:
		var id [16]byte
		copy(id[:], d.readBytes(16))
		asAsset(f.valueIn(c, row)).SetUUID(id)
	case Bool:
		*pointerTo[bool](f.addressIn(c, row)) = d.readUint(1) != 0
	default:
		copy(bytesAt(f.addressIn(c, row), f.size), d.readBytes(uint64(f.size)))
	}
}
