package numcsv

import (
	"fmt"
	"io"
	"strings"
)

// Group returns columns that belong together, such as the axes of a vector. Any that the file lacks is all zeros,
// or empty if it has none of them.
func (t *Table) Group(names ...string) [][]float32 {
	rows := 0
	for _, name := range names {
		rows = max(rows, len(t.Columns[name]))
	}
	columns := make([][]float32, len(names))
	for i, name := range names {
		columns[i] = t.Columns[name]
		if len(columns[i]) < rows {
			columns[i] = make([]float32, rows)
		}
	}
	return columns
}

// ListIgnored returns the names of the ignored columns for a message, in which it takes bounded room.
func (t *Table) ListIgnored() string {
	const mostNames, longestName = 20, 40
	var quoted []string
	for _, name := range t.Ignored[:min(len(t.Ignored), mostNames)] {
		quoted = append(quoted, fmt.Sprintf("%.*q", longestName, name))
	}
	list := strings.Join(quoted, " ")
	if more := len(t.Ignored) - mostNames; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}

// WriteRows writes a whole file. The function rows must call row once for each, with a value for each column.
func WriteRows(w io.Writer, columns []string, rows func(row func(values ...float32))) error {
	out := NewWriter(w, columns...)
	rows(func(values ...float32) {
		if len(values) != len(columns) {
			// The mistake is in a user's program, which knows this package only as part of skein.
			panic(fmt.Sprintf("skein: a dumped row has %d values for %d columns; pass one for each",
				len(values), len(columns)))
		}
		out.Float32(values...)
		out.EndRow()
	})
	return out.Flush()
}
