package numcsv

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is the longest row, in bytes.
const maxLine = 1 << 20

// lines reads text in any common encoding, with any line ending.
type lines struct {
	scanner *bufio.Scanner
	text    []byte // the current row, which may span several lines
	start   int    // its first line's number
	read    int
	err     error
}

func newLines(r io.Reader) (*lines, error) {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("cannot read it: %w", err)
	}
	for magic, what := range map[string]string{"PK\x03\x04": "a workbook or a zip archive", "\xd0\xcf\x11\xe0": "a workbook", "\x1f\x8b": "compressed", "\xff\xfe\x00\x00": "UTF-32"} {
		if bytes.HasPrefix(head, []byte(magic)) {
			return nil, fmt.Errorf("it is %s; save it as plain CSV", what)
		}
	}
	var decoder transform.Transformer = transform.Nop
	if len(head) >= 2 && (head[0] == 0) != (head[1] == 0) { // UTF-16 with no byte order mark
		decoder = unicode.UTF16(head[0] != 0, unicode.IgnoreBOM).NewDecoder()
	}
	scanner := bufio.NewScanner(transform.NewReader(buffered, unicode.BOMOverride(decoder)))
	scanner.Buffer(make([]byte, 64<<10), maxLine)
	scanner.Split(splitLines)
	return &lines{scanner: scanner}, nil
}

func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0, end == len(data)-1 && data[end] == '\r' && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

func (l *lines) next() bool {
	l.text, l.start = l.text[:0], l.read+1
	return l.extend()
}

func (l *lines) extend() bool {
	if l.scanner.Scan() {
		l.read++
		l.text = append(l.text, l.scanner.Bytes()...)
		return true
	}
	if err := l.scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		l.err = &lineError{line: l.read + 1, err: errors.New("it is over 1 MiB long, so this is not a CSV file of numbers")}
	} else if err != nil {
		l.err = fmt.Errorf("cannot read it: %w", err)
	}
	return false
}

// extendToQuote adds lines to the row up to one that could end a quoted cell.
func (l *lines) extendToQuote() bool {
	for len(l.text) < maxLine {
		if l.text = append(l.text, '\n'); !l.extend() {
			break
		}
		if bytes.Count(l.scanner.Bytes(), []byte(`"`))%2 == 1 {
			return true
		}
	}
	return false
}

func trim(text []byte) []byte {
	if n := len(text); n > 0 && text[0] > ' ' && text[0] < 0x80 && text[n-1] > ' ' && text[n-1] < 0x80 {
		return text
	}
	return bytes.Trim(text, " \t\u00a0\ufeff\u200b\x1a")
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
		if more = end >= 0; more {
			cell, row = row[:quoted+end], row[quoted+end+1:]
		}
		if cell = trim(cell); quoted > 0 && len(cell) == quoted {
			cell = trim(cell[1 : quoted-1])
		}
		cells = append(cells, cell)
	}
	return cells, true
}
