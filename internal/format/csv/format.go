package csv

import (
	"strings"

	"github.com/skein/skein/internal/format/table"
)

// Format returns the way to write a table with these columns. A value that is missing is an empty cell.
func Format(columns []table.Column) table.Format {
	var header []byte
	for _, c := range columns {
		header = append(AppendText(header, c.Name), ',')
	}
	header[len(header)-1] = '\n'

	encode := func(piece []byte, b *table.Batch) ([]byte, error) { //nolint:unparam // it is a table.Encoder
		for row := range b.Rows {
			for i := range columns {
				switch values := &b.Values[i]; {
				case values.Missing[row]:
				case columns[i].Type == table.Text:
					piece = appendCell(piece, values.Texts[row], len(columns) == 1)
				default:
					piece = columns[i].Type.AppendNumber(piece, values.Bits[row])
				}
				piece = append(piece, ',')
			}
			piece[len(piece)-1] = '\n'
		}
		return piece, nil
	}
	return table.Format{Header: header, NewEncoder: func() table.Encoder { return encode }, Seamless: true}
}

// appendCell is AppendText, but keeps a row whose only cell is empty from being a blank line.
func appendCell(b []byte, text string, alone bool) []byte {
	if text == "" && alone {
		return append(b, `""`...)
	}
	return AppendText(b, text)
}

// AppendText appends a cell that reads back as the same text, and that no spreadsheet will take for a formula.
func AppendText(b []byte, text string) []byte {
	if looksLikeFormula(text) {
		text = "'" + text
	}
	padded := strings.Trim(text, padding) != text
	if padded || strings.ContainsAny(text, ",;\"\r\n\t") || strings.HasPrefix(text, "#") || text == notAvailable {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(b, text...)
}

// looksLikeFormula is also true after any apostrophes, so that the one which guards a formula can always be removed.
func looksLikeFormula(text string) bool {
	return strings.IndexAny(strings.TrimLeft(strings.TrimLeft(text, "'"), " "), "=+-@\t\r") == 0
}
