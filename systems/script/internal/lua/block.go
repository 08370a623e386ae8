package lua

import "github.com/yuin/gopher-lua/ast"

// An outcome says where control goes after a statement.
type outcome int

const (
	proceed    outcome = iota
	breakLoop          // out of the innermost loop
	returning          // the results are on the stack, from State.returned upwards
	tailCall           // a Lua function and its arguments are there instead
	firstLabel         // this and each greater outcome is a goto to one label
)

type action func(s *State) outcome

type statement struct {
	run  action
	line int
	cost int // in instructions
}

// A block is statements with a scope of their own.
type block struct {
	statements []statement
	labels     map[outcome]*label
	firstSlot  int
	captured   bool // a closure uses one of its locals
}

// A label is a target of goto, which Lua 5.1 lacks but scripts have always had.
type label struct {
	id        outcome
	at        int // its index in the block
	slots     int // how many locals are in sight there
	lastLocal int // the index of the last declaration whose scope it is in, or -1
}

func (b *block) run(s *State) outcome {
	how := proceed
	for i := 0; i < len(b.statements); i++ {
		next := &b.statements[i]
		s.line = next.line
		s.Charge(next.cost)
		how = next.run(s)
		if how == proceed {
			continue
		}
		if how < firstLabel || b.labels[how] == nil {
			break
		}
		i = b.labels[how].at
		s.closeUpvalues(s.base + b.labels[how].slots)
		how = proceed
	}
	if b.captured {
		s.closeUpvalues(s.base + b.firstSlot)
	}
	return how
}

// An openBlock is a block that is being compiled.
type openBlock struct {
	*block
	byName map[string]*label
}

// block compiles statements. Its scope starts at a slot, which may take in locals that are declared already.
func (c *compiler) block(firstSlot int, statements []ast.Stmt) *block {
	b := &openBlock{block: &block{firstSlot: firstSlot}}
	c.findLabels(b, statements)
	c.blocks = append(c.blocks, b)
	outerNodes := c.nodes
	for _, node := range statements {
		if c.err != nil || !c.descend(node.Line()) {
			break
		}
		c.nodes = 0
		run := c.statement(node)
		b.statements = append(b.statements, statement{run: run, line: node.Line(), cost: c.cost()})
		c.ascend()
	}
	c.nodes = outerNodes
	c.blocks = c.blocks[:len(c.blocks)-1]
	for _, l := range c.locals[firstSlot:] {
		b.captured = b.captured || l.captured
	}
	c.locals = c.locals[:firstSlot]
	return b.block
}

// cost returns the instructions that the statement in hand counts as.
func (c *compiler) cost() int { return 1 + c.nodes/nodesPerInstruction }

// findLabels runs before the statements are compiled, since a goto may jump forwards.
func (c *compiler) findLabels(b *openBlock, statements []ast.Stmt) {
	lastLocal := -1
	var trailing []*label // those with only labels after them, where the scope of all locals has ended
	for i, node := range statements {
		named, isLabel := node.(*ast.LabelStmt)
		if _, isLocal := node.(*ast.LocalAssignStmt); isLocal {
			lastLocal = i
		}
		if !isLabel {
			trailing = nil
			continue
		}
		if b.byName == nil {
			b.byName = map[string]*label{}
			b.labels = map[outcome]*label{}
		}
		if b.byName[named.Name] != nil {
			c.fail(node.Line(), "the label %s is already defined", named.Name)
		}
		l := &label{id: firstLabel + outcome(c.labels), at: i, lastLocal: lastLocal}
		c.labels++
		b.byName[named.Name] = l
		b.labels[l.id] = l
		trailing = append(trailing, l)
	}
	for _, l := range trailing {
		l.lastLocal = -1
	}
}

func (c *compiler) label(node *ast.LabelStmt) action {
	c.blocks[len(c.blocks)-1].byName[node.Name].slots = len(c.locals)
	return always(proceed)
}

func (c *compiler) jump(node *ast.GotoStmt) action {
	for i := len(c.blocks) - 1; i >= 0; i-- {
		target := c.blocks[i].byName[node.Label]
		if target == nil {
			continue
		}
		if target.lastLocal > len(c.blocks[i].statements) {
			c.fail(node.Line(), "goto %s jumps into the scope of a local", node.Label)
		}
		return always(target.id)
	}
	c.fail(node.Line(), "there is no visible label %s for goto", node.Label)
	return nil
}

func always(how outcome) action { return func(*State) outcome { return how } }
