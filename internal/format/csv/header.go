package csv

import (
	"bytes"
	"errors"
	"slices"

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

// Expected counts how many of the columns that the program looks for are among some names, and reports whether that
// is all of them.
type Expected func(names []string) (found int, complete bool)

// findHeader returns the first line that names every expected column. Failing that, it is the line that names most of
// them, or else one that only looks like a header.
func findHeader(open table.Opener, expected Expected) (header, error) {
	lines := table.NewLines(open)
	var nearest, plausible, previous header
	var previousText []byte
	most, completed := 0, false
	for size := 0; size <= maxPreambleBytes && lines.NextFilled() && lines.Number <= maxPreamble; size += len(lines.Text) {
		h, found, complete := bestReading(lines, expected)
		switch {
		case complete: // A comment that lists the columns may come before the header proper.
			nearest = h
			completed = true
		case completed && !isComment(lines.Text) && hasCells(lines.Text):
			return nearest, nil
		case !completed && found > most:
			nearest = h
			most = found
		}
		if !hasCells(lines.Text) {
			continue
		}
		if plausible.names == nil && previousText != nil && !isComment(lines.Text) {
			plausible = aboveData(previous.line, previousText, lines.Text)
		}
		previous = h
		previousText = append(previousText[:0], lines.Text...)
	}
	switch {
	case lines.Err != nil:
		return header{}, lines.Err
	case nearest.names != nil && (completed || most > 1 || plausible.names == nil):
		return nearest, nil
	case plausible.names != nil:
		return plausible, nil
	case previousText == nil:
		return header{}, errors.New("the file is empty; it needs a header that names its columns")
	}
	return firstLine(open)
}

// read splits a line as a header.
func read(number int, line []byte, separator byte) header {
	line = bytes.TrimPrefix(line, []byte("#"))
	cells, _ := split(nil, line, separator) // an open quote ends the names
	h := header{line: number, separator: separator, mayLackRowNames: separator != ',' || bytes.HasPrefix(line, []byte(`"`))}
	for _, cell := range cells[:min(len(cells), table.MaxColumns+1)] {
		h.names = append(h.names, string(trim(unquote(cell))))
	}
	return h
}

// bestReading tries each separator on the current line, and returns the reading that has most of the expected columns.
func bestReading(lines *table.Lines, expected Expected) (best header, most int, complete bool) {
	best.line = lines.Number
	for _, separator := range []byte(separators) {
		h := read(lines.Number, lines.Text, separator)
		if found, all := expected(h.names); found > most {
			best, most, complete = h, found, all
		}
	}
	return best, most, complete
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

// firstLine returns the header of a table that has only text, or no rows.
func firstLine(open table.Opener) (header, error) {
	lines := table.NewLines(open)
	lines.NextFilled()
	h := read(lines.Number, lines.Text, ',')
	for _, separator := range []byte(";\t|") {
		if other := read(lines.Number, lines.Text, separator); len(other.names) > len(h.names) {
			h = other
		}
	}
	if words := read(lines.Number, lines.Text, ' '); isNumber(h.names[0]) || isNumber(words.names[0]) {
		return header{}, errors.New("no header names the columns; add one as the first line")
	}
	return h, nil
}

func isNumber(cell string) bool {
	_, err := new(table.Parser).Finite(table.TextCell([]byte(cell)), 64)
	return err == nil
}

// hasCells is false for a line of separators alone.
func hasCells(line []byte) bool { return len(bytes.Trim(line, separators+padding+`"`)) > 0 }
