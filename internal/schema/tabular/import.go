package tabular

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/skein/skein/internal/format/csv"
	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/internal/format/tablefile"
	"github.com/skein/skein/internal/platform/machine"
)

// motionNames are the columns that a table of state usually has.
var motionNames = []string{"x", "y", "vx", "vy"}

// Options says how to read a table.
type Options struct {
	Name               string   // of the file
	Required, Optional []string // the columns that set-up takes itself, as float32s
	Renames            []string // each NAME=HEADER
	Frame              string   // see table.SelectFrame
	Capacity           machine.Capacity
	Log                *slog.Logger
}

// Import is one frame of a table, on its way into a world. Its errors begin with the file's name.
type Import struct {
	Rows    int
	Box     table.Box
	Columns map[string][]float32 // those that set-up takes and the file has

	options Options
	file    *table.Selection
	csv     *csv.File // the same file, or nil if it has another format
	names   table.Names
	taken   []int // the file's columns that set-up takes
}

// Open reads what is needed before set-up. The reader must stay usable until [Import.Apply].
func Open(r io.Reader, options Options) (*Import, error) {
	im := &Import{options: options, names: table.Names{Renames: map[string]string{}}}
	for _, rename := range options.Renames {
		name, header, ok := strings.Cut(rename, "=")
		if !ok || name == "" || header == "" {
			return nil, fmt.Errorf("--column is %q, and must be NAME=HEADER, as in x=pos_x", rename)
		}
		im.names.Renames[table.Key(name)] = header
	}
	return im, im.describe(im.open(r))
}

// describe puts the file's name before an error, which may be nil.
func (im *Import) describe(err error) error {
	if err == nil {
		return nil
	}
	if placed, ok := errors.AsType[*table.PlacedError](err); ok {
		return fmt.Errorf("%s, %w", im.options.Name, placed)
	}
	return fmt.Errorf("%s: %w", im.options.Name, err)
}

func (im *Import) warn(format string, args ...any) {
	im.options.Log.Warn(im.options.Name + ": " + fmt.Sprintf(format, args...))
}

func (im *Import) open(r io.Reader) error {
	file, err := tablefile.Open(im.options.Name, r, im.isHeader)
	if err != nil {
		return err
	}
	if text, isCSV := file.(*csv.File); isCSV {
		im.csv = text
	}
	header := file.Columns()
	if len(header) > table.MaxColumns {
		return fmt.Errorf("it has over %d columns", table.MaxColumns)
	}
	for _, name := range slices.Sorted(maps.Keys(im.names.Renames)) {
		if column, _ := im.names.Find(header, name); column < 0 {
			return im.inHeader(fmt.Errorf("--column %s=%s names no column of the header, which has %s",
				name, im.names.Renames[name], table.List(header)))
		}
	}
	if missing := im.names.Missing(header, im.options.Required); missing != nil {
		return im.lacks(header, missing, im.options.Required)
	}
	own := slices.Concat(im.options.Required, im.options.Optional)
	if own, im.taken, err = im.find(header, own); err != nil {
		return err
	}
	if im.file, err = table.SelectFrame(file, im.names, im.taken, im.options.Frame); err != nil {
		return err
	}
	if im.file.Remark != "" {
		im.warn("%s", im.file.Remark)
	}
	im.Box = im.file.Box
	im.Columns, err = im.readFloats(own, im.taken)
	return err
}

// isHeader tells the header of a CSV file from any lines above it.
func (im *Import) isHeader(names []string) bool {
	expected := im.options.Required
	if len(expected) == 0 {
		expected = motionNames
	}
	return im.names.Missing(names, expected) == nil
}

// find returns those of the names that the header has, and their columns.
func (im *Import) find(header, names []string) (found []string, columns []int, err error) {
	for _, name := range names {
		column, err := im.names.Find(header, name)
		if err != nil {
			return nil, nil, im.inHeader(err)
		}
		if column >= 0 {
			found = append(found, name)
			columns = append(columns, column)
		}
	}
	return found, columns, nil
}

func (im *Import) inHeader(err error) error {
	if im.csv == nil {
		return err
	}
	return im.csv.HeaderPlace().Errorf("%w", err)
}

func (im *Import) lacks(header, missing, needed []string) error {
	return im.inHeader(fmt.Errorf("the header has no column %s; it needs %s, and has %s; "+
		"say which is which with --column %s=HEADER",
		strings.Join(missing, " or "), strings.Join(needed, ", "), table.List(header), missing[0]))
}

// ReadMotion returns those of x, y, z, vx, vy and vz that the file has, for a set-up that named no columns.
// It returns none if any is faulty, which [Import.Apply] will report.
func (im *Import) ReadMotion() map[string][]float32 {
	names, columns, _ := im.find(im.file.Columns(), []string{"x", "y", "z", "vx", "vy", "vz"})
	floats, _ := im.readFloats(names, columns)
	return floats
}

// readFloats reads some columns, and counts the rows.
func (im *Import) readFloats(names []string, columns []int) (map[string][]float32, error) {
	var parser table.Parser
	values := make([][]float32, len(columns))
	rows := 0
	err := im.file.Scan(columns, func(row *table.Row) error {
		rows++
		if limit := im.options.Capacity; rows > limit.Most {
			return row.Place.Errorf("there are more than %d rows, %s", limit.Most, limit.Why)
		}
		for i, column := range columns {
			x, err := parser.Finite(row.Cells[i], 32)
			if err != nil {
				return row.Place.InColumn(im.file, column, err)
			}
			values[i] = append(values[i], float32(x))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	im.Rows = rows
	floats := map[string][]float32{}
	for i, name := range names {
		floats[name] = values[i]
	}
	return floats, nil
}
