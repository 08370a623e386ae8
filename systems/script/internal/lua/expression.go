package lua

import "github.com/yuin/gopher-lua/ast"

// An expression gives one value, and leaves the stack as it found it.
type expression func(s *State) Value

func constant(v Value) expression { return func(*State) Value { return v } }

func (c *compiler) expression(e ast.Expr) expression {
	c.nodes++
	if !c.descend(e.Line()) {
		return nil
	}
	defer c.ascend()
	switch e := e.(type) {
	case *ast.NilExpr:
		return constant(Nil)
	case *ast.TrueExpr:
		return constant(Bool(true))
	case *ast.FalseExpr:
		return constant(Bool(false))
	case *ast.StringExpr:
		return constant(Constant(e.Value))
	case *ast.NumberExpr:
		x, ok := parseNumber(e.Value)
		if !ok {
			c.fail(e.Line(), "malformed number near %.40q", e.Value)
		}
		return constant(Number(x))
	case *ast.IdentExpr:
		return c.variable(e.Value)
	case *ast.AttrGetExpr:
		return c.element(e)
	case *ast.FunctionExpr:
		return c.function(e, false)
	case *ast.TableExpr:
		return c.constructor(e)
	case *ast.ArithmeticOpExpr:
		return c.arithmetic(e)
	case *ast.StringConcatOpExpr:
		return c.concatenation(e)
	case *ast.LogicalOpExpr:
		return c.logical(e)
	case *ast.RelationalOpExpr, *ast.UnaryNotOpExpr:
		test := c.condition(e)
		return func(s *State) Value { return Bool(test(s)) }
	case *ast.UnaryMinusOpExpr:
		value, from := c.expression(e.Expr), c.site(e.Expr)
		return func(s *State) Value { return s.negate(value(s), from) }
	case *ast.UnaryLenOpExpr:
		value, from := c.expression(e.Expr), c.site(e.Expr)
		return func(s *State) Value { return s.length(value(s), from) }
	default:
		push := c.multiple(e)
		return func(s *State) Value {
			at := len(s.stack)
			push(s)
			return s.takeFirst(at)
		}
	}
}

func (c *compiler) variable(name string) expression {
	if slot := c.findLocal(name); slot >= 0 {
		return func(s *State) Value { return s.stack[s.base+slot] }
	}
	if i := c.findUpvalue(name); i >= 0 {
		return func(s *State) Value { return *s.variable(s.function.upvalues[i]) }
	}
	return func(s *State) Value { return s.global(name) }
}

// slotOf returns the slot of an expression that is a local, or -1.
func (c *compiler) slotOf(e ast.Expr) int {
	if variable, ok := e.(*ast.IdentExpr); ok {
		return c.findLocal(variable.Value)
	}
	return -1
}

// An operand is an expression that an operator waits on. Lua reads a local only when the operator runs, so in
// x + f() it sees what f does to x. Hence start comes before the later operands are evaluated, and finish after.
type operand struct {
	value expression // nil for a local
	slot  int
}

func (c *compiler) operand(e ast.Expr) operand {
	if slot := c.slotOf(e); slot >= 0 {
		return operand{slot: slot}
	}
	return operand{value: c.expression(e)}
}

// start keeps the value on the stack until finish, so that a census finds it. A number holds no memory.
func (o operand) start(s *State) Value {
	if o.value == nil {
		return Nil
	}
	v := o.value(s)
	if !v.isNumber() {
		s.Push(v)
	}
	return v
}

func (o operand) finish(s *State, started Value) Value {
	if o.value == nil {
		return s.stack[s.base+o.slot]
	}
	if !started.isNumber() {
		s.stack = s.stack[:len(s.stack)-1]
	}
	return started
}

func (c *compiler) element(e *ast.AttrGetExpr) expression {
	object, key, from := c.operand(e.Object), c.expression(e.Key), c.site(e.Object)
	return func(s *State) Value {
		o := object.start(s)
		k := key(s)
		return s.index(object.finish(s, o), k, from)
	}
}

func (c *compiler) arithmetic(e *ast.ArithmeticOpExpr) expression {
	left, right := c.operand(e.Lhs), c.expression(e.Rhs)
	leftSite, rightSite := c.site(e.Lhs), c.site(e.Rhs)
	operator := e.Operator[0]
	return func(s *State) Value {
		a := left.start(s)
		b := right(s)
		a = left.finish(s, a)
		if a.isNumber() && b.isNumber() {
			return Number(calculate(operator, a.number, b.number))
		}
		return s.arithmetic(operator, a, b, leftSite, rightSite)
	}
}

// concatenation joins a whole chain a .. b .. c at once, with no strings in between.
func (c *compiler) concatenation(e *ast.StringConcatOpExpr) expression {
	var parts list
	var sites []*site
	add := func(part ast.Expr) {
		parts.single = append(parts.single, c.expression(part))
		sites = append(sites, c.site(part))
	}
	var last ast.Expr
	for more := true; more; e, more = last.(*ast.StringConcatOpExpr) {
		add(e.Lhs)
		last = e.Rhs
	}
	add(last)
	return func(s *State) Value {
		at := len(s.stack)
		parts.push(s)
		return s.concatenate(at, sites)
	}
}

func (c *compiler) logical(e *ast.LogicalOpExpr) expression {
	left, right := c.expression(e.Lhs), c.expression(e.Rhs)
	isOr := e.Operator == "or"
	return func(s *State) Value {
		if v := left(s); v.IsTrue() == isOr {
			return v
		}
		return right(s)
	}
}

// A condition is an expression of which only the truth is wanted.
type condition func(s *State) bool

func (c *compiler) condition(e ast.Expr) condition {
	switch e := e.(type) {
	case *ast.RelationalOpExpr:
		return c.comparison(e)
	case *ast.UnaryNotOpExpr:
		value := c.expression(e.Expr)
		return func(s *State) bool { return !value(s).IsTrue() }
	default:
		value := c.expression(e)
		return func(s *State) bool { return value(s).IsTrue() }
	}
}

func (c *compiler) comparison(e *ast.RelationalOpExpr) condition {
	left, right := c.operand(e.Lhs), c.expression(e.Rhs)
	if e.Operator == "==" || e.Operator == "~=" {
		want := e.Operator == "=="
		return func(s *State) bool {
			a := left.start(s)
			b := right(s)
			return s.equal(left.finish(s, a), b) == want
		}
	}
	line, reversed, orEqual := e.Rhs.Line(), e.Operator[0] == '>', len(e.Operator) == 2
	return func(s *State) bool {
		a := left.start(s)
		b := right(s)
		a = left.finish(s, a)
		s.line = line
		if reversed {
			return s.less(b, a, orEqual)
		}
		return s.less(a, b, orEqual)
	}
}
