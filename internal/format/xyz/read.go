package xyz

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/skein/skein/internal/format/table"
)

// File is a [table.File] in XYZ, plain or extended. Its positions are the columns x, y and z, its velocities vx, vy
// and vz, and its species the column element. Any other property with several numbers has a column for each.
type File struct {
	open   table.Opener
	layout layout
}

// Open reads the head of the first frame.
func Open(open table.Opener) (*File, error) {
	lines := table.NewLines(open)
	if !lines.NextFilled() {
		return nil, lines.CutShort("a frame")
	}
	first, err := readHead(lines, 0)
	if err != nil {
		return nil, err
	}
	l, err := parseProperties(first.properties)
	if err != nil {
		return nil, lines.Errorf("%w", err)
	}
	return &File{open: open, layout: l}, nil
}

// Columns returns the names of the columns.
func (f *File) Columns() []string { return f.layout.names }

// Scan visits the rows of all the frames.
func (f *File) Scan(wanted []int, visit func(row *table.Row) error) error {
	lines := table.NewLines(f.open)
	for number := 0; lines.NextFilled(); number++ {
		h, err := readHead(lines, number)
		if err != nil {
			return err
		}
		if h.properties != f.layout.source {
			return lines.Errorf("its properties differ from those of the first frame; give each frame the same")
		}
		fill := func(row *table.Row, words [][]byte) error { return f.fill(row, words, wanted) }
		if err := lines.ScanBlock(&h.block, h.rows, len(wanted), fill, visit); err != nil {
			return err
		}
	}
	return lines.Err
}

func (f *File) fill(row *table.Row, words [][]byte, wanted []int) error {
	l := &f.layout
	// Plain XYZ often has more columns, which nothing names.
	if width := len(l.names); len(words) < width || len(words) > width && l.source != plainProperties {
		return row.Place.Errorf("it has %d cells, and the properties have %d", len(words), width)
	}
	for i, column := range wanted {
		word := words[column]
		switch {
		case l.isText[column]:
			row.Cells[i] = table.TextCell(unescape(word))
		case slices.Contains(l.momenta, column):
			velocity, err := l.velocityOf(words, column)
			if err != nil {
				return row.Place.InColumn(f, column, err)
			}
			row.Cells[i] = velocity
		case string(word) == missingNumber || l.isMissing(words, column):
			row.Cells[i] = table.TextCell(nil)
		default:
			row.Cells[i] = table.TextCell(word)
		}
	}
	return nil
}

func (l *layout) isMissing(words [][]byte, column int) bool {
	if l.missing >= 0 {
		for property := range bytes.SplitSeq(words[l.missing], []byte(",")) {
			if string(property) == l.properties[column] {
				return true
			}
		}
	}
	return false
}

var errNoMasses = errors.New("the file has momenta and no masses; in ASE, call set_masses() before writing")

// velocityOf divides a momentum, which is what ASE stores, by the particle's mass.
func (l *layout) velocityOf(words [][]byte, column int) (table.Cell, error) {
	if l.mass < 0 {
		if l.element >= 0 && string(words[l.element]) != "X" { // whose mass is 1
			return table.Cell{}, errNoMasses
		}
		return table.TextCell(words[column]), nil
	}
	var p table.Parser
	mass, err := p.Finite(table.TextCell(words[l.mass]), 64)
	if err != nil {
		return table.Cell{}, fmt.Errorf("its mass: %w", err)
	}
	momentum, err := p.Finite(table.TextCell(words[column]), 64)
	return table.FloatCell(momentum / mass), err
}

// unescape leaves text as it is unless that is percent-encoded.
func unescape(word []byte) []byte {
	if string(word) == emptyText {
		return nil
	}
	if bytes.IndexByte(word, '%') < 0 {
		return word
	}
	if text, err := url.PathUnescape(string(word)); err == nil {
		return []byte(text)
	}
	return word
}

// IsCount reports whether a line could be the first of a frame.
func IsCount(line []byte) bool {
	_, err := strconv.ParseUint(string(bytes.TrimSpace(line)), 10, 63)
	return err == nil
}
