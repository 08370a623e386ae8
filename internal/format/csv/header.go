package csv

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/skein/skein/internal/format/table"
)

// That many lines, and that many bytes, may come before the header.
const (
	maxPreamble      = 1000
	maxPreambleBytes = 2 << 20
)

// separators are in the order of preference. A space stands for any run of blanks.
const separators = ",;\t| "

type header struct {
	line            int // its number
	separator       byte
	names           []string
	mayLackRowNames bool // it looks like R's, which has no cell above the names of the rows
}

// Expected reports whether some names include all the columns that the program looks for.
type Expected func(names []string) bool

// findHeader returns the line that names every expected column, or failing that one which looks like a header.
func findHeader(open table.Opener, expected Expected) (header, error) {
	lines := table.NewLines(open)
	// The candidates, from the best down. The last is the first line with several cells, or else the very first.
	var complete, aboveNumbers, first header
	var previous []byte
	previousNumber := 0
	for size := 0; size <= maxPreambleBytes && lines.Number < maxPreamble && lines.NextFilled(); {
		size += len(lines.Text)
		if !hasCells(lines.Text) {
			continue
		}
		if h, fits := asExpected(lines, expected); fits {
			complete = h // A comment that lists the columns may come before the header proper.
		} else if complete.names != nil && !isComment(lines.Text) {
			break
		}
		if aboveNumbers.names == nil && previous != nil && !isComment(lines.Text) {
			aboveNumbers = aboveData(previousNumber, previous, lines.Text)
		}
		if h := widestReading(lines); len(first.names) < min(len(h.names), 2) {
			first = h
		}
		previous = append(previous[:0], lines.Text...)
		previousNumber = lines.Number
	}
	switch {
	case lines.Err != nil:
		return header{}, lines.Err
	case complete.names != nil:
		return complete, nil
	case aboveNumbers.names != nil:
		return aboveNumbers, nil
	case first.names == nil:
		return header{}, errors.New("the file is empty; it needs a header that names its columns")
	}
	if word, _, _ := strings.Cut(first.names[0], " "); isNumber(word) {
		return header{}, errors.New("no header names the columns; add one as the first line")
	}
	return first, nil
}

// read splits a line as a header.
func read(number int, line []byte, separator byte) header {
	line = bytes.TrimPrefix(line, []byte("#"))
	cells, _ := split(nil, line, separator) // an open quote ends the names
	h := header{line: number, separator: separator}
	h.mayLackRowNames = separator != ',' || bytes.HasPrefix(line, []byte(`"`))
	for _, cell := range cells[:min(len(cells), table.MaxColumns+1)] {
		h.names = append(h.names, string(trim(unquote(cell))))
	}
	return h
}

// asExpected tries each separator on the current line.
func asExpected(lines *table.Lines, expected Expected) (h header, fits bool) {
	for _, separator := range []byte(separators) {
		if h := read(lines.Number, lines.Text, separator); expected(h.names) {
			return h, true
		}
	}
	return header{}, false
}

// aboveData returns a line as a header if it has no number, and the next is as wide and has one.
func aboveData(number int, line, next []byte) header {
	for _, separator := range []byte(separators) {
		h := read(number, line, separator)
		below := read(number, next, separator)
		isSplit := len(h.names) > 1 || !bytes.ContainsAny(next, separators)
		extra := len(below.names) - len(h.names)
		fits := extra == 0 || extra == 1 && h.mayLackRowNames && bytes.HasPrefix(next, []byte(`"`))
		if isSplit && fits && !slices.ContainsFunc(h.names, isNumber) && slices.ContainsFunc(below.names, isNumber) {
			return h
		}
	}
	return header{}
}

// widestReading splits the current line for a table that has only text, in which blanks separate nothing.
func widestReading(lines *table.Lines) (widest header) {
	for _, separator := range []byte(strings.TrimSuffix(separators, " ")) {
		if h := read(lines.Number, lines.Text, separator); len(h.names) > len(widest.names) {
			widest = h
		}
	}
	return widest
}

func isNumber(cell string) bool {
	_, err := new(table.Parser).Finite(table.TextCell([]byte(cell)), 64)
	return err == nil
}

// hasCells is false for a line of separators alone.
func hasCells(line []byte) bool { return len(bytes.Trim(line, separators+padding+`"`)) > 0 }
