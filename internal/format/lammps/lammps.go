// Package lammps reads the text dumps of LAMMPS, in the styles atom and custom. Each frame is a series of items:
//
//	ITEM: TIMESTEP
//	0
//	ITEM: NUMBER OF ATOMS
//	1
//	ITEM: BOX BOUNDS pp pp pp
//	0 10
//	0 10
//	0 10
//	ITEM: ATOMS id type x y z vx vy vz
//	1 1 1 2 3 0.4 0.5 0.6
package lammps

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/skein/skein/internal/format/table"
)

// IsItem reports whether a line begins an item, as the first of a dump does.
func IsItem(line []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(line), []byte("ITEM:")) }

// File is a [table.File] in a dump. If it lacks x, y and z, its unwrapped or scaled positions go by those names.
type File struct {
	open   table.Opener
	stated []string // the names as the file has them
	names  []string
	scaled [3]int // by axis: the column of a coordinate that is a fraction of the box, or -1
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
	f := &File{open: open, stated: first.columns, names: slices.Clone(first.columns), scaled: [3]int{-1, -1, -1}}
	for axis, name := range []string{"x", "y", "z"} {
		for _, suffix := range []string{"", "u", "s", "su"} {
			column := slices.Index(f.stated, name+suffix)
			if column < 0 {
				continue
			}
			f.names[column] = name
			if strings.HasPrefix(suffix, "s") {
				f.scaled[axis] = column
			}
			break
		}
	}
	return f, nil
}

// Columns returns the names of the columns.
func (f *File) Columns() []string { return f.names }

// Scan visits the rows of all the frames.
func (f *File) Scan(wanted []int, visit func(row *table.Row) error) error {
	lines := table.NewLines(f.open)
	for number := 0; lines.NextFilled(); number++ {
		h, err := readHead(lines, number)
		if err != nil {
			return err
		}
		if !slices.Equal(h.columns, f.stated) {
			return lines.Errorf("its columns differ from those of the first frame; give each frame the same")
		}
		fill := func(row *table.Row, words [][]byte) error { return f.fill(row, h, words, wanted) }
		if err := lines.ScanBlock(&h.block, h.rows, len(wanted), fill, visit); err != nil {
			return err
		}
	}
	return lines.Err
}

func (f *File) fill(row *table.Row, h *head, words [][]byte, wanted []int) error {
	if IsItem(words[0]) {
		return row.Place.Errorf("a new item begins before all of the frame's %d atoms have come", h.rows)
	}
	if len(words) != len(f.names) {
		return row.Place.Errorf("it has %d cells, and the header has %d", len(words), len(f.names))
	}
	for i, column := range wanted {
		row.Cells[i] = table.TextCell(words[column])
		axis := slices.Index(f.scaled[:], column)
		if axis < 0 {
			continue
		}
		if h.tilted {
			return row.Place.InColumn(f, column, errors.New("it is scaled to a triclinic box; dump x, y and z instead"))
		}
		fraction, err := new(table.Parser).Finite(row.Cells[i], 64)
		if err != nil {
			return row.Place.InColumn(f, column, err)
		}
		lo, hi := h.block.Box.Lo[axis], h.block.Box.Hi[axis]
		row.Cells[i] = table.FloatCell(lo + float64(fraction*(hi-lo)))
	}
	return nil
}

// A head is the items above a frame's rows.
type head struct {
	rows    int
	columns []string
	tilted  bool // the box is not rectangular, and so is left out of the block
	block   table.Block
}

// readHead reads from the current line to that which names the columns.
func readHead(lines *table.Lines, number int) (*head, error) {
	h := &head{rows: -1, block: table.Block{Number: number, Step: float64(number)}}
	bounded := false
	for {
		if !IsItem(lines.Text) {
			return nil, lines.Errorf("%s is not the ITEM that should be here", table.Excerpt(lines.Text))
		}
		item := strings.Join(strings.Fields(string(bytes.TrimSpace(lines.Text)[len("ITEM:"):])), " ")
		var err error
		switch {
		case item == "TIMESTEP":
			var step int
			step, err = readCount(lines)
			h.block.Step = float64(step)
		case item == "NUMBER OF ATOMS":
			h.rows, err = readCount(lines)
		case item == "TIME" || item == "UNITS":
			lines.NextFilled()
		case strings.HasPrefix(item, "BOX BOUNDS"):
			err = h.readBox(lines, strings.Contains(item, "abc"))
			bounded = true
		case !strings.HasPrefix(item, "ATOMS "):
			err = lines.Errorf("the item %s has no place in a dump of atoms", table.Excerpt([]byte(item)))
		case h.rows < 0 || !bounded:
			err = lines.Errorf("the atoms come before the items NUMBER OF ATOMS and BOX BOUNDS")
		default:
			h.columns = strings.Fields(item)[1:]
			return h, nil
		}
		if err != nil {
			return nil, err
		}
		if !lines.NextFilled() {
			return nil, lines.CutShort("the frame's atoms")
		}
	}
}

func readCount(lines *table.Lines) (int, error) {
	if !lines.NextFilled() {
		return 0, lines.CutShort("the item's value")
	}
	n, err := strconv.ParseUint(string(bytes.TrimSpace(lines.Text)), 10, 63)
	if err != nil {
		return 0, lines.Errorf("%s is not a count", table.Excerpt(lines.Text))
	}
	return int(n), nil
}

// readBox reads a line for each axis: its bounds and perhaps a tilt, or in a general box a vector and an origin.
func (h *head) readBox(lines *table.Lines, general bool) error {
	h.tilted = general
	for axis := range 3 {
		if !lines.NextFilled() {
			return lines.CutShort("the box's bounds")
		}
		var numbers []float64
		for _, word := range lines.Words(nil) {
			x, err := new(table.Parser).Finite(table.TextCell(word), 64)
			if err != nil {
				return lines.Errorf("in the box's bounds, %w", err)
			}
			numbers = append(numbers, x)
		}
		if len(numbers) < 2 || !general && numbers[0] > numbers[1] {
			return lines.Errorf("the box's bounds need a lower number and then a higher")
		}
		h.block.Box.Lo[axis] = numbers[0]
		h.block.Box.Hi[axis] = numbers[1]
		h.tilted = h.tilted || len(numbers) > 2 && numbers[2] != 0
	}
	if h.tilted {
		h.block.Box = table.Box{}
	}
	return nil
}
