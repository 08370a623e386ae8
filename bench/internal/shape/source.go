package shape

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const maxStructSize = 64 << 10

// Load returns the layout of the struct that FILE.go:Type names. It reads the rest of the
// file's package, and needs the go command to find imports.
func Load(spec string) (Struct, error) {
	at := strings.LastIndex(spec, ":")
	if at < 0 || !strings.HasSuffix(spec[:at], ".go") {
		return Struct{}, fmt.Errorf("%q does not name a struct; write FILE.go:Type", spec)
	}
	file, name := spec[:at], spec[at+1:]
	pkg, firstProblem, err := check(file)
	if err != nil {
		return Struct{}, err
	}
	structs := slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool {
		object, isType := pkg.Scope().Lookup(name).(*types.TypeName)
		if !isType {
			return true
		}
		_, isStruct := object.Type().Underlying().(*types.Struct)
		return !isStruct
	})
	if !slices.Contains(structs, name) {
		return Struct{}, fmt.Errorf("%s has no struct %q; it has %s", file, name, cmp.Or(strings.Join(structs, ", "), "none"))
	}
	t := pkg.Scope().Lookup(name).Type()
	if generic, ok := t.(*types.Named); ok && generic.TypeParams() != nil {
		return Struct{}, fmt.Errorf("%s is generic; name an instance, such as type Mine = %[1]s[float32]", name)
	}
	w := walker{sizes: types.SizesFor("gc", runtime.GOARCH)}
	size := w.sizes.Sizeof(t)
	if size <= 0 || size > maxStructSize {
		return Struct{}, fmt.Errorf("%s takes %d bytes, and must take from 1 to %d", name, size, maxStructSize)
	}
	if w.walk(t, "", 0); w.unresolved != "" {
		return Struct{}, fmt.Errorf("the type of %s.%s cannot be resolved: %s", name, w.unresolved, strings.Join(strings.Fields(firstProblem), " "))
	}
	return Struct{name, int(size), w.scalars}, nil
}

// check goes on past errors of type, since most do not affect the struct.
func check(file string) (pkg *types.Package, firstProblem string, err error) {
	files := token.NewFileSet()
	first, err := parser.ParseFile(files, file, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, "", fmt.Errorf("cannot read the source: %w", err)
	}
	dir, _ := filepath.Abs(filepath.Dir(file)) // it has just been read from
	all := []*ast.File{first}
	siblings, _ := build.ImportDir(dir, 0) // what it found is usable even on an error
	for _, name := range slices.Concat(siblings.GoFiles, siblings.CgoFiles) {
		parsed, err := parser.ParseFile(files, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err == nil && name != filepath.Base(file) && parsed.Name.Name == first.Name.Name {
			all = append(all, parsed)
		}
	}
	defer func(before build.Context) { build.Default = before }(build.Default)
	build.Default.Dir = dir // where the importer runs the go command
	if root, err := exec.Command("go", "env", "GOROOT").Output(); err == nil {
		build.Default.GOROOT = strings.TrimSpace(string(root)) // a released binary knows of none
	}
	config := types.Config{Importer: absoluteImporter{importer.ForCompiler(files, "source", nil), dir}, IgnoreFuncBodies: true, FakeImportC: true, Error: func(err error) {
		firstProblem = cmp.Or(firstProblem, err.Error())
	}}
	pkg, _ = config.Check(first.Name.Name, files, all, nil)
	return pkg, firstProblem, nil
}

// absoluteImporter resolves imports from one folder, however the files were named.
type absoluteImporter struct {
	source types.Importer
	dir    string
}

func (i absoluteImporter) Import(path string) (*types.Package, error) {
	if from, ok := i.source.(types.ImporterFrom); ok {
		return from.ImportFrom(path, i.dir, 0)
	}
	return nil, errors.ErrUnsupported
}

type walker struct {
	sizes      types.Sizes
	scalars    []Scalar
	unresolved string
}

func (w *walker) walk(t types.Type, path string, offset int) {
	size := int(w.sizes.Sizeof(t))
	switch u := t.Underlying().(type) {
	case *types.Struct:
		fields := slices.Collect(u.Fields())
		for i, at := range w.sizes.Offsetsof(fields) {
			w.walk(fields[i].Type(), strings.TrimPrefix(path+"."+fields[i].Name(), "."), offset+int(at))
		}
	case *types.Array:
		for i := 0; size > 0 && i < int(u.Len()); i++ {
			w.walk(u.Elem(), path, offset+i*size/int(u.Len()))
		}
	default:
		if u == types.Typ[types.Invalid] {
			w.unresolved = cmp.Or(w.unresolved, path)
		}
		word := int(w.sizes.Alignof(t))
		for at := 0; at < size; at += word {
			w.scalars = append(w.scalars, Scalar{path, offset + at, word})
		}
	}
}
