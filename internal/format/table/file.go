package table

import (
	"fmt"
	"strings"
)

// MaxColumns is the most that a file may have.
const MaxColumns = 100_000

// File is a table that can be read any number of times.
type File interface {
	// Columns returns the names in the header.
	Columns() []string

	// Scan calls visit for each row, and returns the first error. A row has the cells of the wanted columns, by
	// their indices, in that order. It is valid only during the call.
	Scan(wanted []int, visit func(row *Row) error) error
}

// Row is some cells of one row.
type Row struct {
	Cells []Cell
	Place Place
	Block *Block // nil unless the format lays each frame out as a block of its own

	EndsBlock bool // it is the last row of that
	Absent    bool // it has no cells, and only stands for a block that has no rows
}

// Block is what a file says about a frame, above its rows.
type Block struct {
	Number int     // from 0
	Step   float64 // the number again, if the file gives no step
	Box    Box
}

// Place is where in a file something is.
type Place struct {
	Unit   string // "line" or "row"
	Number int    // from 1
	Skip   int    // how many cells a row has before that of the header's first column
}

// Line returns the place of a line of text.
func Line(number int) Place { return Place{Unit: "line", Number: number} }

// PlacedError is an error with its place.
type PlacedError struct {
	Where string // such as "line 3, column 2 (y)"
	Err   error
}

func (e *PlacedError) Error() string { return e.Where + ": " + e.Err.Error() }

func (e *PlacedError) Unwrap() error { return e.Err }

// Errorf returns an error at the place.
func (p Place) Errorf(format string, args ...any) error {
	return &PlacedError{Where: fmt.Sprintf("%s %d", p.Unit, p.Number), Err: fmt.Errorf(format, args...)}
}

// InColumn places an error in the cell of one of the file's columns.
func (p Place) InColumn(f File, column int, err error) error {
	name := strings.Trim(Excerpt([]byte(f.Columns()[column])), `"`)
	return &PlacedError{Where: fmt.Sprintf("%s %d, column %d (%s)", p.Unit, p.Number, p.Skip+column+1, name), Err: err}
}

// Excerpt quotes some text from a file for a message, in which it takes bounded room.
func Excerpt(text []byte) string {
	const most = 40
	if len(text) > most {
		return fmt.Sprintf("%q...", text[:most])
	}
	return fmt.Sprintf("%q", text)
}

// List is [Excerpt] for some names.
func List(names []string) string {
	const most = 20
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, Excerpt([]byte(name)))
	}
	list := strings.Join(quoted, " ")
	if more := len(names) - most; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}
