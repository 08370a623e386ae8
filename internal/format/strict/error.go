package strict

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Fail records an error about the last key or value that was read.
func (r *Reader) Fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: %w", r.Where(), fmt.Errorf(format, args...))
	}
}

var nextToken = regexp.MustCompile(`^(?:"[^"\n]{0,40}"?|[\w.+-]{1,40}|(?s:.))`)

// Want records that something else should have come next.
func (r *Reader) Want(what string) {
	if r.Peek(); r.err != nil {
		return
	}
	r.token = min(r.pos, len(r.data))
	switch rest := r.data[r.token:]; {
	case len(rest) == 0:
		r.Fail("the file ends where %s should be", what)
	case rest[0] == '/' || rest[0] == '#':
		r.Fail("JSON allows no comments; remove it")
	case bytes.HasPrefix(rest, []byte("<<<<<<<")):
		r.Fail("this is the mark of a merge conflict; resolve it")
	default:
		r.Fail("there is %s where %s should be", strings.Map(printable, string(nextToken.Find(rest))), what)
	}
}

func printable(c rune) rune {
	if strconv.IsPrint(c) {
		return c
	}
	return '\ufffd'
}

// Where returns the file, line and path of the last key or value. Nothing keeps track of
// those as it reads, so it starts again from the top.
func (r *Reader) Where() string {
	type level struct {
		key   string
		index int // -1 in an object
	}
	var open []level
	atKey := false
	for i := 0; i < len(r.data) && (i < r.token || i == r.token && r.data[i] == '"'); i++ {
		switch c, top := r.data[i], len(open)-1; {
		case c == '"':
			from := i + 1
			for i++; i < len(r.data) && r.data[i] != '"' && r.data[i] >= ' '; i++ {
				if r.data[i] == '\\' {
					i++
				}
			}
			if atKey {
				open[top].key, atKey = "."+string(r.data[from:min(i, from+60, len(r.data))]), false
			}
		case c == '{':
			open, atKey = append(open, level{index: -1}), true
		case c == '[':
			open = append(open, level{})
		case top < 0:
		case c == '}' || c == ']':
			open, atKey = open[:top], false
		case c == ',' && open[top].index < 0:
			open[top].key, atKey = "", true
		case c == ',':
			open[top].index++
		}
	}
	path := ""
	for _, l := range open[:min(len(open), 12)] {
		if path += l.key; l.index >= 0 {
			path += fmt.Sprintf("[%d]", l.index)
		}
	}
	before := r.data[:r.token]
	line := 1 + bytes.Count(before, []byte("\n")) + bytes.Count(before, []byte("\r")) - bytes.Count(before, []byte("\r\n"))
	return strings.TrimSuffix(fmt.Sprintf("%s:%d: %s", r.name, line, strings.Trim(path, ".")), ": ")
}

// Version reads a format's version, which must be from 1 to newest.
func (r *Reader) Version(newest int) {
	text := string(r.Number())
	switch version, _ := strconv.ParseFloat(text, 64); {
	case version > float64(newest):
		r.Fail("the file has format version %s, and this program reads up to %d; use a newer build", text, newest)
	case version < 1 || version != float64(int(version)):
		r.Fail("there is no format version %s; the first is 1", text)
	}
}

// Unknown records that a key is none of those known.
func (r *Reader) Unknown(key []byte, known ...string) {
	if len(known) == 0 {
		r.Fail("there is no field %.60q; it has none", key)
	}
	r.Fail("there is no field %.60q; choose from %s", key, strings.Join(known, ", "))
}
