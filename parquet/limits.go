package parquet

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The library allocates whatever a file claims to need, so those claims are checked first.
const (
	maxFooterSize = 256 << 20
	maxPageSize   = 256 << 20 // writers aim at 1 MiB
	maxPageValues = 64 << 20
	maxDepth      = 100 // of structs within structs
)

func checkFooter(r io.ReaderAt, size int64) error {
	var trailer [trailerSize]byte
	if _, err := r.ReadAt(trailer[:], size-int64(trailerSize)); err != nil || string(trailer[4:]) != magic {
		return errors.New("the Parquet file is cut short, and has no footer; " +
			"if a killed run left it, resume that from its checkpoint")
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	if length > min(maxFooterSize, size-int64(trailerSize)) {
		return damaged(fmt.Errorf("its footer claims %d bytes, over the file's size or the limit of 256 MiB", length))
	}
	footer := make([]byte, length+int64(trailerSize))
	if _, err := r.ReadAt(footer, size-int64(len(footer))); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("cannot read it: %w", err)
	}
	metadata, err := metadataOf(footer)
	if err != nil {
		return damaged(err)
	}
	return checkSchema(metadata.Schema)
}

// checkSchema checks a tree that is listed depth first.
func checkSchema(elements []format.SchemaElement) error {
	var awaited []int // for each open struct, how many of its fields are still to come
	for i, element := range elements {
		if last := len(awaited) - 1; last >= 0 {
			awaited[last]--
		}
		children := int(element.NumChildren.V)
		if children < 0 || children >= len(elements)-i {
			return damaged(errors.New("a struct has more fields than the schema"))
		}
		awaited = append(awaited, children)
		if len(awaited) > maxDepth {
			return fmt.Errorf("its structs nest over %d deep", maxDepth)
		}
		for len(awaited) > 0 && awaited[len(awaited)-1] == 0 {
			awaited = awaited[:len(awaited)-1]
		}
	}
	return nil
}

// checkPages reads the header of each page of a column.
func checkPages(r io.ReaderAt, size int64, column *format.ColumnMetaData) error {
	start := cmp.Or(column.DictionaryPageOffset, column.DataPageOffset)
	if start < 0 || column.TotalCompressedSize < 0 || column.TotalCompressedSize > size-start {
		return damaged(errors.New("a column lies outside the file"))
	}
	pages := bufio.NewReader(io.NewSectionReader(r, start, column.TotalCompressedSize))
	decoder := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages))
	for {
		if _, err := pages.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
		var header format.PageHeader
		if err := decoder.Decode(&header); err != nil {
			return damaged(err)
		}
		values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues,
			header.DictionaryPageHeader.V.NumValues)
		if header.UncompressedPageSize > maxPageSize || values > maxPageValues {
			return errors.New("it has a page of over 256 MiB, or of over 67 million values; write smaller ones")
		}
		if _, err := pages.Discard(int(header.CompressedPageSize)); err != nil {
			return damaged(err)
		}
	}
}
