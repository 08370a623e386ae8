// Package numcsv reads and writes CSV files of numbers, in the forms that pandas, R,
// NumPy and spreadsheets save them in.
package numcsv

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
)

// Options says what to read.
type Options struct {
	Required, Optional []string // column names, in lower case
	MaxRows            int
	TooMany            string // why there is that limit
}

// Table is the columns that were asked for and found.
type Table struct {
	Rows    int
	Columns map[string][]float32
	Ignored []string // the names of the other columns
}

// Read reads a whole file. Its errors begin with name, and give the line and the column.
func Read(name string, r io.Reader, options Options) (*Table, error) {
	lines, err := newLines(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	p := parser{lines: lines, options: options}
	if err := p.parse(); err != nil {
		if placed, ok := errors.AsType[*lineError](err); ok {
			return nil, fmt.Errorf("%s, %w", name, placed)
		}
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	table := &Table{Rows: p.rows, Columns: map[string][]float32{}, Ignored: p.header.ignored}
	for i, c := range p.header.wanted {
		table.Columns[c.name] = p.values[i]
	}
	return table, nil
}

// A lineError is an error with its place in the file.
type lineError struct {
	line   int
	column string // such as ", column 2 (y)", or empty
	err    error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d%s: %v", e.line, e.column, e.err) }

type parser struct {
	lines   *lines
	options Options
	header  header
	cells   [][]byte    // of the current row
	values  [][]float32 // for each of the header's wanted columns
	rows    int

	rowNames bool   // each row starts with a cell that the header has no name for, as R writes
	mark     byte   // the decimal mark in use, once one has been seen
	number   []byte // scratch space for a cell whose decimal comma becomes a point
}

func (p *parser) fail(format string, args ...any) error {
	return &lineError{line: p.lines.start, err: fmt.Errorf(format, args...)}
}

// formulaError is what a spreadsheet leaves in a cell, such as #N/A, which is no comment.
var formulaError = regexp.MustCompile(`^(#[A-Z/0]+[!?]|#N/A|#NV|###+[,;\t])`)

func (p *parser) parse() (err error) {
	if p.header, err = findHeader(p.lines, p.options); err != nil {
		return err
	}
	for p.lines.next() {
		// A comment that lists the columns may come before the header proper.
		if p.rows == 0 {
			if again, missing, err := parseHeader(p.lines.text, p.options); err == nil && missing == nil {
				p.header = again
				continue
			}
		}
		if text := trim(p.lines.text); bytes.HasPrefix(text, []byte("#")) && !formulaError.Match(text) {
			continue
		}
		if err := p.row(); err != nil {
			return err
		}
	}
	if p.values == nil {
		p.values = make([][]float32, len(p.header.wanted))
	}
	return p.lines.err
}

func (p *parser) row() error {
	var closed bool
	p.cells, closed = split(p.cells, p.lines.text, p.header.separator)
	for !closed {
		if !p.lines.extendToQuote() {
			return p.fail("a quotation mark is never closed")
		}
		p.cells, closed = split(p.cells, p.lines.text, p.header.separator)
	}
	cells := p.cells
	for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 0 {
		return nil
	}
	if p.rows == 0 {
		p.rowNames = len(cells) == p.header.width+1 && p.header.mayLackRowNames
		p.values = make([][]float32, len(p.header.wanted))
	}
	skip := 0
	if p.rowNames {
		skip = 1
	}
	if len(cells) > p.header.width+skip {
		return p.fail("it has %d cells, and the header has %d", len(cells), p.header.width)
	}
	p.rows++
	if p.rows > p.options.MaxRows {
		return p.fail("there are more than %d rows, %s", p.options.MaxRows, p.options.TooMany)
	}
	for i, c := range p.header.wanted {
		x, err := p.cell(c.index + skip)
		if err != nil {
			place := fmt.Sprintf(", column %d (%s)", c.index+skip+1, c.name)
			return &lineError{line: p.lines.start, column: place, err: err}
		}
		p.values[i] = append(p.values[i], x)
	}
	return nil
}

func (p *parser) cell(index int) (float32, error) {
	if index >= len(p.cells) {
		return 0, errors.New("the row ends before this cell")
	}
	cell := p.cells[index]
	if len(cell) == 0 {
		return 0, errors.New("the cell is empty; give it a number")
	}
	text := cell
	mark := byte('.')
	if rest, ok := bytes.CutPrefix(text, []byte("−")); ok {
		text = slices.Concat([]byte("-"), rest)
	}
	if comma := bytes.IndexByte(text, ','); comma >= 0 {
		p.number = append(p.number[:0], text...)
		p.number[comma] = '.'
		text = p.number
		mark = ','
	}
	x, err := strconv.ParseFloat(string(text), 32)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is too large for a float32", excerpt(cell))
	case err != nil:
		return 0, fmt.Errorf("%s is not a number", excerpt(cell))
	case math.IsNaN(x) || math.IsInf(x, 0):
		return 0, fmt.Errorf("%s is not a finite number", excerpt(cell))
	case mark == p.mark || bytes.IndexByte(text, '.') < 0:
	case p.mark != 0:
		return 0, fmt.Errorf(
			"%s follows numbers with %q as their decimal mark; use one mark, and no thousands separators",
			excerpt(cell), p.mark)
	default:
		p.mark = mark
	}
	return float32(x), nil
}

func excerpt(text []byte) string {
	if len(text) > 40 {
		return fmt.Sprintf("%q...", text[:40])
	}
	return fmt.Sprintf("%q", text)
}
