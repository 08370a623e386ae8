package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const directive = "//skein:rule"

func (p *program) findRules(root *packages.Package) (*Package, error) {
	pkg := &Package{Dir: root.Dir}
	var errs []error
	for _, e := range root.Errors {
		if e.Kind == packages.ParseError || root.Dir == "" {
			errs = append(errs, e)
		}
	}
	for _, syntax := range root.Syntax {
		file, err := p.readFile(root, syntax)
		errs = append(errs, err)
		if len(file.Rules) > 0 {
			pkg.Files = append(pkg.Files, file)
		}
	}
	return pkg, errors.Join(append(errs, pkg.checkOtherFiles(root))...)
}

func (p *program) readFile(pkg *packages.Package, syntax *ast.File) (*File, error) {
	file := &File{Path: p.fset.File(syntax.Pos()).Name()}
	var errs []error
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			if constraint, ok := strings.CutPrefix(comment.Text, "//go:build "); ok && comment.Pos() < syntax.Package {
				file.Constraint = strings.TrimSpace(constraint)
			}
			if !isDirective(comment) {
				continue
			}
			rule, err := p.readRule(pkg, comment, documented(syntax, group))
			if err != nil {
				errs = append(errs, fmt.Errorf("%v: %w", p.fset.Position(comment.Pos()), err))
				continue
			}
			file.Rules = append(file.Rules, rule)
		}
	}
	return file, errors.Join(errs...)
}

// isDirective also takes one with a space after the slashes, so that the slip is reported.
func isDirective(comment *ast.Comment) bool {
	return strings.HasPrefix(comment.Text, directive) || comment.Text == "// skein:rule"
}

// documented returns the function that a comment belongs to, or nil.
func documented(file *ast.File, doc *ast.CommentGroup) *ast.FuncDecl {
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Doc == doc {
			return function
		}
	}
	return nil
}

func (p *program) readRule(pkg *packages.Package, comment *ast.Comment, decl *ast.FuncDecl) (*Rule, error) {
	rule := new(Rule)
	switch strings.Join(strings.Fields(comment.Text), " ") {
	case directive:
	case directive + " slices":
		rule.Slices = true
	default:
		return nil, fmt.Errorf("%q is no directive; write %s, or %[2]s slices", comment.Text, directive)
	}
	if decl == nil || decl.Body == nil {
		return nil, fmt.Errorf("%s belongs to no function; put it on the line above one", directive)
	}
	return rule, p.addRule(rule, pkg, decl)
}

// checkOtherFiles looks at the files that were not loaded: tests, and those left out for cgo or by a constraint.
func (pkg *Package) checkOtherFiles(root *packages.Package) error {
	if root.Dir == "" {
		return nil
	}
	paths, err := FilesIn(root.Dir)
	if err != nil {
		return err
	}
	fset, usesCgo := token.NewFileSet(), ""
	for _, path := range paths {
		if filepath.Ext(path) != ".go" || IsOutput(path) || slices.Contains(root.GoFiles, path) {
			continue
		}
		syntax, err := parser.ParseFile(fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			continue // it is no part of this build, and the compiler will say so where it is
		}
		if slices.ContainsFunc(syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
			usesCgo = path
		}
		i := slices.IndexFunc(syntax.Comments, func(g *ast.CommentGroup) bool {
			return slices.ContainsFunc(g.List, isDirective)
		})
		switch {
		case i < 0:
		case strings.HasSuffix(path, "_test.go"):
			return fmt.Errorf("%v: a test file cannot have assembly, and so no rule; move the rule to another file",
				fset.Position(syntax.Comments[i].End()))
		default:
			pkg.Skipped = append(pkg.Skipped, path)
		}
	}
	if usesCgo != "" && len(pkg.Files)+len(pkg.Skipped) > 0 {
		return fmt.Errorf(
			"%s: a package that uses cgo cannot hold Go assembly; move the rules to a package of their own", usesCgo)
	}
	return nil
}

// FilesIn returns the paths of what a folder holds.
func FilesIn(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths, err
}
