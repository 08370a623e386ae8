package obj

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/skein/skein/internal/format/text"
)

// polypaint starts the comments in which ZBrush writes the colours of vertices.
const polypaint = "#MRGB"

// A place is a line of a file.
type place struct {
	file string
	line int
}

func (p place) String() string { return p.file + ":" + strconv.Itoa(p.line) }

// A statement is a line and its continuations, without comments.
type statement struct {
	place   // of its last line
	keyword string
	rest    string // all after the keyword, with the spaces inside it as they are
}

// fault adds the statement's place to an error.
func (s statement) fault(err error) error {
	return fmt.Errorf("%v: %.20s: %w", s.place, s.keyword, err)
}

// statements yields those of a file. A backslash continues a line.
func statements(file string, data []byte) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		s := statement{place: place{file: file}}
		var begun strings.Builder // the rest of a statement that goes on
		for line := range bytes.Lines(text.DecodeLegacy(data)) {
			s.line++
			code := strings.TrimSpace(string(line))
			code = withoutComment(code)
			continued := strings.HasSuffix(code, `\`) && !endsWithFolder(code)
			if continued {
				code = code[:len(code)-1]
			}
			if continued || begun.Len() > 0 {
				begun.WriteString(code + " ")
				code = begun.String()
			}
			if continued {
				continue
			}
			begun.Reset()
			s.keyword, s.rest = cutWord(code)
			if s.keyword != "" && !yield(s) {
				return
			}
		}
		s.keyword, s.rest = cutWord(begun.String())
		if s.keyword != "" {
			yield(s)
		}
	}
}

// endsWithFolder reports whether a line's last backslash belongs to a Windows path, as in "map_Ks C:\maps\". Taken to
// continue the line, it would swallow the next statement.
func endsWithFolder(line string) bool {
	return strings.Contains(line, `:\`) && !strings.HasSuffix(line, ` \`)
}

// cutWord returns the first word of a text, and what follows it.
func cutWord(s string) (word, rest string) {
	s = strings.TrimSpace(s)
	end := strings.IndexFunc(s, unicode.IsSpace)
	if end < 0 {
		return s, ""
	}
	return s[:end], strings.TrimSpace(s[end:])
}

// withoutComment cuts the comment from a trimmed line.
func withoutComment(line string) string {
	if !strings.Contains(line, "#") {
		return line
	}
	keyword, rest := cutWord(line)
	if keyword == polypaint {
		return line
	}
	keyword = strings.ToLower(keyword)
	isNaming := keyword == "newmtl" || keyword == "usemtl" || keyword == "mtllib" || strings.HasPrefix(keyword, "map_")
	quoted := false
	for i := range len(line) {
		switch {
		case line[i] == '"':
			quoted = isNaming && !quoted
		case line[i] != '#' || quoted:
		case isNaming && isInName(line, i, len(line)-len(rest)):
		case i > 0 && line[i-1] == '.' && isWindowsNaN(line[i:]):
		default:
			return strings.TrimSpace(line[:i])
		}
	}
	return line
}

// isInName reports whether the # at i belongs to the name that begins at start. Those of 3ds Max are like "Material_#1"
// and "Material #1", and some tools name a material after its colour, as "#ff0000".
func isInName(line string, i, start int) bool {
	isBlank := func(c byte) bool { return c == ' ' || c == '\t' }
	if !isBlank(line[i-1]) {
		return true
	}
	if i+1 == len(line) {
		return false
	}
	next := line[i+1]
	return '0' <= next && next <= '9' || i == start && !isBlank(next)
}

// isWindowsNaN reports whether a word has the form in which Microsoft's C library prints what is not finite.
func isWindowsNaN(word string) bool {
	_, kind, _ := strings.Cut(word, "#")
	return strings.HasPrefix(kind, "IND") || strings.HasPrefix(kind, "INF") || strings.HasPrefix(kind, "QNAN")
}

// number parses a word, which may have a decimal comma. What a float32 cannot hold comes back as NaN.
func number(word string) (x float64, ok bool) {
	x, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
	switch {
	case math.IsInf(float64(float32(x)), 0):
		return math.NaN(), true
	case err == nil:
		return x, true
	}
	isNaN := isWindowsNaN(word) || strings.HasPrefix(strings.ToLower(strings.TrimLeft(word, "+-")), "nan")
	return math.NaN(), isNaN
}

// A tuple is the numbers of a statement, and then zeros. The longest is a position with a colour and an opacity.
type tuple struct {
	values    [7]float64
	count     int
	notFinite error // names the first value that is NaN
}

// numbers parses from least to most words.
func numbers(words string, least, most int) (t tuple, err error) {
	for word := range strings.FieldsSeq(words) {
		x, ok := number(word)
		if math.IsNaN(x) && (!ok || t.notFinite == nil) {
			t.notFinite = fmt.Errorf("%.40q is not a finite number", word)
		}
		if !ok {
			return t, t.notFinite
		}
		if t.count < most {
			t.values[t.count] = x
		}
		t.count++
	}
	switch {
	case t.count < least:
		return t, fmt.Errorf("it has %d numbers, and needs %d", t.count, least)
	case t.count > most:
		return t, fmt.Errorf("it has %d numbers, and takes at most %d", t.count, most)
	}
	return t, nil
}

// errNotFinite is the fault of words that are all numbers, though one is NaN or infinite.
var errNotFinite = errors.New("it is not finite")

// finiteNumbers is like numbers, and refuses NaN.
func finiteNumbers(words string, least, most int) (tuple, error) {
	t, err := numbers(words, least, most)
	if err == nil && t.notFinite != nil {
		err = errNotFinite
	}
	return t, err
}
