// Package strict reads JSON without guessing: a repeated key, a null and trailing text are all
// errors, each with its file, line and path. It copies nothing, so large files are quick.
package strict

import (
	"bytes"
	"encoding/json"
	"slices"
	"unicode/utf8"

	"github.com/skein/skein/internal/format/utf"
)

// MaxDepth is how deeply arrays and objects can nest.
const MaxDepth = 200

// Reader walks one document. After its first error every method does nothing.
type Reader struct {
	name  string
	data  []byte
	pos   int
	token int // where the last key or value began
	depth int
	keys  [][]byte // of the objects that are open
	err   error
}

// NewReader returns a reader at the start of a file's contents.
func NewReader(name string, data []byte) *Reader { return &Reader{name: name, data: utf.Decode(data)} }

// At returns another reader of the same document, at a place from [Reader.Place].
func (r *Reader) At(place int) *Reader {
	return &Reader{name: r.name, data: r.data, pos: place, token: place}
}

// Seek goes to a place from [Reader.Place].
func (r *Reader) Seek(place int) { r.pos, r.token = place, place }

// Place returns where the next value begins.
func (r *Reader) Place() int {
	r.Peek()
	return r.pos
}

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Peek returns the first byte of the next value, or 0 at the end or after an error.
func (r *Reader) Peek() byte {
	for ; r.pos < len(r.data) && r.err == nil; r.pos++ {
		if c := r.data[r.pos]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (r *Reader) take(c byte) bool {
	if r.Peek() != c {
		return false
	}
	r.token = r.pos
	r.pos++
	return true
}

// End checks that nothing follows, and returns the first error.
func (r *Reader) End() error {
	if r.Peek(); r.pos < len(r.data) {
		r.Want("the end of the file")
	}
	return r.err
}

func (r *Reader) list(open, end byte, what string, item func(i int)) {
	if !r.take(open) {
		r.Want(what)
		return
	}
	start := r.token
	if r.depth++; r.depth > MaxDepth {
		r.Fail("it nests more than %d deep", MaxDepth)
	}
	for i := 0; r.err == nil && (i > 0 || r.Peek() != end); i++ {
		if item(i); !r.take(',') {
			break
		}
		if r.Peek() == end {
			r.Fail("JSON allows no comma before %q; remove it", end)
		}
	}
	if !r.take(end) {
		r.Want("a comma or " + string(end))
	}
	r.depth, r.token = r.depth-1, start
}

// Array calls item for each element, which must read it.
func (r *Reader) Array(item func(i int)) { r.list('[', ']', "an array", item) }

// Object calls member for each key, which must read its value.
func (r *Reader) Object(member func(key []byte)) {
	first := len(r.keys)
	var many map[string]bool
	r.list('{', '}', "an object", func(i int) {
		key := r.text("a key in double quotes")
		at := r.token
		if i < 32 {
			r.keys = append(r.keys, key)
		} else if many == nil {
			many = map[string]bool{}
		}
		if many[string(key)] || slices.ContainsFunc(r.keys[first:first+min(i, 32)], func(k []byte) bool { return bytes.Equal(k, key) }) {
			r.Fail("the key %.60q comes twice; keep one", key)
		} else if many != nil {
			many[string(key)] = true
		}
		if !r.take(':') {
			r.Want("a colon")
		}
		if r.token = at; r.err == nil {
			member(key)
		}
	})
	r.keys = r.keys[:first]
}

// Text reads a string. Do not modify the result.
func (r *Reader) Text() []byte { return r.text("a string") }

func (r *Reader) text(what string) []byte {
	if !r.take('"') {
		r.Want(what)
		return nil
	}
	escaped, wide := false, false
	for ; r.pos < len(r.data) && r.data[r.pos] >= ' '; r.pos++ {
		switch c := r.data[r.pos]; {
		case c == '\\':
			escaped = true
			r.pos++
		case c >= utf8.RuneSelf:
			wide = true
		case c == '"':
			r.pos++
			return r.unquote(r.data[r.token:r.pos], escaped, wide)
		}
	}
	r.Fail("this string has no closing quote on its line, or has a control character")
	return nil
}

func (r *Reader) unquote(quoted []byte, escaped, wide bool) []byte {
	if wide && !utf8.Valid(quoted) {
		r.Fail("this string is not UTF-8; save the file as that")
	}
	if !escaped {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	if json.Unmarshal(quoted, &text) != nil {
		r.Fail(`this string has a bad escape; write a backslash as \\`)
	}
	return []byte(text)
}

// Number reads a number, and returns it as it is written.
func (r *Reader) Number() []byte {
	r.Peek()
	at := r.pos
	accept := func(a, b byte) bool {
		ok := at < len(r.data) && (r.data[at] == a || r.data[at] == b)
		if ok {
			at++
		}
		return ok
	}
	digits := func() bool {
		from := at
		for at < len(r.data) && r.data[at]-'0' < 10 {
			at++
		}
		return at > from
	}
	accept('-', '-')
	ok := accept('0', '0') && !digits() || at < len(r.data) && r.data[at]-'1' < 9 && digits()
	if ok && accept('.', '.') {
		ok = digits()
	}
	if ok && accept('e', 'E') {
		accept('+', '-')
		ok = digits()
	}
	if !ok || r.err != nil {
		r.Want("a number")
		return nil
	}
	r.token, r.pos = r.pos, at
	return r.data[r.token:at]
}

func (r *Reader) word(w string) bool {
	if r.Peek() != w[0] || !bytes.HasPrefix(r.data[r.pos:], []byte(w)) {
		return false
	}
	r.token, r.pos = r.pos, r.pos+len(w)
	return true
}

// Null reads a null if that comes next.
func (r *Reader) Null() bool { return r.word("null") }

// Bool reads true or false.
func (r *Reader) Bool() bool {
	if r.word("true") {
		return true
	}
	if !r.word("false") {
		r.Want("true or false")
	}
	return false
}

// Skip checks any value, and returns its text.
func (r *Reader) Skip() []byte {
	start := r.Place()
	switch c := r.Peek(); {
	case c == '{':
		r.Object(func([]byte) { r.Skip() })
	case c == '[':
		r.Array(func(int) { r.Skip() })
	case c == '"':
		r.Text()
	case c == '-' || c-'0' < 10:
		r.Number()
	case !r.Null() && !r.word("true") && !r.word("false"):
		r.Want("a value")
	}
	if r.err != nil {
		return nil
	}
	return r.data[start:r.pos]
}
