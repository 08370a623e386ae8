package parquet_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/internal/format/tablefile"
	_ "github.com/skein/skein/parquet"
)

// cellsOf returns the text of each cell of some columns, or of all.
func cellsOf(data []byte, wanted ...int) (names, cells []string, err error) {
	file, err := tablefile.Open("", bytes.NewReader(data), func([]string) bool { return false })
	if err != nil {
		return nil, nil, err
	}
	if wanted == nil {
		for i := range file.Columns() {
			wanted = append(wanted, i)
		}
	}
	err = file.Scan(wanted, func(row *table.Row) error {
		for _, cell := range row.Cells {
			cells = append(cells, string(cell.Bytes()))
		}
		if len(cells) > 10_000 {
			return row.Place.Errorf("that is enough")
		}
		return nil
	})
	return file.Columns(), cells, err
}

type foreign struct {
	Position struct{ X float64 }
	Count    uint32
	Price    int64   `parquet:"Price,decimal(2:10)"`
	Wide     [9]byte `parquet:"Wide,decimal(1:20)"`
	Note     *string `parquet:"Note,dict,zstd"`
	Day      int32   `parquet:"Day,date"`
	Path     []int32
}

func foreignFile(t testing.TB) []byte {
	minusTwo := [9]byte{255, 255, 255, 255, 255, 255, 255, 255, 254}
	rows := []foreign{
		{Count: 1<<32 - 1, Price: -150, Wide: minusTwo, Note: new("a"), Day: 19783, Path: []int32{1, 2}},
		{},
	}
	rows[0].Position.X = 0.1
	var file bytes.Buffer
	simtest.Must(t, parquet.Write(&file, rows))
	return file.Bytes()
}

func TestOtherWritersTypesAreRead(t *testing.T) {
	names, cells, err := cellsOf(foreignFile(t), 0, 1, 2, 3, 4, 5)
	simtest.Must(t, err)
	simtest.Equal(t, "names", names, []string{"Position.X", "Count", "Price", "Wide", "Note", "Day", "Path"})
	simtest.Equal(
		t,
		"cells",
		fmt.Sprintf("%q", cells),
		`["0.1" "4294967295" "-150e-2" "-2e-1" "a" "2024-03-01" "0" "0" "0e-2" "0e-1" "" "1970-01-01"]`,
	)
	_, _, err = cellsOf(foreignFile(t))
	simtest.Fails(t, err, `the column "Path" holds lists`)
}

// write adds the numbers [lo, hi) to a file, as one row group.
func write(t testing.TB, file *bytes.Buffer, from table.Position, lo, hi int) table.Position {
	columns := []table.Column{{Name: "n", Type: table.Int, Size: 2}, {Name: "a", Type: table.Text, Optional: true}}
	format, err := tablefile.ParquetKind.Format(columns)
	simtest.Must(t, err)
	file.Truncate(int(from.Size))
	w := table.NewWriter(file, columns, format, 2, from)
	for n := lo; n < hi; n++ {
		batch, row := w.Grow(1)
		batch.Values[0].Bits[row] = uint64(n)
		batch.Values[1].Texts[row] = fmt.Sprint("#", n)
		batch.Values[1].Missing[row] = n == 0
	}
	reached, err := w.Flush()
	simtest.Must(t, err)
	simtest.Must(t, w.Close())
	return reached
}

func TestFileContinuesFromAPosition(t *testing.T) {
	var file bytes.Buffer
	reached := write(t, &file, table.Position{}, 0, 0)
	_, cells, err := cellsOf(file.Bytes())
	simtest.Must(t, err)
	simtest.Equal(t, "the cells of an empty file", cells, nil)

	reached = write(t, &file, reached, -1, 1)
	write(t, &file, reached, 50, 60) // which a kill loses
	_, _, err = cellsOf(file.Bytes()[:file.Len()-20])
	simtest.Fails(t, err, "resume that from its checkpoint")
	write(t, &file, reached, 1, 3)
	_, cells, err = cellsOf(file.Bytes())
	simtest.Must(t, err)
	simtest.Equal(t, "cells", fmt.Sprintf("%q", cells), `["-1" "#-1" "0" "" "1" "#1" "2" "#2"]`)
}

func FuzzRead(f *testing.F) {
	var own bytes.Buffer
	write(f, &own, table.Position{}, 0, 5)
	f.Add(own.Bytes())
	f.Add(foreignFile(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		names, cells, err := cellsOf(data)
		if err == nil && len(names) > 0 && len(cells)%len(names) != 0 {
			t.Errorf("%d cells do not fill rows of %d", len(cells), len(names))
		}
	})
}
