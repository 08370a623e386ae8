package parquet

import (
	"bytes"
	"fmt"
	"math"

	"github.com/parquet-go/parquet-go"

	"github.com/skein/skein/internal/format/table"
)

// The library's writer keeps a file's footer to itself, so a killed run could not continue its file. Each batch is
// therefore written as a file of its own, in memory and in parallel, and an index (index.go) joins those.

func newFormat(columns []table.Column) (table.Format, error) {
	root := orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		if _, taken := root.Group[c.Name]; taken {
			return table.Format{}, fmt.Errorf("two columns are named %q, which Parquet does not allow", c.Name)
		}
		root.Group[c.Name] = nodeOf(c)
		root.fields = append(root.fields, parquet.Group{c.Name: nodeOf(c)}.Fields()...)
	}
	schema := parquet.NewSchema("skein", root)
	newEncoder := func() table.Encoder {
		e := &encoder{columns: columns, values: make([]parquet.Value, 0, valuesAtOnce)}
		e.writer = parquet.NewGenericWriter[struct{}](
			&e.out,
			schema,
			parquet.WriteBufferSize(0),
			parquet.DataPageVersion(1),
		)
		return e.encode
	}
	index, err := newIndex(schema)
	return table.Format{Header: []byte(magic), NewEncoder: newEncoder, Index: index}, err
}

// An orderedGroup keeps its fields in the order given, where a Group would sort them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// nodeOf leaves floats uncompressed, since their low bits are noise.
func nodeOf(c table.Column) (node parquet.Node) {
	if c.IsStep || c.IsID {
		return parquet.Encoded(parquet.Int(64), &parquet.DeltaBinaryPacked)
	}
	switch c.Type {
	case table.Bool:
		node = parquet.Leaf(parquet.BooleanType)
	case table.Int:
		node = parquet.Compressed(parquet.Int(8*c.Size), &parquet.Snappy)
	case table.Uint:
		node = parquet.Compressed(parquet.Uint(8*c.Size), &parquet.Snappy)
	case table.Float32:
		node = parquet.Leaf(parquet.FloatType)
	case table.Float64:
		node = parquet.Leaf(parquet.DoubleType)
	case table.Text:
		node = parquet.Compressed(parquet.Encoded(parquet.String(), &parquet.Plain), &parquet.Snappy)
	}
	if c.Optional {
		return parquet.Optional(node)
	}
	return node
}

// valuesAtOnce is few enough for the first-level cache.
const valuesAtOnce = 1024

type encoder struct {
	columns []table.Column
	writer  *parquet.GenericWriter[struct{}] // whose rows are written by column
	out     bytes.Buffer
	values  []parquet.Value
}

func (e *encoder) encode(piece []byte, b *table.Batch) ([]byte, error) {
	if b.Rows == 0 {
		return piece, nil
	}
	e.out = *bytes.NewBuffer(piece)
	e.writer.Reset(&e.out)
	for i, column := range e.writer.ColumnWriters() {
		for lo := 0; lo < b.Rows; lo += valuesAtOnce {
			values := e.convert(i, &b.Values[i], lo, min(b.Rows, lo+valuesAtOnce))
			if _, err := column.WriteRowValues(values); err != nil {
				return piece, err
			}
		}
	}
	err := e.writer.Close()
	return e.out.Bytes(), err
}

// convert returns the rows [lo, hi) of a column as the library takes them.
func (e *encoder) convert(column int, from *table.Values, lo, hi int) []parquet.Value {
	c := e.columns[column]
	values := e.values[:hi-lo]
	switch {
	case c.Type == table.Text:
		for i, text := range from.Texts[lo:hi] {
			values[i] = parquet.ByteArrayValue([]byte(text))
		}
	case c.Type == table.Bool:
		fill(values, from.Bits[lo:hi], func(bits uint64) parquet.Value { return parquet.BooleanValue(bits != 0) })
	case c.Type == table.Float32:
		fill(values, from.Bits[lo:hi], func(bits uint64) parquet.Value {
			return parquet.FloatValue(math.Float32frombits(uint32(bits)))
		})
	case c.Type == table.Float64:
		fill(values, from.Bits[lo:hi], func(bits uint64) parquet.Value {
			return parquet.DoubleValue(math.Float64frombits(bits))
		})
	case c.Size == 8:
		fill(values, from.Bits[lo:hi], func(bits uint64) parquet.Value { return parquet.Int64Value(int64(bits)) })
	default:
		fill(values, from.Bits[lo:hi], func(bits uint64) parquet.Value { return parquet.Int32Value(int32(bits)) })
	}
	if !c.Optional {
		return values
	}
	for i, missing := range from.Missing[lo:hi] {
		if missing {
			values[i] = parquet.NullValue().Level(0, 0, column)
		} else {
			values[i] = values[i].Level(0, 1, column)
		}
	}
	return values
}

func fill(values []parquet.Value, from []uint64, convert func(bits uint64) parquet.Value) {
	for i, bits := range from {
		values[i] = convert(bits)
	}
}
