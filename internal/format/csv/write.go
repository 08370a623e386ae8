package csv

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
)

// Writer writes rows of cells. It keeps its first error for [Writer.Flush].
type Writer struct {
	out *bufio.Writer
	row []byte
}

// NewWriter returns a writer that has written the header.
func NewWriter(w io.Writer, header ...string) *Writer {
	cw := &Writer{out: bufio.NewWriterSize(w, 64<<10)}
	for _, name := range header {
		cw.Text(name)
	}
	cw.EndRow()
	return cw
}

// Float64 adds cells with the fewest digits that restore each value exactly.
func (w *Writer) Float64(values ...float64) {
	for _, x := range values {
		w.row = append(strconv.AppendFloat(w.row, x, 'g', -1, 64), ',')
	}
}

// Int adds cells with whole numbers.
func (w *Writer) Int(values ...int64) {
	for _, n := range values {
		w.row = append(strconv.AppendInt(w.row, n, 10), ',')
	}
}

// Text adds a cell that no spreadsheet will take for a formula.
func (w *Writer) Text(s string) { w.row = append(AppendText(w.row, s), ',') }

// Value adds a number as it is spelt, and anything else as [Writer.Text] does.
func (w *Writer) Value(s string) {
	if _, err := strconv.ParseFloat(s, 64); err != nil {
		w.Text(s)
		return
	}
	w.row = append(append(w.row, s...), ',')
}

// EndRow ends a row, which must have a cell.
func (w *Writer) EndRow() {
	w.row[len(w.row)-1] = '\n'
	_, _ = w.out.Write(w.row) // Flush returns the error
	w.row = w.row[:0]
}

// Flush writes what is buffered, and returns the first error so far.
func (w *Writer) Flush() error {
	if err := w.out.Flush(); err != nil {
		return fmt.Errorf("writing CSV: %w", err)
	}
	return nil
}
