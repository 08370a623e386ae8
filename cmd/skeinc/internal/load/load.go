// Package load finds the rules of some packages, and builds Go's SSA form of all that they use.
//
// It leaves out the compiler's own output, so that output which is missing or stale never stands in the way.
// The rest of a package then has errors wherever it uses that output, so only those within what the rules use count.
package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
)

// Suffixes are the ends of the names of the files that the compiler writes, in place of a source's ".go".
var Suffixes = []string{".skein.go", ".skein_asm.go", ".skein_amd64.s", ".skein_arm64.s"}

// IsOutput reports whether a file has the name of one that the compiler writes.
func IsOutput(path string) bool {
	return slices.ContainsFunc(Suffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) })
}

// Package is one that was asked for.
type Package struct {
	Dir     string
	Files   []*File  // those with rules
	Skipped []string // the files with rules that build constraints leave out
}

// File is a source file with rules.
type File struct {
	Path       string
	Constraint string // the expression of its //go:build line, if it has one
	Rules      []*Rule
}

// Rule is a function with the directive //skein:rule.
type Rule struct {
	Func    *ssa.Function
	Slices  bool          // it is to be called on slices
	Sources []Declaration // those of its own package that it uses, and its own
}

// Declaration is the whole lines of a declaration.
type Declaration struct {
	File string // with no folder
	Text string // with no carriage returns
}

// Packages loads the packages that some patterns name, as seen from a folder.
func Packages(dir string, patterns ...string) ([]*Package, error) {
	goEnv := exec.Command("go", "env", "GOROOT")
	goEnv.Dir = dir
	goroot, err := goEnv.Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	config := &packages.Config{
		Mode: packages.LoadAllSyntax, Dir: dir, Fset: token.NewFileSet(),
		Env:       append(os.Environ(), "GOARCH=amd64", "CGO_ENABLED=0"), // so that all machines write the same
		ParseFile: standardLibrary(filepath.Join(strings.TrimSpace(string(goroot)), "src")).parse,
	}
	roots, err := packages.Load(config, patterns...)
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("no Go package matches %s", strings.Join(patterns, " "))
	}
	p := newProgram(config.Fset, roots)
	var found []*Package
	var errs []error
	for _, root := range roots {
		pkg, err := p.findRules(root)
		found = append(found, pkg)
		errs = append(errs, err)
	}
	if err := errors.Join(append(errs, p.typeErrors())...); err != nil {
		return nil, err
	}
	p.build()
	return found, nil
}

// standardLibrary is the folder of Go's own packages.
type standardLibrary string

// pure is those of Go's own packages whose functions a rule may call.
var pure = []string{"math", filepath.Join("math", "bits"), "cmp", "slices"}

// parse drops the bodies of Go's other functions, which halves the time to load.
func (root standardLibrary) parse(fset *token.FileSet, path string, text []byte) (*ast.File, error) {
	if IsOutput(path) {
		return parser.ParseFile(fset, path, text, parser.PackageClauseOnly)
	}
	file, err := parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
	pkg, isStandard := strings.CutPrefix(filepath.Dir(path), string(root)+string(filepath.Separator))
	if err != nil || !isStandard || slices.Contains(pure, pkg) {
		return file, err
	}
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return file, nil
}
