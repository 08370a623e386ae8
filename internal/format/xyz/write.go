// Package xyz reads and writes extended XYZ, the format of ASE and OVITO. Each frame is a count, a line of keys and
// values, and then a line for each particle:
//
//	2
//	Lattice="10 0 0 0 10 0 0 0 10" Properties=species:S:1:pos:R:3:velo:R:3 pbc="T T T" step=0 Time=0
//	X 1 2 3 0.4 0.5 0.6
//	X 4 5 6 0.1 0.2 0.3
//
// Blanks separate the cells, so text is percent-encoded where it has any. No cell can be empty, so a float that is
// missing is nan. An integer or a bool that is missing is 0 or F, and is named in a last property, "missing".
package xyz

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skein/skein/internal/format/table"
)

// emptyText stands for a string with nothing in it.
const emptyText = "%"

// reserved are the properties that ASE gives a meaning. A column with such a name gets an underscore after it.
var reserved = []string{"species", "symbols", "pos", "positions", "velo", "numbers", "Z", "element", missingProperty}

const missingProperty = "missing"

// absent is the column of a coordinate that the table lacks, and that is written as 0.
const absent = -1

// Format returns the way to write a table with these columns, which must include x and y.
func Format(columns []table.Column) (table.Format, error) {
	position, velocity := axes(columns, ""), axes(columns, "v")
	if position[0] == absent || position[1] == absent {
		return table.Format{}, errors.New("an XYZ file needs positions; add position to the columns")
	}
	e := encoder{columns: columns, order: position, properties: "species:S:1:pos:R:3"}
	if velocity[0] != absent && velocity[1] != absent {
		e.order = append(e.order, velocity...)
		e.properties += ":velo:R:3"
	}
	for i, c := range columns {
		if !slices.Contains(e.order, i) && !c.IsStep {
			e.order = append(e.order, i)
			e.properties += fmt.Sprintf(":%s:%c:1", propertyName(c.Name), "LIIRRS"[c.Type])
		}
		if c.Optional && (c.Type == table.Bool || c.Type == table.Int || c.Type == table.Uint) {
			e.listed = append(e.listed, listedColumn{index: i, property: propertyName(c.Name)})
		}
	}
	if e.listed != nil {
		e.properties += ":" + missingProperty + ":S:1"
	}
	return table.Format{NewEncoder: func() table.Encoder { return e.encode }, Seamless: true}, nil
}

// axes returns the columns of a vector's three coordinates.
func axes(columns []table.Column, prefix string) (indices []int) {
	for _, axis := range []string{"x", "y", "z"} {
		indices = append(indices, slices.IndexFunc(columns, func(c table.Column) bool { return c.Name == prefix+axis }))
	}
	return indices
}

func propertyName(name string) string {
	if slices.Contains(reserved, name) {
		return name + "_"
	}
	return string(appendEscaped(nil, strings.ReplaceAll(name, " ", "_"), `:="'\{}[],`))
}

// appendEscaped percent-encodes blanks, what cannot be printed, and the special characters.
func appendEscaped(b []byte, text, special string) []byte {
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == '%' || r == ' ' || r == utf8.RuneError || !unicode.IsPrint(r) || strings.ContainsRune(special, r) {
			for _, c := range []byte(text[:size]) {
				b = fmt.Appendf(b, "%%%02X", c)
			}
		} else {
			b = append(b, text[:size]...)
		}
		text = text[size:]
	}
	return b
}

type encoder struct {
	columns    []table.Column
	order      []int // the column of each cell after the species
	properties string
	listed     []listedColumn
}

// A listedColumn is one that the property "missing" may name.
type listedColumn struct {
	index    int
	property string
}

func (e encoder) encode(piece []byte, b *table.Batch) ([]byte, error) {
	frames := b.Frames
	for row := 0; ; row++ {
		for len(frames) > 0 && frames[0].Row == row {
			piece = e.appendHead(piece, frames[0])
			frames = frames[1:]
		}
		if row == b.Rows {
			return piece, nil
		}
		piece = append(piece, 'X') // the element that stands for none
		for _, column := range e.order {
			piece = e.appendCell(append(piece, ' '), b, column, row)
		}
		if e.listed != nil {
			piece = e.appendMissing(append(piece, ' '), b, row)
		}
		piece = append(piece, '\n')
	}
}

func (e encoder) appendMissing(piece []byte, b *table.Batch, row int) []byte {
	start := len(piece)
	for _, column := range e.listed {
		if b.Values[column.index].Missing[row] {
			piece = append(append(piece, column.property...), ',')
		}
	}
	if len(piece) == start {
		return append(piece, emptyText...)
	}
	return piece[:len(piece)-1]
}

func (e encoder) appendHead(piece []byte, f table.Frame) []byte {
	piece = fmt.Appendf(piece, "%d\n", f.Rows)
	if side := f.Box.Hi; side != [3]float64{} {
		piece = fmt.Appendf(piece, `Lattice="%v 0 0 0 %v 0 0 0 %v" `, side[0], side[1], side[2])
	}
	periodic := f.Box.Periodic
	piece = fmt.Appendf(piece, `Properties=%s pbc="%c %c %c" step=%d Time=`,
		e.properties, logical(periodic[0]), logical(periodic[1]), logical(periodic[2]), f.Step)
	return append(strconv.AppendFloat(piece, f.Time, 'g', -1, 64), '\n')
}

func logical(value bool) byte {
	if value {
		return 'T'
	}
	return 'F'
}

func (e encoder) appendCell(piece []byte, b *table.Batch, column, row int) []byte {
	if column == absent {
		return append(piece, '0')
	}
	values := &b.Values[column]
	missing := values.Missing[row]
	switch t := e.columns[column].Type; {
	case t == table.Text && (missing || values.Texts[row] == ""):
		return append(piece, emptyText...)
	case t == table.Text:
		return appendEscaped(piece, values.Texts[row], `"`)
	case t == table.Bool:
		return append(piece, logical(!missing && values.Bits[row] != 0))
	case missing && (t == table.Float32 || t == table.Float64):
		return append(piece, missingNumber...)
	case missing:
		return append(piece, '0')
	default:
		return t.AppendNumber(piece, values.Bits[row])
	}
}

// missingNumber differs in its case from a value that is NaN.
const missingNumber = "nan"
