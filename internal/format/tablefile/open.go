package tablefile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/skein/skein/internal/format/csv"
	"github.com/skein/skein/internal/format/lammps"
	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/internal/format/xyz"
)

const (
	gzipMagic    = "\x1f\x8b"
	parquetMagic = "PAR1"
)

// otherFormats is the files that get mistaken for tables, by their first bytes.
var otherFormats = []struct{ magic, name string }{
	{magic: "PK\x03\x04", name: "a workbook or a zip archive"},
	{magic: "\xd0\xcf\x11\xe0", name: "a workbook"},
	{magic: gzipMagic, name: "compressed twice"},
	{magic: "\x28\xb5\x2f\xfd", name: "compressed with zstd"},
	{magic: "\xfd7zXZ", name: "compressed with xz"},
	{magic: "\x89HDF", name: "HDF5"},
	{magic: "SKEINAPP", name: "a snapshot, which is for --resume"},
	{magic: "\xff\xfe\x00\x00", name: "UTF-32"},
}

// Open reads the header of a table in any format, which may be gzipped. The name only tells plain XYZ from a CSV file
// whose title is a number. The reader must stay usable for as long as the file is.
func Open(name string, r io.Reader, expected csv.Expected) (table.File, error) {
	source := newSource(r)
	open := source.open
	head, err := peek(open)
	if strings.HasPrefix(head, gzipMagic) {
		open = func() (io.Reader, error) { return unzip(source) }
		head, err = peek(open)
	} else if strings.HasPrefix(head, parquetMagic) {
		return openParquet(source)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read it: %w", err)
	}
	for _, format := range otherFormats {
		if strings.HasPrefix(head, format.magic) {
			return nil, fmt.Errorf("it is %s; save it as plain CSV", format.name)
		}
	}

	lines := table.NewLines(open)
	lines.NextFilled()
	switch {
	case lammps.IsItem(lines.Text):
		return lammps.Open(open)
	case xyz.IsCount(lines.Text) && (strings.Contains(strings.ToLower(name), "xyz") || statesProperties(lines)):
		return xyz.Open(open)
	}
	return csv.Open(open, expected)
}

// statesProperties reports whether the next line is the comment of extended XYZ.
func statesProperties(lines *table.Lines) bool {
	return lines.Next() && bytes.Contains(bytes.ToLower(lines.Text), []byte("properties="))
}

// peek returns a file's first bytes.
func peek(open table.Opener) (string, error) {
	r, err := open()
	if err != nil {
		return "", err
	}
	head, err := io.ReadAll(io.LimitReader(r, 8))
	return string(head), err
}

func unzip(s *source) (io.Reader, error) {
	r, _ := s.open() // it never fails
	return gzip.NewReader(r)
}

func openParquet(s *source) (table.File, error) {
	if Parquet.Open == nil {
		return nil, errNoParquet
	}
	if s.section != nil {
		return Parquet.Open(s.section, s.section.Size())
	}
	if _, err := io.Copy(s, s.stream); err != nil {
		return nil, fmt.Errorf("cannot read it: %w", err)
	}
	return Parquet.Open(bytes.NewReader(s.seen), int64(len(s.seen)))
}

// maxStream bounds the memory that a table from a pipe takes.
const maxStream = 8 << 30

// A source can be read again from its start. If it is no file, it keeps what it has read.
type source struct {
	section *io.SectionReader // nil for a stream
	stream  io.Reader
	seen    []byte
}

func newSource(r io.Reader) *source {
	file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return &source{stream: r}
	}
	start, startErr := file.Seek(0, io.SeekCurrent)
	end, endErr := file.Seek(0, io.SeekEnd)
	if startErr != nil || endErr != nil || end == start { // a pipe or a device
		return &source{stream: r}
	}
	return &source{section: io.NewSectionReader(file, start, end-start)}
}

func (s *source) open() (io.Reader, error) {
	if s.section != nil {
		return io.NewSectionReader(s.section, 0, s.section.Size()), nil
	}
	return io.MultiReader(bytes.NewReader(s.seen), io.TeeReader(s.stream, s)), nil
}

// Write keeps what has come from the stream.
func (s *source) Write(p []byte) (int, error) {
	if len(s.seen)+len(p) > maxStream {
		return 0, errors.New("over 8 GiB have come from a pipe; save the table as a file")
	}
	s.seen = append(s.seen, p...)
	return len(p), nil
}
