package table

import (
	"math"
	"strconv"
)

// Type is that of a column's values.
type Type uint8

// The types.
const (
	Bool Type = iota
	Int
	Uint
	Float32
	Float64
	Text
)

// Column describes one column of a table that is being written.
type Column struct {
	Name     string
	Type     Type
	Size     int  // of an Int or a Uint, in bytes
	Optional bool // a row may have no value in it
	IsStep   bool // it repeats the step of each row's frame
	IsID     bool // it numbers the entities, and rises within a frame
}

// Batch is some consecutive rows, column by column.
type Batch struct {
	Rows   int
	Values []Values // by column
	Frames []Frame  // those that begin in it
}

// Values are those of one column in a batch.
type Values struct {
	Bits    []uint64 // a bool as 0 or 1, an integer as converted to uint64, and a float as its IEEE 754 bits
	Texts   []string // in place of those, for a Text column
	Missing []bool
}

// Frame is the rows of one moment.
type Frame struct {
	Step uint64
	Time float64
	Box  Box
	Rows int // in this batch and in those that follow
	Row  int // the first, in its batch
}

// Box is the region that a frame's entities are in. An axis on which Lo equals Hi has no bounds.
type Box struct {
	Lo, Hi   [3]float64
	Periodic [3]bool
}

// AppendNumber appends a value of any type but Text, with the fewest digits that restore it exactly.
func (t Type) AppendNumber(b []byte, bits uint64) []byte {
	switch t {
	case Bool:
		return strconv.AppendBool(b, bits != 0)
	case Int:
		return strconv.AppendInt(b, int64(bits), 10)
	case Float32:
		return strconv.AppendFloat(b, float64(math.Float32frombits(uint32(bits))), 'g', -1, 32)
	case Float64:
		return strconv.AppendFloat(b, math.Float64frombits(bits), 'g', -1, 64)
	default:
		return strconv.AppendUint(b, bits, 10)
	}
}
