package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// unit is what may follow a column's name, as in "x (m)" or "vx [m/s]". An index such as "[2]" is none.
var unit = regexp.MustCompile(`\s*(\([^()]*\)|\[[^\[\]]*[^\[\]0-9][^\[\]]*\])$`)

// Key returns the form in which the names of columns are compared. Case does not count, an underscore is like a space,
// and the coordinates of position and velocity have the short names x, y, z, vx, vy and vz.
func Key(name string) string {
	key := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), " ", "_")
	switch component, axis, _ := strings.Cut(key, "."); {
	case axis != "x" && axis != "y" && axis != "z":
	case component == "position":
		return axis
	case component == "velocity":
		return "v" + axis
	}
	return key
}

// Names finds the columns of a file by the names that a program has for them.
type Names struct {
	// Renames gives the header's name for some of the program's, by their keys.
	Renames map[string]string
}

// Find returns the index of the column with a name, or -1. A unit after a name in the header is ignored, unless
// another column has the name exactly. It is an error if two fit.
func (n Names) Find(header []string, name string) (int, error) {
	key := Key(name)
	wanted, renamed := n.Renames[key]
	if renamed {
		if exact := slices.Index(header, wanted); exact >= 0 {
			return exact, nil
		}
		key = Key(wanted)
	}
	var found, withUnit []int
	for i, cell := range header {
		switch {
		case !renamed && n.isTaken(cell):
		case Key(cell) == key:
			found = append(found, i)
		case strings.ContainsAny(cell, "([") && Key(unit.ReplaceAllString(cell, "")) == key:
			withUnit = append(withUnit, i)
		}
	}
	if found == nil {
		found = withUnit
	}
	switch len(found) {
	case 0:
		return -1, nil
	case 1:
		return found[0], nil
	}
	return found[0], fmt.Errorf("the header has the column %s twice; remove one", key)
}

// isTaken reports whether a column stands for another name than its own.
func (n Names) isTaken(cell string) bool {
	for _, header := range n.Renames {
		if Key(header) == Key(cell) {
			return true
		}
	}
	return false
}

// Missing returns those of the names that the header has no column for.
func (n Names) Missing(header, names []string) (missing []string) {
	for _, name := range names {
		if i, _ := n.Find(header, name); i < 0 { // one that it has twice is not missing
			missing = append(missing, name)
		}
	}
	return missing
}
