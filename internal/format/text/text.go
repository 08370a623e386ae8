// Package text turns the bytes of a file into UTF-8, so that no other package need know about encodings.
//
// A byte order mark says whether the text is UTF-8 or UTF-16, and is dropped. Text with no mark is UTF-8, apart from
// two fallbacks for files that released formats accept:
//
//	                   UTF-16 with no mark   Windows-1252   used for
//	NewMarkedReader    no                    no             captures
//	DecodeMarked       no                    no             shaders that a program supplies
//	NewReader          yes                   no             CSV
//	Decode             yes                   no             scenes, glTF and other JSON
//	DecodeLegacy       yes                   yes            OBJ, MTL, files from Unity, shader files
//
// A new format should take no fallback, since each is a guess.
//
// Decoding never fails. Faulty UTF-16 becomes U+FFFD, and faulty UTF-8 is left for the format's reader to report.
package text

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewMarkedReader decodes a stream as its byte order mark says.
func NewMarkedReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// DecodeMarked decodes a string as its byte order mark says.
func DecodeMarked(s string) string {
	decoded, _, _ := transform.String(unicode.BOMOverride(transform.Nop), s)
	return decoded
}

// NewReader is like [NewMarkedReader], and also accepts UTF-16 with no mark.
func NewReader(r *bufio.Reader) io.Reader {
	head, _ := r.Peek(2) // A stream that fails here fails again when it is read.
	return transform.NewReader(r, unicode.BOMOverride(unmarkedDecoder(head)))
}

// Decode is [NewReader] for a whole file. The result may share memory with data.
func Decode(data []byte) []byte {
	var fallback transform.Transformer = transform.Nop
	if len(data)%2 == 0 { // UTF-16 comes in pairs of bytes.
		fallback = unmarkedDecoder(data)
	}
	// No mark begins with an ASCII byte, so the usual file needs no copy, however large it is.
	if fallback == transform.Nop && len(data) > 0 && data[0] < utf8.RuneSelf {
		return data
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(fallback), data)
	return decoded
}

// DecodeLegacy is like [Decode] for formats that older tools write: what is not UTF-8 counts as Windows-1252, and
// every line ends in a line feed alone.
func DecodeLegacy(data []byte) []byte {
	data = Decode(data)
	if !utf8.Valid(data) {
		data, _ = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
}

// unmarkedDecoder returns the decoder for text that begins with head and has no mark. Every format here starts with
// an ASCII character, which in UTF-16 has exactly one zero byte.
func unmarkedDecoder(head []byte) transform.Transformer {
	switch {
	case len(head) < 2 || (head[0] == 0) == (head[1] == 0):
		return transform.Nop
	case head[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	default:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
}
