package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// maxPathSteps is how many keys and indices a message shows, from the outermost.
const maxPathSteps = 12

// Where returns the file, line and path of the last key or value, as errors begin with them. It reads the document
// again up to there, so it is for messages only.
func (r *Reader) Where() string { return r.describe(r.last) }

func (r *Reader) describe(place Place) string {
	where := fmt.Sprintf("%s:%d", r.name, r.line(place))
	if path := r.path(place); path != "" {
		where += ": " + path
	}
	return where
}

// line returns the number of a place's line, from 1. A line can end in LF, CR or CR LF.
func (r *Reader) line(place Place) int {
	count := func(ending string) int { return bytes.Count(r.data[:place], []byte(ending)) }
	return 1 + count("\n") + count("\r") - count("\r\n")
}

// path returns the way to a place, such as "entities[3].name".
func (r *Reader) path(place Place) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(r.data), secondReading...)
	var err error
	for err == nil && decoder.InputOffset() <= int64(place) {
		_, err = decoder.ReadToken()
	}
	pointer := decoder.StackPointer()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		pointer = syntax.JSONPointer
	}

	var path strings.Builder
	steps := slices.Collect(pointer.Tokens())
	for i, step := range steps[:min(len(steps), decoder.StackDepth(), maxPathSteps)] {
		// A JSON Pointer writes the index 3 and the key "3" alike, so the decoder's stack has to tell them apart.
		if kind, _ := decoder.StackIndex(i + 1); kind == jsontext.KindBeginArray {
			fmt.Fprintf(&path, "[%s]", step)
		} else {
			fmt.Fprintf(&path, ".%.60s", printable(step))
		}
	}
	return strings.Trim(path.String(), ".")
}

// printable keeps text from a file from breaking a message's line, or from controlling the terminal.
func printable(s string) string {
	return strings.Map(func(c rune) rune {
		if strconv.IsPrint(c) {
			return c
		}
		return '\ufffd'
	}, s)
}
