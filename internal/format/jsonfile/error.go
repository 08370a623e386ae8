package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Fail records an error about the last key or value that was read, unless there is one already.
func (r *Reader) Fail(format string, args ...any) { r.FailAt(r.last, format, args...) }

// FailAt is like [Reader.Fail] for the value at a place.
func (r *Reader) FailAt(place Place, format string, args ...any) {
	if r.err == nil {
		r.stop(fmt.Errorf("%s: %w", r.describe(place), fmt.Errorf(format, args...)))
	}
}

// stop keeps anything more from being read.
func (r *Reader) stop(err error) {
	r.err = err
	r.next = jsontext.KindInvalid
}

// Unknown records that a key is none of those known.
func (r *Reader) Unknown(key []byte, known ...string) {
	if len(known) == 0 {
		r.Fail("there is no field %.60q; it has none", key)
		return
	}
	r.Fail("there is no field %.60q; choose from %s", key, strings.Join(known, ", "))
}

// Want records that something else should have come next, such as "a number".
func (r *Reader) Want(what string) {
	if r.err != nil {
		return
	}
	place := r.faultPlace()
	// If the decoder got no further than where a comma or a colon belongs, then that is what is wrong.
	if separator := r.separator(); separator != "" && place == r.after(r.offset(), whitespace) {
		if found := trailingComma.FindSubmatch(r.data[place:]); found != nil {
			r.FailAt(place, "JSON allows no comma before '%s'; remove it", found[1])
			return
		}
		what = separator
	}
	r.failUnexpected(place, what)
}

// faultPlace returns where the decoder finds a fault before the next token, or else where that token begins.
func (r *Reader) faultPlace() Place {
	if r.next == jsontext.KindInvalid {
		_, err := r.decoder.ReadToken()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return r.origin + Place(syntax.ByteOffset)
		}
	}
	return r.Place()
}

// separator names what must follow the token that was read last. It is empty if a key or a value can follow directly.
func (r *Reader) separator() string {
	kind, tokens := r.decoder.StackIndex(r.decoder.StackDepth()) // Keys and values count alike.
	switch {
	case kind == jsontext.KindInvalid || tokens == 0:
		return ""
	case kind == jsontext.KindBeginArray:
		return "a comma or ]"
	case tokens%2 == 1:
		return "a colon"
	default:
		return "a comma or }"
	}
}

var (
	trailingComma = regexp.MustCompile(`^,\s*([]}])`)

	// excerpt is how much of a fault a message quotes: the start of a string or of a word, or else one character.
	excerpt = regexp.MustCompile(`^(?:"[^"\n]{0,40}"?|[\w.+-]{1,40}|(?s:.))`)
)

// failUnexpected records what is at a place instead of what was wanted there.
func (r *Reader) failUnexpected(place Place, wanted string) {
	switch rest := r.data[place:]; {
	case len(rest) == 0:
		r.FailAt(place, "the file ends where %s should be", wanted)
	case rest[0] == '/' || rest[0] == '#':
		r.FailAt(place, "JSON allows no comments; remove it")
	case bytes.HasPrefix(rest, []byte("<<<<<<<")):
		r.FailAt(place, "this is the mark of a merge conflict; resolve it")
	default:
		r.FailAt(place, "there is %s where %s should be", printable(string(excerpt.Find(rest))), wanted)
	}
}

// failString records why the decoder has refused a string or a key.
func (r *Reader) failString(err error) {
	syntax, _ := errors.AsType[*jsontext.SyntacticError](err) // Input that is in memory can fail in no other way.
	place := r.origin + Place(syntax.ByteOffset)
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		r.FailAt(place, "the key %.60q comes twice; keep one", syntax.JSONPointer.LastToken())
	case bytes.HasPrefix(r.data[place:], []byte(`\`)):
		r.FailAt(place, `this string has a bad escape; write a backslash as \\`)
	default:
		r.FailAt(place, "this string has no closing quote on its line, or has a control character")
	}
}
