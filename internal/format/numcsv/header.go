package numcsv

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxPreamble is how many lines may come before the header.
const maxPreamble = 1000

type header struct {
	separator       byte     // a space stands for any run of blanks
	width           int      // how many cells it has
	wanted          []column // the required and optional columns that it names
	ignored         []string // the names of the others
	mayLackRowNames bool     // it looks like R's, which has no cell above the names of the rows
}

type column struct {
	name  string
	index int // of its cell in the header, from 0
}

// findHeader reads up to the first line that names every required column.
func findHeader(l *lines, options Options) (header, error) {
	all := strings.Join(options.Required, ", ")
	// If no line will do, the error is about the one that lacks the fewest columns.
	nearest := fmt.Errorf("no header names the columns %s; add one as the first line", all)
	fewest := len(options.Required)
	blank := true
	for l.next() && l.start <= maxPreamble {
		h, missing, err := parseHeader(l.text, options)
		blank = blank && len(trim(l.text)) == 0
		switch {
		case missing == nil && err != nil:
			return h, &lineError{line: l.start, err: err}
		case missing == nil:
			return h, nil
		case len(missing) < fewest:
			fewest = len(missing)
			nearest = &lineError{
				line: l.start,
				err:  fmt.Errorf("the header has no column %s; it needs %s", strings.Join(missing, " or "), all),
			}
		}
	}
	switch {
	case l.err != nil:
		return header{}, l.err
	case blank:
		return header{}, errors.New("the file is empty; it needs a header with the columns " + all)
	}
	return header{}, nearest
}

// parseHeader tries each separator, and returns the reading that lacks the fewest columns.
func parseHeader(line []byte, options Options) (best header, missing []string, err error) {
	line = bytes.TrimPrefix(line, []byte("#"))
	missing = options.Required
	for _, separator := range []byte(",;\t| ") {
		cells, _ := split(nil, line, separator)
		h, duplicate := matchColumns(cells, options)
		h.separator = separator
		lacks := slices.DeleteFunc(slices.Clone(options.Required), func(name string) bool {
			return slices.ContainsFunc(h.wanted, func(c column) bool { return c.name == name })
		})
		if len(lacks) < len(missing) {
			best = h
			missing = lacks
			err = duplicate
			best.mayLackRowNames = separator != ',' || bytes.HasPrefix(line, []byte(`"`))
		}
	}
	if len(missing) == 0 {
		return best, nil, err
	}
	return best, missing, nil
}

// matchColumns sorts the cells of a header into wanted and ignored columns.
func matchColumns(cells [][]byte, options Options) (h header, duplicate error) {
	for i, cell := range cells {
		switch name := strings.ToLower(string(cell)); {
		case name == "":
		case !slices.Contains(options.Required, name) && !slices.Contains(options.Optional, name):
			h.ignored = append(h.ignored, string(cell))
		case slices.ContainsFunc(h.wanted, func(c column) bool { return c.name == name }):
			duplicate = fmt.Errorf("the header has the column %s twice; remove one", name)
		default:
			h.wanted = append(h.wanted, column{name: name, index: i})
		}
	}
	h.width = len(cells)
	return h, duplicate
}
