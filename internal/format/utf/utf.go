// Package utf reads text files in the encodings that people's editors save.
package utf

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Decode turns UTF-16 into UTF-8, and drops a byte order mark. It leaves other text as it is.
func Decode(data []byte) []byte {
	if len(data) >= 2 && len(data)%2 == 0 {
		little, big := data[0] == 0xff && data[1] == 0xfe || data[0] != 0 && data[1] == 0, data[0] == 0xfe && data[1] == 0xff || data[0] == 0 && data[1] != 0
		if little || big {
			data, _ = unicode.UTF16(unicode.Endianness(little), unicode.IgnoreBOM).NewDecoder().Bytes(data) // it replaces what it cannot read
		}
	}
	return bytes.TrimPrefix(data, []byte("\ufeff"))
}

// DecodeLegacy is like Decode for formats that older tools write: what is not UTF-8 counts as
// Windows-1252, and every line ends in a line feed alone.
func DecodeLegacy(data []byte) []byte {
	if data = Decode(data); !utf8.Valid(data) {
		data, _ = charmap.Windows1252.NewDecoder().Bytes(data) // every byte has a meaning
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}
