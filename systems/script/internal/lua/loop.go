package lua

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// loopBody compiles a block in which break is allowed. The loop's variables are new in each turn.
func (c *compiler) loopBody(line int, variables []string, statements []ast.Stmt) *block {
	c.loops++
	body := c.block(c.declare(line, variables...), statements)
	c.loops--
	return body
}

// afterLoop returns the outcome of a loop that its body has ended.
func afterLoop(how outcome) outcome {
	if how == breakLoop {
		return proceed
	}
	return how
}

func (c *compiler) whileLoop(node *ast.WhileStmt) action {
	test := c.condition(node.Condition)
	line, cost := node.Line(), c.cost()
	body := c.loopBody(line, nil, node.Stmts)
	return func(s *State) outcome {
		for test(s) {
			if how := body.run(s); how != proceed {
				return afterLoop(how)
			}
			s.line = line
			s.Charge(cost)
		}
		return proceed
	}
}

// An untilStmt is the test of a repeat loop. It becomes the body's last statement, as it sees the body's locals.
type untilStmt struct {
	ast.StmtBase
	condition ast.Expr
}

func (c *compiler) until(node *untilStmt) action {
	test := c.condition(node.condition)
	return func(s *State) outcome {
		if test(s) {
			return breakLoop
		}
		return proceed
	}
}

func (c *compiler) repeatLoop(node *ast.RepeatStmt) action {
	last := &untilStmt{condition: node.Condition}
	last.SetLine(node.Condition.Line())
	body := c.loopBody(node.Line(), nil, slices.Concat(node.Stmts, []ast.Stmt{last}))
	return func(s *State) outcome {
		for {
			if how := body.run(s); how != proceed {
				return afterLoop(how)
			}
		}
	}
}

func (s *State) loopNumber(v Value, role string) float64 {
	x, ok := v.toNumber()
	if !ok {
		s.Raise("'for' %s must be a number", role)
	}
	return x
}

func (c *compiler) numericLoop(node *ast.NumberForStmt) action {
	bounds := list{single: []expression{c.expression(node.Init), c.expression(node.Limit), constant(Int(1))}}
	if node.Step != nil {
		bounds.single[2] = c.expression(node.Step)
	}
	line := node.Line()
	body := c.loopBody(line, []string{node.Name}, node.Stmts)
	return func(s *State) outcome {
		at := len(s.stack)
		bounds.push(s)
		i := s.loopNumber(s.stack[at], "initial value")
		limit := s.loopNumber(s.stack[at+1], "limit")
		step := s.loopNumber(s.stack[at+2], "step")
		s.stack = s.stack[:at]
		i -= step // Lua steps back and then forth, which can round the first value
		for i += step; step > 0 && i <= limit || !(step > 0) && limit <= i; i += step {
			s.stack[s.base+body.firstSlot] = Number(i)
			if how := body.run(s); how != proceed {
				return afterLoop(how)
			}
			s.line = line
			s.Charge(1)
		}
		return proceed
	}
}

func (c *compiler) genericLoop(node *ast.GenericForStmt) action {
	values, count := c.list(node.Exprs), len(node.Names)
	from := &site{line: node.Line()}
	body := c.loopBody(from.line, node.Names, node.Stmts)
	return func(s *State) outcome {
		// The iterator, its state and the control value stay on the stack while the loop runs.
		at := len(s.stack)
		values.push(s)
		top := at + 3
		s.resize(top)
		how := proceed
		for how == proceed {
			s.line = from.line
			s.callee = from
			s.Charge(1)
			s.stack = append(s.stack, s.stack[at], s.stack[at+1], s.stack[at+2])
			s.call(top)
			s.resize(top + count)
			if s.stack[top].IsNil() {
				break
			}
			s.stack[at+2] = s.stack[top]
			copy(s.stack[s.base+body.firstSlot:], s.stack[top:])
			s.stack = s.stack[:top]
			how = body.run(s)
		}
		if how != returning && how != tailCall {
			s.stack = s.stack[:at]
		}
		return afterLoop(how)
	}
}
