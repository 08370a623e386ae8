package load

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
)

// A program is the loaded packages, and the part of them that the rules use.
type program struct {
	fset     *token.FileSet
	packages map[*types.Package]*packages.Package
	used     map[ast.Decl]*packages.Package
	rules    map[*Rule]*types.Func
}

func newProgram(fset *token.FileSet, roots []*packages.Package) *program {
	p := &program{
		fset: fset, packages: map[*types.Package]*packages.Package{},
		used: map[ast.Decl]*packages.Package{}, rules: map[*Rule]*types.Func{},
	}
	for pkg := range packages.Postorder(roots) {
		p.packages[pkg.Types] = pkg
	}
	return p
}

// addRule notes what a rule uses.
func (p *program) addRule(rule *Rule, pkg *packages.Package, decl *ast.FuncDecl) error {
	p.rules[rule] = pkg.TypesInfo.Defs[decl.Name].(*types.Func)
	used := map[ast.Decl]*packages.Package{}
	p.walk(used, pkg, decl)
	maps.Copy(p.used, used)
	for _, source := range p.inOrder(used) {
		if used[source] != pkg {
			continue
		}
		declaration, err := p.textOf(source)
		if err != nil {
			return err
		}
		rule.Sources = append(rule.Sources, declaration)
	}
	return nil
}

// inOrder sorts by file and offset. Positions alone would not do, as files are parsed in any order.
func (p *program) inOrder(decls map[ast.Decl]*packages.Package) []ast.Decl {
	return slices.SortedFunc(maps.Keys(decls), func(a, b ast.Decl) int {
		return cmp.Or(cmp.Compare(p.fset.File(a.Pos()).Name(), p.fset.File(b.Pos()).Name()),
			cmp.Compare(a.Pos(), b.Pos()))
	})
}

func (p *program) textOf(decl ast.Decl) (Declaration, error) {
	file := p.fset.File(decl.Pos())
	text, err := os.ReadFile(file.Name())
	if err != nil {
		return Declaration{}, err
	}
	start := strings.LastIndexByte(string(text[:file.Offset(decl.Pos())]), '\n') + 1
	rest, _, _ := strings.Cut(string(text[file.Offset(decl.End()):]), "\n")
	lines := string(text[start:file.Offset(decl.End())]) + rest
	return Declaration{File: filepath.Base(file.Name()), Text: strings.ReplaceAll(lines, "\r", "")}, nil
}

// walk adds a declaration, and all those that it names.
func (p *program) walk(used map[ast.Decl]*packages.Package, pkg *packages.Package, decl ast.Decl) {
	if decl == nil || used[decl] != nil {
		return
	}
	used[decl] = pkg
	ast.Inspect(decl, func(node ast.Node) bool {
		name, ok := node.(*ast.Ident)
		if !ok {
			return true
		}
		object := pkg.TypesInfo.Uses[name]
		if object == nil || p.packages[object.Pkg()] == nil {
			return true
		}
		owner := p.packages[object.Pkg()]
		p.walk(used, owner, declarationAt(owner, object.Pos()))
		for _, method := range methodsBehind(object, pkg.TypesInfo.Instances[name]) {
			p.walk(used, p.packages[method.Pkg()], declarationAt(p.packages[method.Pkg()], method.Pos()))
		}
		return true
	})
}

// methodsBehind returns the methods that generic code can call on its type arguments, which it never names.
func methodsBehind(generic types.Object, instance types.Instance) (methods []types.Object) {
	parameterised, ok := generic.Type().(interface{ TypeParams() *types.TypeParamList })
	if !ok {
		return nil
	}
	for i := range instance.TypeArgs.Len() {
		for wanted := range parameterised.TypeParams().At(i).Underlying().(*types.Interface).Methods() {
			method, _, _ := types.LookupFieldOrMethod(instance.TypeArgs.At(i), true, wanted.Pkg(), wanted.Name())
			if method != nil && method.Pkg() != nil {
				methods = append(methods, method)
			}
		}
	}
	return methods
}

// declarationAt returns the declaration that a position lies in, other than an import.
func declarationAt(pkg *packages.Package, pos token.Pos) ast.Decl {
	for _, file := range pkg.Syntax {
		if pos < file.FileStart || pos > file.FileEnd {
			continue
		}
		for _, decl := range file.Decls {
			if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.IMPORT {
				continue
			}
			if decl.Pos() <= pos && pos < decl.End() {
				return decl
			}
		}
	}
	return nil
}

// typeErrors returns the errors within the declarations that rules use.
func (p *program) typeErrors() error {
	var errs []error
	for _, decl := range p.inOrder(p.used) {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Body == nil {
			continue
		}
		for _, e := range p.used[decl].TypeErrors {
			if decl.Pos() <= e.Pos && e.Pos < decl.End() {
				errs = append(errs, e)
			}
		}
	}
	if len(errs) == 0 {
		return nil
	}
	for _, pkg := range p.packages { // a missing module is the likely cause
		for _, e := range pkg.Errors {
			if e.Kind == packages.ListError {
				errs = append(errs, e)
			}
		}
	}
	return errors.Join(errs...)
}

// build makes the SSA form of the declarations that rules use, and gives each rule its function.
func (p *program) build() {
	built := ssa.NewProgram(p.fset, ssa.InstantiateGenerics)
	for _, pkg := range p.packages {
		var files []*ast.File
		for _, file := range pkg.Syntax {
			pruned := *file
			pruned.Decls = slices.DeleteFunc(slices.Clone(file.Decls), func(decl ast.Decl) bool {
				return p.used[decl] == nil
			})
			pkg.TypesInfo.FileVersions[&pruned] = pkg.TypesInfo.FileVersions[file]
			files = append(files, &pruned)
		}
		if pkg.TypesInfo != nil {
			pkg.TypesInfo.InitOrder = nil
		}
		built.CreatePackage(pkg.Types, files, pkg.TypesInfo, true)
	}
	built.Build()
	for rule, function := range p.rules {
		rule.Func = built.FuncValue(function)
	}
}
