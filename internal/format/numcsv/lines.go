package numcsv

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/skein/skein/internal/format/text"
)

// maxLine is the longest row, in bytes.
const maxLine = 1 << 20

var errLongLine = errors.New("it is over 1 MiB long, so this is not a CSV file of numbers")

// lines reads a file a row at a time, with any line ending.
type lines struct {
	scanner *bufio.Scanner
	text    []byte // the current row, which may span several lines
	start   int    // the number of its first line, from 1
	read    int    // how many lines have been read
	err     error  // why reading has stopped before the end
}

// otherFormats is the files that get mistaken for CSV, by their first bytes.
var otherFormats = []struct{ magic, name string }{
	{magic: "PK\x03\x04", name: "a workbook or a zip archive"},
	{magic: "\xd0\xcf\x11\xe0", name: "a workbook"},
	{magic: "\x1f\x8b", name: "compressed"},
	{magic: "\xff\xfe\x00\x00", name: "UTF-32"},
}

func newLines(r io.Reader) (*lines, error) {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("cannot read it: %w", err)
	}
	for _, format := range otherFormats {
		if bytes.HasPrefix(head, []byte(format.magic)) {
			return nil, fmt.Errorf("it is %s; save it as plain CSV", format.name)
		}
	}
	scanner := bufio.NewScanner(text.NewReader(buffered))
	scanner.Buffer(make([]byte, 64<<10), maxLine)
	scanner.Split(splitLines)
	return &lines{scanner: scanner}, nil
}

// splitLines is a [bufio.SplitFunc] for lines that end in LF, CR or CR LF.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0, end == len(data)-1 && data[end] == '\r' && !atEOF: // The LF of a CR LF may be still to come.
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

// next starts a new row with the next line, and reports whether there is one.
func (l *lines) next() bool {
	l.text = l.text[:0]
	l.start = l.read + 1
	return l.extend()
}

// extend adds the next line to the row, and reports whether there is one.
func (l *lines) extend() bool {
	if l.scanner.Scan() {
		l.read++
		l.text = append(l.text, l.scanner.Bytes()...)
		return true
	}
	if err := l.scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		l.err = &lineError{line: l.read + 1, err: errLongLine}
	} else if err != nil {
		l.err = fmt.Errorf("cannot read it: %w", err)
	}
	return false
}

// extendToQuote adds lines to the row up to one that could end a quoted cell.
func (l *lines) extendToQuote() bool {
	for len(l.text) < maxLine {
		l.text = append(l.text, '\n')
		if !l.extend() {
			break
		}
		if bytes.Count(l.scanner.Bytes(), []byte(`"`))%2 == 1 {
			return true
		}
	}
	return false
}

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

// split cuts a row into cells without their padding and quotes, reusing cells, and reports
// whether every quote was closed. Package encoding/csv has no place for padding after a
// quoted cell, or for runs of blanks as the separator.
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
		cell = trim(cell)
		if quoted > 0 && len(cell) == quoted {
			cell = trim(cell[1 : quoted-1])
		}
		cells = append(cells, cell)
	}
	return cells, true
}
