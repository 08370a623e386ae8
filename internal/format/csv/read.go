// Package csv reads and writes CSV files, in the forms that pandas, R, NumPy and spreadsheets save them in.
package csv

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/skein/skein/internal/format/table"
)

// notAvailable is what R writes for a value that is missing.
const notAvailable = "NA"

// File is a [table.File] in CSV.
type File struct {
	open   table.Opener
	header header

	// These are the first line at which a scan has met each doubt, or 0.
	rowLikeComment, thousands int
}

// Open finds a file's header.
func Open(open table.Opener, expected Expected) (*File, error) {
	h, err := findHeader(open, expected)
	return &File{open: open, header: h}, err
}

// Columns returns the names in the header.
func (f *File) Columns() []string { return f.header.names }

// HeaderPlace returns where the header is.
func (f *File) HeaderPlace() table.Place { return table.Line(f.header.line) }

// Doubts returns what the scans so far may have misread.
func (f *File) Doubts() (doubts []string) {
	if f.rowLikeComment > 0 {
		doubts = append(doubts, fmt.Sprintf("line %d and any like it begin with #, and so are comments; "+
			"if they are rows, put their first cells in quotes", f.rowLikeComment))
	}
	if f.thousands > 0 {
		doubts = append(doubts, fmt.Sprintf("in a number such as that on line %d, a comma is a decimal mark; "+
			"if it marks thousands, save the file without those", f.thousands))
	}
	return doubts
}

// thousands is a quoted number whose comma could be of either kind.
var thousands = regexp.MustCompile(`^"-?[1-9]\d{0,2},\d{3}"$`)

// formulaError is what a spreadsheet leaves in a cell, such as #N/A, which is no comment.
var formulaError = regexp.MustCompile(`^(#[A-Z/0]+[!?]|#N/A|#NV|###+[,;\t])`)

func isComment(line []byte) bool {
	line = trim(line)
	return bytes.HasPrefix(line, []byte("#")) && !formulaError.Match(line)
}

// Scan visits the rows, and skips comments and blank ones.
func (f *File) Scan(wanted []int, visit func(row *table.Row) error) error {
	r := rowReader{Lines: table.NewLines(f.open), separator: f.header.separator}
	row := table.Row{Cells: make([]table.Cell, len(wanted)), Place: table.Line(0)}
	first := true
	for r.Next() {
		if r.Number <= f.header.line {
			continue
		}
		if isComment(r.Text) {
			f.noteComment(&r)
			continue
		}
		row.Place.Number = r.Number
		if err := r.split(); err != nil {
			return err
		}
		width := len(withoutBlankEnd(r.cells))
		if isEmptyText := len(f.header.names) == 1 && string(r.cells[0]) == `""`; width == 0 && !isEmptyText {
			continue
		}
		if first && width == len(f.header.names)+1 && f.header.mayLackRowNames {
			row.Place.Skip = 1
		}
		first = false
		if width > len(f.header.names)+row.Place.Skip {
			return row.Place.Errorf("it has %d cells, and the header has %d", width, len(f.header.names))
		}
		if err := f.fill(&row, r.cells, wanted); err != nil {
			return err
		}
		if err := visit(&row); err != nil {
			return err
		}
	}
	return r.Err
}

func (f *File) noteComment(r *rowReader) {
	r.cells, _ = split(r.cells, r.Text, r.separator)
	if f.rowLikeComment == 0 && len(r.cells) == len(f.header.names) && !bytes.HasPrefix(trim(r.Text), []byte("# ")) {
		f.rowLikeComment = r.Number
	}
}

func (f *File) fill(row *table.Row, cells [][]byte, wanted []int) error {
	for i, column := range wanted {
		if column+row.Place.Skip >= len(cells) {
			return row.Place.InColumn(f, column, errors.New("the row ends before this cell"))
		}
		cell := cells[column+row.Place.Skip]
		row.Cells[i] = table.TextCell(unquote(cell))
		if string(cell) == notAvailable {
			row.Cells[i].Empty = true // but as text it stays what it is
		}
		if f.header.separator == ',' && f.thousands == 0 && bytes.HasPrefix(cell, []byte(`"`)) &&
			thousands.Match(cell) {
			f.thousands = row.Place.Number
		}
	}
	return nil
}
