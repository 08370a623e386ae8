package csv

import (
	"bytes"

	"github.com/skein/skein/internal/format/table"
)

// padding is what may stand round a cell: blanks, the invisible spaces that come with text from the web, and the
// character that ends a file in DOS.
const padding = " \t\u00a0\ufeff\u200b\x1a"

// trim removes a cell's padding. Most cells have none, and those take a short cut.
func trim(cell []byte) []byte {
	if n := len(cell); n > 0 && cell[0] > ' ' && cell[0] < 0x80 && cell[n-1] > ' ' && cell[n-1] < 0x80 {
		return cell
	}
	return bytes.Trim(cell, padding)
}

// split cuts a row into cells without their padding, reusing cells, and reports whether every quote was closed.
// Package encoding/csv has no place for padding after a quoted cell, or for runs of blanks as the separator.
func split(cells [][]byte, row []byte, separator byte) (_ [][]byte, closed bool) {
	cells = cells[:0]
	for more := true; more; {
		for len(row) > 0 && (row[0] == ' ' || row[0] == '\t' && separator != '\t') {
			row = row[1:]
		}
		quoted := 0
		for quoted < len(row) && row[quoted] == '"' { // a doubled quote closes and opens again
			length := bytes.IndexByte(row[quoted+1:], '"')
			if length < 0 {
				return cells, false
			}
			quoted += length + 2
		}
		end := bytes.IndexByte(row[quoted:], separator)
		if separator == ' ' {
			end = bytes.IndexAny(row[quoted:], " \t")
		}
		cell := row
		more = end >= 0
		if more {
			cell, row = row[:quoted+end], row[quoted+end+1:]
		}
		cells = append(cells, trim(cell))
	}
	return cells, true
}

// unquote returns the text of a cell, as it was before [AppendText].
func unquote(cell []byte) []byte {
	if n := len(cell); n >= 2 && cell[0] == '"' && cell[n-1] == '"' {
		cell = cell[1 : n-1]
		if bytes.IndexByte(cell, '"') >= 0 {
			cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
		}
	}
	if len(cell) > 0 && cell[0] == '\'' && looksLikeFormula(string(cell)) {
		return cell[1:]
	}
	return cell
}

// withoutBlankEnd drops the blank cells at the end of a row, which spreadsheets add.
func withoutBlankEnd(cells [][]byte) [][]byte {
	for len(cells) > 0 && len(trim(unquote(cells[len(cells)-1]))) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// A rowReader splits the current line, with any later ones that a quoted cell runs on to.
type rowReader struct {
	*table.Lines
	separator byte
	cells     [][]byte
	joined    []byte // the lines of a row that has several
}

func (r *rowReader) split() error {
	var closed bool
	r.cells, closed = split(r.cells, r.Text, r.separator)
	if closed {
		return nil
	}
	start := table.Line(r.Number)
	r.joined = append(r.joined[:0], r.Text...)
	for !closed {
		r.joined = append(r.joined, r.Ending...)
		if len(r.joined) > table.MaxLine || !r.Next() {
			return start.Errorf("a quotation mark is never closed")
		}
		r.joined = append(r.joined, r.Text...)
		if bytes.Count(r.Text, []byte(`"`))%2 == 1 {
			r.cells, closed = split(r.cells, r.joined, r.separator)
		}
	}
	return nil
}
