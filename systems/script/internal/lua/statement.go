package lua

import "github.com/yuin/gopher-lua/ast"

func (c *compiler) statement(node ast.Stmt) action {
	switch node := node.(type) {
	case *ast.LocalAssignStmt:
		return c.declaration(node)
	case *ast.AssignStmt:
		if len(node.Lhs) == 1 && len(node.Rhs) == 1 {
			return c.assignment(node.Lhs[0], c.expression(node.Rhs[0]))
		}
		return c.multipleAssignment(node)
	case *ast.FuncDefStmt:
		return c.definition(node)
	case *ast.FuncCallStmt:
		return c.callStatement(node.Expr.(*ast.FuncCallExpr))
	case *ast.DoBlockStmt:
		return c.block(len(c.locals), node.Stmts).run
	case *ast.IfStmt:
		return c.ifStatement(node)
	case *ast.WhileStmt:
		return c.whileLoop(node)
	case *ast.RepeatStmt:
		return c.repeatLoop(node)
	case *untilStmt:
		return c.until(node)
	case *ast.NumberForStmt:
		return c.numericLoop(node)
	case *ast.GenericForStmt:
		return c.genericLoop(node)
	case *ast.ReturnStmt:
		return c.returnStatement(node)
	case *ast.BreakStmt:
		if c.loops == 0 {
			c.fail(node.Line(), "no loop to break")
		}
		return always(breakLoop)
	case *ast.LabelStmt:
		return c.label(node)
	default:
		return c.jump(node.(*ast.GotoStmt))
	}
}

func (c *compiler) declaration(node *ast.LocalAssignStmt) action {
	// Only "local function f" can see itself. The parser gives it the node of "local f = function", but a last line.
	if node.LastLine() > 0 {
		slot := c.declare(node.Line(), node.Names...)
		return setLocal(slot, c.expression(node.Exprs[0]))
	}
	if len(node.Names) == 1 && len(node.Exprs) == 1 {
		if function, ok := node.Exprs[0].(*ast.FunctionExpr); ok {
			return c.functionValue(node.Names[0], function)
		}
		value := c.expression(node.Exprs[0])
		return setLocal(c.declare(node.Line(), node.Names...), value)
	}
	values, count := c.list(node.Exprs), len(node.Names)
	first := c.declare(node.Line(), node.Names...)
	return func(s *State) outcome {
		at := len(s.stack)
		values.push(s)
		s.resize(at + count)
		copy(s.stack[s.base+first:], s.stack[at:])
		s.stack = s.stack[:at]
		return proceed
	}
}

// unborn prefixes the name of a local while its own function is compiled. No program can spell such a name.
const unborn = "unborn "

// functionValue compiles "local f = function". Within it f is not yet in sight, except to [compiler.callee].
func (c *compiler) functionValue(name string, function *ast.FunctionExpr) action {
	slot := c.declare(function.Line(), unborn+name)
	value := c.expression(function)
	if c.err == nil {
		c.locals[slot].name = name
	}
	return setLocal(slot, value)
}

func setLocal(slot int, value expression) action {
	return func(s *State) outcome {
		v := value(s) // first, as it may move the stack
		s.stack[s.base+slot] = v
		return proceed
	}
}

// setter compiles the storing of a value in a variable.
func (c *compiler) setter(name string) func(s *State, v Value) {
	if slot := c.findLocal(name); slot >= 0 {
		return func(s *State, v Value) { s.stack[s.base+slot] = v }
	}
	if i := c.findUpvalue(name); i >= 0 {
		return func(s *State, v Value) { *s.variable(s.function.upvalues[i]) = v }
	}
	key := Constant(name)
	return func(s *State, v Value) { s.setGlobal(key, v) }
}

func (c *compiler) assignment(target ast.Expr, value expression) action {
	if slot := c.slotOf(target); slot >= 0 {
		return setLocal(slot, value)
	}
	if variable, ok := target.(*ast.IdentExpr); ok {
		set := c.setter(variable.Value)
		return func(s *State) outcome {
			set(s, value(s))
			return proceed
		}
	}
	element := target.(*ast.AttrGetExpr)
	object, key, from := c.operand(element.Object), c.operand(element.Key), c.site(element.Object)
	return func(s *State) outcome {
		o := object.start(s)
		k := key.start(s)
		v := value(s)
		s.store(object.finish(s, o), key.finish(s, k), v, from)
		return proceed
	}
}

// multipleAssignment evaluates the tables and keys on the left, then all on the right, and only then assigns.
func (c *compiler) multipleAssignment(node *ast.AssignStmt) action {
	var places list // the table and the key of each target that has them
	setters := make([]func(s *State, at int, v Value), len(node.Lhs))
	for i, target := range node.Lhs {
		if variable, ok := target.(*ast.IdentExpr); ok {
			c.nodes++
			set := c.setter(variable.Value)
			setters[i] = func(s *State, _ int, v Value) { set(s, v) }
			continue
		}
		element := target.(*ast.AttrGetExpr)
		offset, from := len(places.single), c.site(element.Object)
		places.single = append(places.single, c.expression(element.Object), c.expression(element.Key))
		setters[i] = func(s *State, at int, v Value) { s.store(s.stack[at+offset], s.stack[at+offset+1], v, from) }
	}
	values := c.list(node.Rhs)
	return func(s *State) outcome {
		at := len(s.stack)
		places.push(s)
		first := len(s.stack)
		values.push(s)
		s.resize(first + len(setters))
		for i := len(setters) - 1; i >= 0; i-- { // from the right, as in Lua
			setters[i](s, at, s.stack[first+i])
		}
		s.stack = s.stack[:at]
		return proceed
	}
}

func (c *compiler) definition(node *ast.FuncDefStmt) action {
	target := node.Name.Func
	isMethod := target == nil
	if isMethod {
		target = &ast.AttrGetExpr{Object: node.Name.Receiver, Key: &ast.StringExpr{Value: node.Name.Method}}
	}
	if element, ok := target.(*ast.AttrGetExpr); ok {
		element.Object.SetLine(node.Line())
	}
	return c.assignment(target, c.function(node.Func, isMethod))
}

func (c *compiler) callStatement(e *ast.FuncCallExpr) action {
	prepare := c.prepareCall(e)
	return func(s *State) outcome {
		at := prepare(s)
		s.call(at)
		s.stack = s.stack[:at]
		return proceed
	}
}

func (c *compiler) ifStatement(node *ast.IfStmt) action {
	type branch struct {
		test condition
		body *block
		cost int // of its test, beyond the one instruction of the statement
	}
	var branches []branch
	// The parser nests each elseif in the else before it. A long chain must not count as deep.
	rest := []ast.Stmt{node}
	for len(rest) == 1 {
		next, ok := rest[0].(*ast.IfStmt)
		if !ok {
			break
		}
		test := c.condition(next.Condition)
		cost := c.cost() - 1 + min(len(branches), 1)
		c.nodes = 0
		branches = append(branches, branch{test: test, body: c.block(len(c.locals), next.Then), cost: cost})
		rest = next.Else
	}
	otherwise := c.block(len(c.locals), rest)
	return func(s *State) outcome {
		for _, b := range branches {
			s.budget -= b.cost
			if b.test(s) {
				return b.body.run(s)
			}
		}
		return otherwise.run(s)
	}
}

func (c *compiler) returnStatement(node *ast.ReturnStmt) action {
	if len(node.Exprs) == 1 {
		if call, ok := node.Exprs[0].(*ast.FuncCallExpr); ok && !call.AdjustRet {
			return c.returnCall(call)
		}
	}
	values := c.list(node.Exprs)
	return func(s *State) outcome {
		at := len(s.stack)
		values.push(s)
		s.returned = at
		return returning
	}
}

// returnCall compiles "return f()", which takes no room on the stack however long the chain of such calls.
func (c *compiler) returnCall(e *ast.FuncCallExpr) action {
	prepare := c.prepareCall(e)
	return func(s *State) outcome {
		at := prepare(s)
		how := tailCall
		if _, inLua := s.stack[at].ref.(*closure); !inLua {
			s.call(at)
			how = returning
		}
		s.returned = at
		return how
	}
}
