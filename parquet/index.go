package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// A Parquet file is its row groups, and a footer that gives the offset of each of their columns:
//
//	"PAR1" | row group | row group | ... | metadata | its length | "PAR1"
//	                                                  4 bytes
const (
	magic       = "PAR1"
	trailerSize = 4 + len(magic)
)

// An index is a [table.Index] that joins the row groups of many small files into one file.
type index struct{ metadata format.FileMetaData }

func newIndex(schema *parquet.Schema) (*index, error) {
	var empty bytes.Buffer
	if err := parquet.NewWriter(&empty, schema).Close(); err != nil {
		return nil, err
	}
	x := new(index)
	return x, x.Restore(empty.Bytes())
}

// metadataOf reads the footer at the end of some bytes. The result shares no memory with them.
func metadataOf(file []byte) (metadata format.FileMetaData, err error) {
	end := len(file) - trailerSize
	if end < 0 || int(binary.LittleEndian.Uint32(file[end:])) > end {
		return metadata, errors.New("the Parquet footer is damaged")
	}
	encoded := bytes.Clone(file[end-int(binary.LittleEndian.Uint32(file[end:])) : end])
	err = thrift.Unmarshal(new(thrift.CompactProtocol), encoded, &metadata)
	return metadata, err
}

func (x *index) Restore(footer []byte) (err error) {
	x.metadata, err = metadataOf(footer)
	return err
}

// Add keeps only a piece's row groups. Their optional indexes of pages, which follow them, hold offsets too.
func (x *index) Add(piece []byte, offset int64) ([]byte, error) {
	metadata, err := metadataOf(piece)
	if err != nil {
		return nil, err
	}
	start := int64(len(magic))
	end, shift := start, offset-start
	for _, group := range metadata.RowGroups {
		for i := range group.Columns {
			column := group.Columns[i].MetaData
			column.DataPageOffset += shift
			group.Columns[i] = format.ColumnChunk{MetaData: column}
			end += column.TotalCompressedSize
		}
		group.FileOffset += shift
		group.Ordinal = int16(len(x.metadata.RowGroups)) // it may wrap, as only encryption uses it
		x.metadata.RowGroups = append(x.metadata.RowGroups, group)
		x.metadata.NumRows += group.NumRows
	}
	return piece[start:end], nil
}

func (x *index) Footer() ([]byte, error) {
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &x.metadata)
	footer = binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))
	return append(footer, magic...), err
}
