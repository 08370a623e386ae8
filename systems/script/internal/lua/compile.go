package lua

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

const (
	maxLocals  = 200  // at one time in one function, as in Lua
	maxNesting = 5000 // of the syntax tree, in which a + b + c is two levels

	nodesPerInstruction = 32 // how much of a long statement counts as one more instruction
	levelsPerCall       = 16 // how much of a function's nesting counts as one more call towards maxDepth
)

// A Program is a compiled file.
type Program struct {
	file string
	main *prototype
}

// Compile reads a file. An error starts with the file's name and the line.
func Compile(file string, source io.Reader) (*Program, error) {
	text, err := io.ReadAll(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	code := string(text)
	if strings.HasPrefix(code, "#") { // Lua skips a first line such as #!/usr/bin/lua
		code = "--" + code
	}
	statements, err := parse.Parse(strings.NewReader(code), file)
	if err != nil {
		return nil, explain(file, code, err)
	}
	c := &compiler{file: file, scope: &scope{prototype: &prototype{variadic: true}}}
	main := c.finish(statements)
	if c.err != nil {
		return nil, c.err
	}
	return &Program{file: file, main: main}, nil
}

// explain rewords an error of the parser.
func explain(file, text string, err error) error {
	syntax, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return fmt.Errorf("%s: %w", file, err)
	}
	line := syntax.Pos.Line
	near := fmt.Sprintf("near %.40q", syntax.Token)
	if line < 1 {
		line = 1 + strings.Count(strings.TrimSpace(text), "\n")
		near = "at the end of the file"
	}
	return fmt.Errorf("%s:%d: %s %s", file, line, strings.TrimSpace(syntax.Message), near)
}

type compiler struct {
	file    string
	err     error // the first; compiling goes on, but its result is not used
	*scope        // of the innermost function
	nesting int   // of the node in hand
	nodes   int   // how many expressions the statement in hand has so far
	labels  int   // how many the file has so far
}

// A scope is a function that is being compiled.
type scope struct {
	*prototype
	outer        *scope
	locals       []*local // those in sight, by slot
	upvalueNames []string // in the order of captures
	blocks       []*openBlock
	loops        int  // how many enclose the statement in hand
	outerNesting int  // compiler.nesting where the function starts
	usesDots     bool // it has the expression ...
}

type local struct {
	name     string
	used     bool
	captured bool
}

func (c *compiler) fail(line int, format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%s:%d: %s", c.file, line, fmt.Sprintf(format, args...))
	}
}

// descend enters a node, and reports false if it lies too deep. Otherwise ascend must follow.
func (c *compiler) descend(line int) bool {
	if c.nesting >= maxNesting {
		c.fail(line, "this nests more than %d levels deep", maxNesting)
		return false
	}
	c.nesting++
	c.weight = max(c.weight, (c.nesting-c.outerNesting)/levelsPerCall)
	return true
}

func (c *compiler) ascend() { c.nesting-- }

// declare brings locals into sight, and returns the slot of the first.
func (c *compiler) declare(line int, names ...string) int {
	first := len(c.locals)
	if first+len(names) > maxLocals {
		c.fail(line, "a function has more than %d local variables", maxLocals)
		return first
	}
	for _, name := range names {
		c.locals = append(c.locals, &local{name: name})
	}
	c.slots = max(c.slots, len(c.locals))
	return first
}

// findLocal returns the slot of a name, or -1.
func (f *scope) findLocal(name string) int {
	for slot, l := range slices.Backward(f.locals) {
		if l.name == name {
			l.used = true
			return slot
		}
	}
	return -1
}

// findUpvalue returns the index of a name among the function's upvalues, adding it if need be. It is -1 for a global.
func (f *scope) findUpvalue(name string) int {
	if i := slices.Index(f.upvalueNames, name); i >= 0 || f.outer == nil {
		return i
	}
	from := capture{isLocal: true, index: f.outer.findLocal(name)}
	if from.index >= 0 {
		f.outer.locals[from.index].captured = true
	} else {
		from = capture{index: f.outer.findUpvalue(name)}
	}
	if from.index < 0 {
		return -1
	}
	f.captures = append(f.captures, from)
	f.upvalueNames = append(f.upvalueNames, name)
	return len(f.captures) - 1
}

// function compiles a function's definition. A method has the hidden parameter self.
func (c *compiler) function(e *ast.FunctionExpr, isMethod bool) expression {
	parameters := e.ParList.Names
	if isMethod {
		parameters = slices.Concat([]string{"self"}, parameters)
	}
	p := &prototype{parameters: len(parameters), variadic: e.ParList.HasVargs}
	c.scope = &scope{prototype: p, outer: c.scope, outerNesting: c.nesting}
	c.declare(e.Line(), parameters...)
	arg := new(local)
	if p.variadic {
		c.declare(e.Line(), "arg")
		if c.err == nil {
			arg = c.locals[p.parameters]
		}
	}
	c.finish(e.Stmts)
	p.needsArg = arg.used && !c.usesDots
	c.scope = c.outer
	return func(s *State) Value { return s.newClosure(p) }
}

// finish compiles the body of the innermost function.
func (c *compiler) finish(statements []ast.Stmt) *prototype {
	c.weight = 1
	c.body = c.block(0, statements)
	return c.prototype
}

// site describes an expression for the errors that its value can cause.
func (c *compiler) site(e ast.Expr) *site {
	at := &site{line: e.Line()}
	switch e := e.(type) {
	case *ast.IdentExpr:
		at.name = e.Value
		switch {
		case c.findLocal(e.Value) >= 0:
			at.kind = "local"
		case c.findUpvalue(e.Value) >= 0:
			at.kind = "upvalue"
		default:
			at.kind = "global"
		}
	case *ast.AttrGetExpr:
		at.kind = "field"
		at.name = "?"
		if key, ok := e.Key.(*ast.StringExpr); ok {
			at.name = key.Value
		}
	}
	return at
}
