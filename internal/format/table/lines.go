package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/skein/skein/internal/format/text"
)

// MaxLine is the longest row of a table in text, in bytes.
const MaxLine = 1 << 20

// Opener returns a file's contents from their start, each time that it is called.
type Opener func() (io.Reader, error)

// Lines reads text a line at a time, with any line ending.
type Lines struct {
	Text   []byte // the current line, without its ending
	Ending []byte
	Number int   // of that line, from 1
	Err    error // why reading has stopped before the end

	scanner *bufio.Scanner
}

// NewLines starts before the first line of a file.
func NewLines(open Opener) *Lines {
	r, err := open()
	if err != nil {
		return &Lines{Err: err}
	}
	scanner := bufio.NewScanner(text.NewReader(bufio.NewReader(r)))
	scanner.Buffer(make([]byte, 64<<10), MaxLine)
	scanner.Split(splitLines)
	return &Lines{scanner: scanner}
}

// Next moves to the next line, and reports whether there is one.
func (l *Lines) Next() bool {
	if l.Err != nil {
		return false
	}
	if !l.scanner.Scan() {
		if err := l.scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			l.Err = Line(l.Number + 1).Errorf("it is over 1 MiB long, so this is not a table")
		} else if err != nil {
			l.Err = fmt.Errorf("cannot read it: %w", err)
		}
		return false
	}
	line := l.scanner.Bytes()
	l.Text = bytes.TrimRight(line, "\r\n")
	l.Ending = line[len(l.Text):]
	l.Number++
	return true
}

// NextFilled is like [Lines.Next], and skips blank lines.
func (l *Lines) NextFilled() bool {
	for l.Next() {
		if len(bytes.TrimSpace(l.Text)) > 0 {
			return true
		}
	}
	return false
}

// Errorf returns an error in the current line.
func (l *Lines) Errorf(format string, args ...any) error {
	return Line(l.Number).Errorf(format, args...)
}

// CutShort returns the error of a file that has ended where something should be.
func (l *Lines) CutShort(missing string) error {
	if l.Err != nil {
		return l.Err
	}
	return l.Errorf("the file ends here, without %s", missing)
}

// Words splits the current line at blanks, reusing words.
func (l *Lines) Words(words [][]byte) [][]byte {
	words = words[:0]
	for word := range bytes.FieldsSeq(l.Text) {
		words = append(words, word)
	}
	return words
}

// splitLines is a [bufio.SplitFunc] for lines that end in LF, CR or CR LF. It keeps their endings.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0, end == len(data)-1 && data[end] == '\r' && !atEOF: // The LF of a CR LF may be still to come.
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		end++
	}
	return end + 1, data[:end+1], nil
}

// ScanBlock visits the next so many lines as the rows of a block. The function fill sets a row's cells from its words.
func (l *Lines) ScanBlock(
	block *Block,
	rows, cells int,
	fill func(*Row, [][]byte) error,
	visit func(*Row) error,
) error {
	if rows == 0 {
		return visit(&Row{Place: Line(l.Number), Block: block, Absent: true})
	}
	row := Row{Cells: make([]Cell, cells), Block: block}
	var words [][]byte
	for done := range rows {
		if !l.NextFilled() {
			return l.CutShort(fmt.Sprintf("the last %d of the frame's %d rows", rows-done, rows))
		}
		words = l.Words(words)
		row.Place = Line(l.Number)
		row.EndsBlock = done == rows-1
		if err := fill(&row, words); err != nil {
			return err
		}
		if err := visit(&row); err != nil {
			return err
		}
	}
	return nil
}
