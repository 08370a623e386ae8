// Package tablefile chooses the format of a table: by the file's name to write it, and by its contents to read it.
package tablefile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/skein/skein/internal/format/csv"
	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/internal/format/xyz"
)

// Parquet is set by the public package parquet, as it is too large to link into every program.
var Parquet struct {
	Format func(columns []table.Column) (table.Format, error)
	Open   func(r io.ReaderAt, size int64) (table.File, error)
}

var errNoParquet = errors.New(`this program was built without Parquet; ` +
	`add the line import _ "github.com/skein/skein/parquet" to it`)

// Kind is a format that can be written.
type Kind string

// The kinds, as the ends of their files' names.
const (
	CSV         Kind = ".csv"
	ZippedCSV   Kind = ".gz"
	ParquetKind Kind = ".parquet"
	XYZ         Kind = ".xyz"
)

// KindOf returns the format that a name asks for.
func KindOf(name string) Kind {
	switch kind := Kind(strings.ToLower(filepath.Ext(name))); kind {
	case ZippedCSV, ParquetKind, XYZ:
		return kind
	case ".extxyz":
		return XYZ
	default:
		return CSV
	}
}

// Check returns an error if this program cannot write the format.
func (k Kind) Check() error {
	if k == ParquetKind && Parquet.Format == nil {
		return errNoParquet
	}
	return nil
}

// Format returns the way to write a table with these columns.
func (k Kind) Format(columns []table.Column) (table.Format, error) {
	switch {
	case k.Check() != nil:
		return table.Format{}, k.Check()
	case k == XYZ:
		return xyz.Format(columns)
	case k == ZippedCSV:
		return zipped(csv.Format(columns)), nil
	case k == CSV:
		return csv.Format(columns), nil
	}
	return Parquet.Format(columns)
}

// zipped makes the header and each piece a gzip member. Readers take a series of those as one stream.
func zipped(plain table.Format) table.Format {
	newEncoder := func() table.Encoder {
		encode, zip := plain.NewEncoder(), newZipper()
		var text []byte
		return func(piece []byte, b *table.Batch) (_ []byte, err error) {
			text, err = encode(text[:0], b)
			return zip(piece, text), err
		}
	}
	return table.Format{Header: newZipper()(nil, plain.Header), NewEncoder: newEncoder}
}

// newZipper returns a function that appends a gzip member.
func newZipper() func(member, text []byte) []byte {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return func(member, text []byte) []byte {
		out := bytes.NewBuffer(member)
		w.Reset(out)
		_, _ = w.Write(text) // a buffer takes any write
		_ = w.Close()
		return out.Bytes()
	}
}
