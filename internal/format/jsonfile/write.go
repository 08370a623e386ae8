package jsonfile

import "fmt"

// AppendText appends a string in quotes. Bytes that are not UTF-8 stay as they are.
//
// The choice of escapes is part of the stored format, since saving what was loaded must give the same bytes. It
// differs from that of jsontext.AppendQuote, which writes a tab as \t and not as \u0009.
func AppendText(b []byte, text string) []byte {
	b = append(b, '"')
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case c == '\n':
			b = append(b, '\\', 'n')
		case c < ' ':
			b = fmt.Appendf(b, `\u%04x`, c)
		default:
			b = append(b, c)
		}
	}
	return append(b, '"')
}
