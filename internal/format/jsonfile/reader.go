// Package jsonfile reads JSON files that people edit, and says where each fault is:
//
//	level.json:12: entities[3].components.position[1]: there is null where a number should be
//
// The syntax is left to [jsontext]. This package adds a [Reader] whose caller asks for the value that it expects,
// messages that name the remedy, and a limit on nesting. It guesses nothing: a repeated key, a comment and text after
// the end are all errors.
//
// While it reads, a Reader keeps only a byte offset, which is a [Place]. The line and the path are worked out from
// that when a message needs them, so a large file with no faults pays nothing for them.
package jsonfile

import (
	"bytes"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skein/skein/internal/format/text"
)

// MaxDepth is how deeply arrays and objects can nest.
const MaxDepth = 200

const whitespace = " \t\r\n"

var (
	// Half of a surrogate pair, such as "\ud83d", is valid in our files and reads as U+FFFD. The option that allows
	// it lets through bytes that are not UTF-8 as well, so the Reader checks for those itself.
	firstReading = []jsontext.Options{jsontext.AllowInvalidUTF8(true)}

	// What is read a second time has been searched for repeated keys already.
	secondReading = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}
)

// Place is a byte offset in a document's UTF-8 text. No value inside an object or an array is at place 0.
type Place int

// Reader walks one document. After its first error every method does nothing and returns a zero value, so a caller
// need check only [Reader.End] or [Reader.Err].
type Reader struct {
	name    string // of the file, for messages
	data    []byte // the whole document, decoded
	allUTF8 bool   // data is valid as a whole, so no string needs a check of its own

	decoder jsontext.Decoder
	input   bytes.Buffer // data from origin on; the decoder reads a bytes.Buffer in place, with no copy
	origin  Place        // where the decoder's own offsets count from

	// next is the kind of the token to come. It is invalid at a fault, at the end and after an error.
	next jsontext.Kind

	last  Place // within the key or value that was read last, which is what [Reader.Fail] blames
	depth int   // the arrays and objects that are open
	err   error
}

// NewReader returns a reader at the start of a file's contents, which it keeps.
func NewReader(name string, data []byte) *Reader {
	r := &Reader{name: name, data: text.Decode(data)}
	r.allUTF8 = utf8.Valid(r.data)
	r.restart(0, firstReading)
	return r
}

// Fork returns another reader of the same document, to be moved with [Reader.Seek]. Many goroutines may fork one
// reader at once.
func (r *Reader) Fork() *Reader {
	fork := &Reader{name: r.name, data: r.data, allUTF8: r.allUTF8}
	fork.Seek(0)
	return fork
}

// Seek goes back to a value that has been read or skipped, so that it can be read again. Nothing beyond that value
// may be read.
func (r *Reader) Seek(place Place) { r.restart(place, secondReading) }

func (r *Reader) restart(place Place, options []jsontext.Options) {
	r.input = *bytes.NewBuffer(r.data[place:])
	r.decoder.Reset(&r.input, options...)
	r.origin = place
	r.last = place
	r.lookAhead()
}

// Place returns where the next value begins.
func (r *Reader) Place() Place { return r.after(r.offset(), whitespace+",:") }

// offset returns the end of the token that was read last.
func (r *Reader) offset() Place { return r.origin + Place(r.decoder.InputOffset()) }

// after returns the first place, from start on, whose byte is none of those in set.
func (r *Reader) after(start Place, set string) Place {
	return Place(len(r.data) - len(bytes.TrimLeft(r.data[start:], set)))
}

// lookAhead must follow each token or value that the decoder reads.
func (r *Reader) lookAhead() {
	if r.err == nil {
		r.next = r.decoder.PeekKind()
	}
}

// accept reads the next token if it is of the given kind and is well formed.
func (r *Reader) accept(kind jsontext.Kind) bool { return r.next == kind && r.readToken() }

func (r *Reader) readToken() bool {
	if _, err := r.decoder.ReadToken(); err != nil {
		return false
	}
	r.last = r.offset() - 1
	r.lookAhead()
	return true
}

// End checks that nothing follows the document's one value, and returns the first error.
func (r *Reader) End() error {
	if r.err == nil && int(r.after(r.offset(), whitespace)) < len(r.data) {
		r.Want("the end of the file")
	}
	return r.err
}

// Array calls element for each element of an array. It must read that element, or fail.
func (r *Reader) Array(element func(i int)) {
	start := r.enter(jsontext.KindBeginArray, "an array")
	for i := 0; r.err == nil && !r.accept(jsontext.KindEndArray); i++ {
		element(i)
	}
	r.leave(start)
}

// Object calls member with each key of an object. It must read that key's value, or fail. It may keep the key, but
// not modify it.
func (r *Reader) Object(member func(key []byte)) {
	start := r.enter(jsontext.KindBeginObject, "an object")
	for r.err == nil && !r.accept(jsontext.KindEndObject) {
		if key := r.readKey(); r.err == nil {
			member(key)
		}
	}
	r.leave(start)
}

// readKey reports a missing colon at once. Its usual cause is a stray quote, and then the key is not what was meant.
func (r *Reader) readKey() []byte {
	key := r.readString("a key in double quotes")
	if r.next == jsontext.KindInvalid && !bytes.HasPrefix(r.data[r.after(r.offset(), whitespace):], []byte(":")) {
		r.Want("a colon")
	}
	return key
}

// enter reads an opening bracket, and returns its place.
func (r *Reader) enter(bracket jsontext.Kind, what string) Place {
	if !r.accept(bracket) {
		r.Want(what)
	}
	r.depth++
	if r.depth > MaxDepth {
		r.Fail("it nests more than %d deep", MaxDepth)
	}
	return r.last
}

// leave makes the array or object that has just ended the value to blame, and not its last element.
func (r *Reader) leave(start Place) {
	r.depth--
	r.last = start
}

// AtText reports whether a string comes next.
func (r *Reader) AtText() bool { return r.next == jsontext.KindString }

// Text reads a string. The caller may keep the result, but not modify it.
func (r *Reader) Text() []byte { return r.readString("a string") }

func (r *Reader) readString(what string) []byte {
	if !r.AtText() {
		r.Want(what)
		return nil
	}
	quoted, err := r.decoder.ReadValue()
	if err != nil {
		r.failString(err)
		return nil
	}
	r.last = r.offset() - 1
	r.lookAhead()
	if !r.allUTF8 && !utf8.Valid(quoted) {
		r.Fail("this string is not UTF-8; save the file as that")
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	unquoted, _ := jsontext.AppendUnquote(nil, quoted) // All that can still be wrong is half a surrogate pair.
	return unquoted
}

// Number reads a number, and returns it as it is written, so that no digit of a 64-bit integer is lost.
func (r *Reader) Number() []byte {
	if r.next != jsontext.KindNumber {
		r.Want("a number")
		return nil
	}
	number, err := r.decoder.ReadValue()
	if err != nil {
		r.Want("a number")
		return nil
	}
	end := r.offset()
	r.last = end - Place(len(number))
	r.lookAhead()
	// The decoder takes 007 for a 0 with no comma after it, which would send the file's author the wrong way.
	if int(end) < len(r.data) && '0' <= r.data[end] && r.data[end] <= '9' {
		r.failUnexpected(r.last, "a number")
		return nil
	}
	return number
}

// Null reads a null if that comes next, and reports whether it did.
func (r *Reader) Null() bool { return r.accept(jsontext.KindNull) }

// Bool reads true or false.
func (r *Reader) Bool() bool {
	if r.accept(jsontext.KindTrue) {
		return true
	}
	if !r.accept(jsontext.KindFalse) {
		r.Want("true or false")
	}
	return false
}

// SkipObject checks that an object comes next, and skips it. It returns the object's place, for [Reader.Seek].
func (r *Reader) SkipObject() Place {
	if r.next != jsontext.KindBeginObject {
		r.Want("an object")
	}
	r.Skip()
	return r.last
}

// Skip checks any value, and returns its text.
func (r *Reader) Skip() []byte {
	start := r.Place()
	if r.next == jsontext.KindBeginObject || r.next == jsontext.KindBeginArray {
		r.skipNested(start)
	} else {
		r.walk()
	}
	if r.err != nil {
		return nil
	}
	r.last = start
	return r.data[start:r.offset()]
}

// skipNested hands the decoder a whole array or object, which is much faster than a token at a time. It walks the
// tokens only to explain a fault, or if the value might break one of the rules that the decoder does not hold.
func (r *Reader) skipNested(start Place) {
	value, err := r.decoder.ReadValue()
	if err != nil {
		r.walk() // The decoder has stayed at the start of the value.
		return
	}
	r.lookAhead()
	brackets := bytes.Count(value, []byte("[")) + bytes.Count(value, []byte("{"))
	if r.depth+brackets > MaxDepth || !r.allUTF8 {
		checker := r.Fork()
		checker.Seek(start)
		checker.depth = r.depth
		checker.walk()
		if checker.err != nil {
			r.stop(checker.err)
		}
	}
}

// walk reads any value, a token at a time.
func (r *Reader) walk() {
	switch r.next {
	case jsontext.KindBeginObject:
		r.Object(func([]byte) { r.walk() })
	case jsontext.KindBeginArray:
		r.Array(func(int) { r.walk() })
	case jsontext.KindString:
		r.Text()
	case jsontext.KindNumber:
		r.Number()
	default:
		if !r.Null() && !r.accept(jsontext.KindTrue) && !r.accept(jsontext.KindFalse) {
			r.Want("a value")
		}
	}
}
