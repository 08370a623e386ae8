package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/skein/skein/internal/format/table"
)

// A file is a [table.File]. A field of a struct is a column with a dotted name.
type file struct {
	*parquet.File
	source io.ReaderAt
	names  []string
	leaves []parquet.LeafColumn
}

func open(r io.ReaderAt, size int64) (_ table.File, err error) {
	defer recoverDamage(&err)
	if err := checkFooter(r, size); err != nil {
		return nil, err
	}
	opened, err := parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	f := &file{File: opened, source: r}
	for _, path := range opened.Schema().Columns() {
		leaf, found := opened.Schema().Lookup(path...)
		if !found {
			return nil, damaged(errors.New("two columns have one name"))
		}
		f.names = append(f.names, strings.Join(path, "."))
		f.leaves = append(f.leaves, leaf)
	}
	return f, nil
}

func damaged(cause error) error { return fmt.Errorf("the Parquet file is damaged: %w", cause) }

// recoverDamage is for deferring, since the library panics at some faults in a file.
func recoverDamage(err *error) {
	if value := recover(); value != nil {
		*err = damaged(fmt.Errorf("%v", value))
	}
}

func (f *file) Columns() []string { return f.names }

func (f *file) Scan(wanted []int, visit func(row *table.Row) error) (err error) {
	defer recoverDamage(&err)
	for _, column := range wanted {
		if f.leaves[column].MaxRepetitionLevel > 0 {
			return fmt.Errorf("the column %.40q holds lists; store them as JSON text", f.names[column])
		}
	}
	row := table.Row{Cells: make([]table.Cell, len(wanted)), Place: table.Place{Unit: "row"}}
	for group := range f.RowGroups() {
		if err := f.scanGroup(group, wanted, &row, visit); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) scanGroup(number int, wanted []int, row *table.Row, visit func(row *table.Row) error) error {
	group := f.RowGroups()[number]
	var cursors []*cursor
	for _, column := range wanted {
		leaf := f.leaves[column]
		chunk := &f.Metadata().RowGroups[number].Columns[leaf.ColumnIndex]
		if err := checkPages(f.source, f.Size(), &chunk.MetaData); err != nil {
			return err
		}
		reader := parquet.NewColumnChunkValueReader(group.ColumnChunks()[leaf.ColumnIndex])
		defer reader.Close()
		cursors = append(cursors, newCursor(reader, leaf.Node.Type()))
	}
	for range group.NumRows() {
		row.Place.Number++
		for i, c := range cursors {
			cell, err := c.next()
			if err != nil {
				return row.Place.InColumn(f, wanted[i], err)
			}
			row.Cells[i] = cell
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return nil
}

// A cursor reads the values of one column of a row group.
type cursor struct {
	reader   parquet.ValueReader
	buffer   []parquet.Value
	unread   []parquet.Value
	unsigned bool
	decimal  *format.DecimalType  // nil unless it holds those
	moment   func(n int64) string // spells a date or a timestamp; nil unless it holds those
	isText   bool                 // its byte arrays are
}

func newCursor(reader parquet.ValueReader, t parquet.Type) *cursor {
	c := &cursor{reader: reader, buffer: make([]parquet.Value, valuesAtOnce), isText: t.Kind() == parquet.ByteArray}
	if logical := t.LogicalType(); logical != nil {
		integer, isInteger := logical.Value.(*format.IntType)
		c.unsigned = isInteger && !integer.IsSigned
		c.decimal, _ = logical.Value.(*format.DecimalType)
		c.moment = momentSpeller(logical.Value)
	}
	return c
}

// momentSpeller makes text of dates and timestamps, since their numbers mean nothing without their units.
func momentSpeller(logical format.LogicalTypeValue) func(n int64) string {
	const secondsInDay = 24 * 60 * 60
	switch t := logical.(type) {
	case *format.DateType:
		return func(days int64) string { return time.Unix(days*secondsInDay, 0).UTC().Format(time.DateOnly) }
	case *format.TimestampType:
		perSecond := int64(time.Second / t.Unit.Value.Duration())
		return func(n int64) string {
			return time.Unix(n/perSecond, n%perSecond*(1e9/perSecond)).UTC().Format(time.RFC3339Nano)
		}
	}
	return nil
}

func (c *cursor) next() (table.Cell, error) {
	if len(c.unread) == 0 {
		n, err := c.reader.ReadValues(c.buffer)
		if n == 0 {
			return table.Cell{}, damaged(cmp.Or(err, io.ErrUnexpectedEOF))
		}
		c.unread = c.buffer[:n]
	}
	value := c.unread[0]
	c.unread = c.unread[1:]
	return c.cellOf(value)
}

func (c *cursor) cellOf(v parquet.Value) (table.Cell, error) {
	switch kind := v.Kind(); {
	case v.IsNull():
		return table.Cell{Empty: true}, nil
	case c.decimal != nil:
		return decimalCell(v, c.decimal.Scale)
	case c.moment != nil && kind == parquet.Int32:
		return table.TextCell([]byte(c.moment(int64(v.Int32())))), nil
	case c.moment != nil:
		return table.TextCell([]byte(c.moment(v.Int64()))), nil
	case kind == parquet.Boolean:
		return table.Cell{Type: table.Bool, Bits: uint64(v.Byte())}, nil
	case kind == parquet.Float:
		return table.Cell{Type: table.Float32, Bits: uint64(math.Float32bits(v.Float()))}, nil
	case kind == parquet.Double:
		return table.FloatCell(v.Double()), nil
	case kind == parquet.Int32 && c.unsigned:
		return table.Cell{Type: table.Uint, Bits: uint64(v.Uint32())}, nil
	case kind == parquet.Int32:
		return table.Cell{Type: table.Int, Bits: uint64(v.Int32())}, nil
	case kind == parquet.Int64 && c.unsigned:
		return table.Cell{Type: table.Uint, Bits: v.Uint64()}, nil
	case kind == parquet.Int64:
		return table.Cell{Type: table.Int, Bits: uint64(v.Int64())}, nil
	case c.isText:
		return table.TextCell(v.ByteArray()), nil
	}
	return table.Cell{}, errors.New("its type is not read; make it a bool, an integer, a float, a double or a string")
}

// decimalCell spells a decimal out, so that it is rounded only once. DuckDB gives a literal such as 1.5 that type.
func decimalCell(v parquet.Value, scale int32) (table.Cell, error) {
	const mostBytes = 32
	var unscaled big.Int
	switch v.Kind() {
	case parquet.Int32:
		unscaled.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		unscaled.SetInt64(v.Int64())
	default:
		digits := v.ByteArray() // in two's complement, the highest first
		if len(digits) == 0 || len(digits) > mostBytes {
			return table.Cell{}, fmt.Errorf("it is a decimal of %d bytes; give it 1 to %d", len(digits), mostBytes)
		}
		unscaled.SetBytes(digits)
		if digits[0] >= 0x80 {
			unscaled.Sub(&unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
	}
	return table.TextCell(fmt.Appendf(nil, "%ve%d", &unscaled, -scale)), nil
}
