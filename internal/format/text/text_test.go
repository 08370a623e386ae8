package text_test

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/skein/skein/internal/format/text"
)

func TestEachDecoderTakesItsOwnFallbacksAndNoOthers(t *testing.T) {
	readAll := func(r io.Reader) string {
		data, err := io.ReadAll(r)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	trickle := func(s string) *bufio.Reader { return bufio.NewReader(iotest.OneByteReader(strings.NewReader(s))) }

	// A decoder reads the forms up to its own level, and leaves the others as they are.
	const marked, unmarked, legacy = 0, 1, 2
	decoders := []struct {
		name   string
		level  int
		decode func(string) string
	}{
		{name: "DecodeMarked", level: marked, decode: text.DecodeMarked},
		{name: "NewMarkedReader", level: marked, decode: func(s string) string {
			return readAll(text.NewMarkedReader(trickle(s)))
		}},
		{name: "NewReader", level: unmarked, decode: func(s string) string {
			return readAll(text.NewReader(trickle(s)))
		}},
		{name: "Decode", level: unmarked, decode: func(s string) string { return string(text.Decode([]byte(s))) }},
		{name: "DecodeLegacy", level: legacy, decode: func(s string) string {
			return string(text.DecodeLegacy([]byte(s)))
		}},
	}
	forms := map[string]int{
		"a€\n":                        marked,
		"\ufeffa€\n":                  marked,
		"\xff\xfea\x00\xac\x20\n\x00": marked,
		"\xfe\xff\x00a\x20\xac\x00\n": marked,
		"a\x00\xac\x20\n\x00":         unmarked,
		"\x00a\x20\xac\x00\n":         unmarked,
		"a\x80\n":                     legacy,
		"a€\r\n":                      legacy,
		"a€\r":                        legacy,
	}
	for _, decoder := range decoders {
		if got := decoder.decode(""); got != "" {
			t.Errorf("%s makes %q of nothing", decoder.name, got)
		}
		for form, level := range forms {
			want := form
			if level <= decoder.level {
				want = "a€\n"
			}
			if got := decoder.decode(form); got != want {
				t.Errorf("%s(%q) = %q; want %q", decoder.name, form, got, want)
			}
		}
	}
}

func TestPlainTextIsNotCopied(t *testing.T) {
	data := []byte(`{"name": "Grüße"}`)
	if decoded := text.Decode(data); &decoded[0] != &data[0] {
		t.Error("it has been copied")
	}
}
