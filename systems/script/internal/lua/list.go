package lua

import "github.com/yuin/gopher-lua/ast"

// This file compiles what makes or takes several values: lists of expressions, calls, ... and table constructors.

// A list is expressions, of which the last may give any number of values.
type list struct {
	single []expression
	rest   func(s *State) // nil unless the last is a call or ...
}

func (l *list) push(s *State) {
	for _, e := range l.single {
		s.Push(e(s))
	}
	if l.rest != nil {
		l.rest(s)
	}
}

func (c *compiler) list(expressions []ast.Expr) *list {
	l := new(list)
	for i, e := range expressions {
		if i == len(expressions)-1 && isMultiple(e) {
			l.rest = c.multiple(e)
		} else {
			l.single = append(l.single, c.expression(e))
		}
	}
	return l
}

// isMultiple reports whether an expression is a call or ..., and not in parentheses.
func isMultiple(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

// multiple compiles a call or ..., to push all its values.
func (c *compiler) multiple(e ast.Expr) func(s *State) {
	if !c.descend(e.Line()) {
		return nil
	}
	defer c.ascend()
	if call, ok := e.(*ast.FuncCallExpr); ok {
		prepare := c.prepareCall(call)
		return func(s *State) { s.call(prepare(s)) }
	}
	if !c.variadic {
		c.fail(e.Line(), "cannot use '...' outside a vararg function")
	}
	c.usesDots = true
	return func(s *State) {
		s.reserveStack(s.varargs)
		s.stack = append(s.stack, s.extraArguments()...)
	}
}

// reserveStack comes before pushing a number of values that the program chooses.
func (s *State) reserveStack(count int) {
	if count > maxStack-len(s.stack) {
		s.Raise("stack overflow")
	}
	s.Charge(count / 64)
}

// prepareCall compiles the pushing of a function and its arguments. That returns the function's place on the stack.
func (c *compiler) prepareCall(e *ast.FuncCallExpr) func(s *State) int {
	var pushCallee func(s *State)
	var callee *site
	if e.Func != nil {
		function := c.callee(e.Func)
		callee = c.site(e.Func)
		pushCallee = func(s *State) { s.Push(function(s)) }
	} else {
		receiver, from, method := c.expression(e.Receiver), c.site(e.Receiver), Constant(e.Method)
		callee = &site{line: e.Line(), kind: "method", name: e.Method}
		pushCallee = func(s *State) {
			object := receiver(s)
			s.Push(s.index(object, method, from))
			s.Push(object)
		}
	}
	arguments := c.list(e.Args)
	return func(s *State) int {
		at := len(s.stack)
		pushCallee(s)
		arguments.push(s)
		s.line = callee.line
		s.callee = callee
		return at
	}
}

// callee compiles what is called. Released scripts could recurse through "local f = function", so that still works
// where Lua would fail by calling a global that is nil.
func (c *compiler) callee(e ast.Expr) expression {
	function, from := c.expression(e), c.site(e)
	if from.kind != "global" || c.findUpvalue(unborn+from.name) < 0 {
		return function
	}
	itself := c.variable(unborn + from.name)
	return func(s *State) Value {
		if global := function(s); !global.IsNil() {
			return global
		}
		return itself(s)
	}
}

// itemsPerBatch is how many items without a key a constructor stores at once. It is Lua's number, which shows when a
// constructor also gives the same index as a key.
const itemsPerBatch = 50

// An item is one entry of a table constructor.
type item struct {
	key   expression // nil if it takes the next index
	value expression
}

func (c *compiler) constructor(e *ast.TableExpr) expression {
	var items []item
	var rest list
	keys := 0
	for i, f := range e.Fields {
		switch {
		case f.Key != nil:
			items = append(items, item{key: c.expression(f.Key), value: c.expression(f.Value)})
			keys++
		case i == len(e.Fields)-1 && isMultiple(f.Value):
			rest.rest = c.multiple(f.Value)
		default:
			items = append(items, item{value: c.expression(f.Value)})
		}
	}
	return func(s *State) Value {
		t := s.NewTable()
		t.fields = make([]field, 0, min(keys, maxUnindexed))
		s.Push(t.Value()) // so that a census finds it
		batch, first := len(s.stack), 1
		for _, next := range items {
			if next.key != nil {
				at := len(s.stack)
				s.Push(next.key(s))
				value := next.value(s)
				s.Set(t, s.takeFirst(at), value)
				continue
			}
			s.Push(next.value(s))
			if len(s.stack)-batch == itemsPerBatch {
				s.setList(t, first, s.stack[batch:])
				s.stack = s.stack[:batch]
				first += itemsPerBatch
			}
		}
		rest.push(s)
		s.setList(t, first, s.stack[batch:])
		return s.takeFirst(batch - 1)
	}
}
