package obj

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// maxNamed is more than the keywords and options of OBJ and MTL together, so only a file of another kind reaches it.
const maxNamed = 100

// omissions collects names for one warning, each with the place where it first occurs.
type omissions struct {
	names  []string
	places []place
	more   bool // there were over maxNamed
}

func (o *omissions) add(name string, at place) {
	switch {
	case slices.Contains(o.names, name):
	case len(o.names) == maxNamed:
		o.more = true
	default:
		o.names = append(o.names, name)
		o.places = append(o.places, at)
	}
}

// String returns a list such as "Ka (a.mtl:3), bump (a.mtl:9)".
func (o *omissions) String() string {
	items := make([]string, len(o.names))
	for i, name := range o.names {
		printable := strings.Trim(strconv.Quote(fmt.Sprintf("%.80s", strings.ReplaceAll(name, `"`, "'"))), `"`)
		items[i] = fmt.Sprintf("%s (%s:%d)", printable, filepath.Base(o.places[i].file), o.places[i].line)
	}
	if o.more {
		items = append(items, "and more")
	}
	return strings.Join(items, ", ")
}
