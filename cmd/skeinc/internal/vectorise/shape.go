package vectorise

import (
	"slices"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// shape is what must be known of a function before it is vectorised.
type shape struct {
	blocks []*ir.Block
	doomed map[*ir.Block]bool // every path from it fails or never ends, so none of it is compiled

	// The dominator tree, in which the blocks that follow a loop hang from its header. Children are in the
	// function's order, so a walk comes to each block after all that lead to it.
	dominated, afterLoop map[*ir.Block][]*ir.Block

	escaping  map[*ir.Loop][]*ir.Value // its own values that are used outside it
	forgotten map[*ir.Loop][]*ir.Value // those for which it is the outermost loop that is left on the way to a use
	varying   []bool                   // by ID: lanes may differ in it
}

func analyse(f *ir.Func) *shape {
	s := &shape{
		doomed:    map[*ir.Block]bool{},
		dominated: map[*ir.Block][]*ir.Block{}, afterLoop: map[*ir.Block][]*ir.Block{},
		escaping: map[*ir.Loop][]*ir.Value{}, forgotten: map[*ir.Loop][]*ir.Value{},
		varying: make([]bool, f.Values),
	}
	s.findDoomed(f)
	s.blocks = slices.DeleteFunc(slices.Clone(f.Blocks), func(block *ir.Block) bool { return s.doomed[block] })
	for _, block := range s.blocks[1:] {
		if left := outermostLeft(block.Idom, block); left != nil {
			s.afterLoop[left.Header] = append(s.afterLoop[left.Header], block)
		} else {
			s.dominated[block.Idom] = append(s.dominated[block.Idom], block)
		}
	}
	s.findEscaping(f)
	s.findVarying(f)
	return s
}

// findDoomed spares only the blocks from which the function can end well. Any other would seem to leave the loop over
// rows, as if that were a loop of the rule's own.
func (s *shape) findDoomed(f *ir.Func) {
	for _, block := range f.Blocks {
		s.doomed[block] = true
	}
	var spare func(block *ir.Block)
	spare = func(block *ir.Block) {
		if !s.doomed[block] {
			return
		}
		s.doomed[block] = false
		for _, pred := range block.Preds {
			spare(pred)
		}
	}
	fails := func(v *ir.Value) bool { return v.Op == ir.Check && v.Args[0].Is(0) }
	for _, block := range f.Blocks {
		if len(block.Succs) == 0 && !slices.ContainsFunc(block.Values, fails) {
			spare(block)
		}
	}
}

// region returns the loop in whose iterations a block is entered once at most.
func region(block *ir.Block) *ir.Loop {
	if block.IsHeader() {
		return block.Loop.Parent
	}
	return block.Loop
}

// outermostLeft returns the outermost loop that holds one block and not another, if any does.
func outermostLeft(from, to *ir.Block) (left *ir.Loop) {
	for loop := from.Loop; !loop.Holds(to); loop = loop.Parent {
		left = loop
	}
	return left
}

func (s *shape) findEscaping(f *ir.Func) {
	outermost := map[*ir.Value]*ir.Loop{}
	use := func(v *ir.Value, in *ir.Block) {
		left := outermostLeft(v.Block, in)
		if left != nil && (outermost[v] == nil || left.Holds(outermost[v].Header)) {
			outermost[v] = left
		}
	}
	for v := range f.All {
		for i, arg := range v.Args {
			if v.Op == ir.Phi {
				use(arg, v.Block.Preds[i])
			} else {
				use(arg, v.Block)
			}
		}
	}
	for _, block := range f.Blocks {
		if block.Cond != nil {
			use(block.Cond, block)
		}
	}
	for v := range f.All {
		if loop := outermost[v]; loop != nil {
			s.escaping[v.Block.Loop] = append(s.escaping[v.Block.Loop], v)
			s.forgotten[loop] = append(s.forgotten[loop], v)
		}
	}
}

// findVarying assumes that all values are uniform, and then withdraws that until nothing changes.
func (s *shape) findVarying(f *ir.Func) {
	for changed := true; changed; {
		changed = false
		for v := range f.All {
			if !s.varying[v.ID] && s.varies(v) {
				s.varying[v.ID] = true
				changed = true
			}
		}
	}
}

func (s *shape) varies(v *ir.Value) bool {
	if v.Type.IsScalar() {
		return false
	}
	if v.Op == ir.Load || v.Op == ir.Iota || v.Op == ir.Except || v.Op == ir.Phi && !isInduction(v) {
		return true
	}
	return slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !s.isUniform(arg, v.Block) })
}

// isInduction reports whether a phi has one value on entry to a loop and one on its back edges. It needs no selection.
func isInduction(phi *ir.Value) bool {
	byDirection := map[bool]*ir.Value{}
	for i, pred := range phi.Block.Preds {
		back := pred.Index >= phi.Block.Index
		if seen := byDirection[back]; seen != nil && seen != phi.Args[i] || outermostLeft(pred, phi.Block) != nil {
			return false
		}
		byDirection[back] = phi.Args[i]
	}
	return len(byDirection) == 2
}

// isUniform reports whether all lanes, masked or not, see one value from a block.
func (s *shape) isUniform(v *ir.Value, from *ir.Block) bool {
	return v.Type.IsScalar() || !s.varying[v.ID] && v.Block.Loop.Holds(from)
}

// equivalent returns an earlier block that exactly the same lanes come to, if it finds one.
func (s *shape) equivalent(block *ir.Block) *ir.Block {
	start := block.Idom
	for start.Loop != region(block) {
		start = start.Idom
	}
	seen := map[*ir.Block]bool{block: true}
	var leadsThere func(from *ir.Block) bool
	leadsThere = func(from *ir.Block) bool {
		for _, next := range from.Succs {
			if seen[next] || s.doomed[next] {
				continue
			}
			seen[next] = true
			if next.Index <= start.Index || !start.Loop.Holds(next) || !leadsThere(next) {
				return false
			}
		}
		return len(from.Succs) > 0
	}
	if !leadsThere(start) && !s.followsUniformExit(block) {
		return nil
	}
	return start
}

// followsUniformExit reports whether a block is the body of a loop whose header may end it for all lanes.
func (s *shape) followsUniformExit(block *ir.Block) bool {
	header := block.Idom
	if !header.IsHeader() || header.Cond == nil || !s.isUniform(header.Cond, header) || region(block) != header.Loop {
		return false
	}
	return slices.ContainsFunc(header.Succs, func(next *ir.Block) bool { return !header.Loop.Holds(next) })
}

// worthSkipping reports whether a block, with all that it dominates, should get a branch round it.
func (s *shape) worthSkipping(block *ir.Block) bool {
	if from := block.Idom; len(block.Preds) == 1 && from.Cond != nil && s.isUniform(from.Cond, from) {
		return s.cost(block) >= uniformSkipCost
	}
	return s.cost(block) >= skipCost
}

// cost returns that of a block and all that it dominates in its region. A loop counts as too costly to run for nothing.
func (s *shape) cost(block *ir.Block) (cost int) {
	if block.IsHeader() {
		return skipCost
	}
	for _, v := range block.Values {
		cost += v.Cost()
	}
	for _, child := range s.dominated[block] {
		cost += s.cost(child)
	}
	return cost
}

func (s *shape) iterationCost(loop *ir.Loop) int {
	cost := 4 // for the loop itself
	for _, block := range s.blocks {
		if block.Loop == loop {
			for _, v := range block.Values {
				cost += v.Cost()
			}
		}
	}
	return cost
}
