package glue

import (
	"fmt"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"
)

// imports names the packages that one generated file uses.
type imports struct {
	own   *types.Package
	names map[string]string // by path
}

func newImports(own *types.Package) *imports { return &imports{own: own, names: map[string]string{}} }

// name returns what a package is called in the file, which nothing in its own package is.
func (m *imports) name(importPath, preferred string) string {
	if importPath == m.own.Path() {
		return ""
	}
	if m.names[importPath] == "" {
		for m.own.Scope().Lookup(preferred) != nil || m.has(preferred) || slices.Contains(localNames, preferred) {
			preferred += "pkg"
		}
		m.names[importPath] = preferred
	}
	return m.names[importPath]
}

// localNames is those that generated functions give to parameters of their own.
var localNames = []string{
	"schedule", "query", "index", "search", "env", "step", "frame", "lo", "hi", "stop", "quick", "ok",
}

func (m *imports) has(name string) bool {
	return slices.Contains(slices.Collect(maps.Values(m.names)), name)
}

// qualify returns a name from a package whose own name is the end of its path.
func (m *imports) qualify(importPath, name string) string {
	return strings.TrimPrefix(m.name(importPath, path.Base(importPath))+"."+name, ".")
}

func (m *imports) qualifier(pkg *types.Package) string { return m.name(pkg.Path(), pkg.Name()) }

func (m *imports) typeName(t types.Type) string { return types.TypeString(t, m.qualifier) }

// String returns the import declaration.
func (m *imports) String() string {
	var groups [2]strings.Builder // Go's own packages, and the others
	for _, importPath := range slices.Sorted(maps.Keys(m.names)) {
		group := &groups[0]
		if first, _, _ := strings.Cut(importPath, "/"); strings.Contains(first, ".") {
			group = &groups[1]
		}
		if name := m.names[importPath]; name != path.Base(importPath) {
			group.WriteString(name + " ")
		}
		fmt.Fprintf(group, "%q\n", importPath)
	}
	return fmt.Sprintf("import (\n%s\n%s)\n", &groups[0], &groups[1])
}
