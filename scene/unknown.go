package scene

// A file may name modules, singletons and components that this program lacks. Their JSON is kept as text and saved
// again, so that one program does not destroy what another has put in a scene.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/skein/skein/internal/format/jsonfile"
)

// maxWarnings is how many unknown names one scene warns of.
const maxWarnings = 20

// keep reads the value of an unknown key, and appends both to members, which is an object without its braces.
// The kind is "module", "singleton" or "component".
func (c *compiler) keep(members []byte, kind string, key []byte) []byte {
	c.warnUnknown(kind, string(key))
	if members != nil {
		members = append(members, ',')
	}
	members = jsonfile.AppendText(members, string(key))
	buffer := bytes.NewBuffer(append(members, ':'))
	_ = json.Compact(buffer, c.Skip()) // Parse has checked the syntax.
	return buffer.Bytes()
}

// warnUnknown warns of each name once.
func (c *compiler) warnUnknown(kind, name string) {
	key := kind + " " + name
	if c.warned[key] || len(c.warned) == maxWarnings {
		return
	}
	c.warned[key] = true
	c.store.Log().Warn(fmt.Sprintf("%s: this program has no %s %.60q%s; it is kept, and does nothing",
		c.Where(), kind, name, c.hint(kind, name)))
}

// hint suggests why a name is unknown.
func (c *compiler) hint(kind, name string) string {
	var known []string
	if kind == "module" {
		known = c.moduleNames()
	} else {
		for _, s := range c.world.Schemas() {
			known = append(known, s.Name())
		}
	}
	if i := slices.IndexFunc(known, func(other string) bool { return similar(name, other) }); i >= 0 {
		return fmt.Sprintf(" (did you mean %q?)", known[i])
	}
	if kind == "component" {
		return " (is its module listed?)"
	}
	return ""
}

// similar reports whether two words are alike but for two letters in one place.
func similar(a, b string) bool {
	const lowerCase = 0x20 // the bit that an ASCII capital lacks
	for a != "" && b != "" && a[0]|lowerCase == b[0]|lowerCase {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 2 && len(b) <= 2
}

// writeUnknown writes the members of an object that was kept, but for those that include returns false for.
func (w *writer) writeUnknown(object string, include func(key string) bool) {
	r := jsonfile.NewReader("what was kept of unknown components", []byte(object))
	r.Object(func(key []byte) {
		value := r.Skip()
		if include(string(key)) {
			w.key(string(key))
			w.buffer = append(w.buffer, value...)
		}
	})
	if w.Err == nil {
		w.Err = r.End()
	}
}
