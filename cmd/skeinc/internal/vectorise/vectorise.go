// Package vectorise turns a function that is right for one lane into one that is right for any number.
//
// Lanes may disagree at a branch, so both sides run, one after the other. This is if-conversion. Each block has a
// mask, of the lanes that would have reached it, and a phi becomes a selection by the masks of its edges:
//
//	      c?                    m1 = m & c
//	    /    \                  a  = …
//	a = …    b = …      =>      m2 = m &^ c
//	    \    /                  b  = …
//	x = phi(a, b)               x  = select(m2, b, a)
//
// Real branches remain in three places. A loop repeats while any lane is still in it, and a lane that leaves early
// keeps the values that it had then. A loop ends at once where all its lanes must agree. And costly code is skipped
// if no lane wants it.
//
// A lane that fails a check does not stop here. The whole kernel returns, before it has stored anything for those
// lanes, and their twin takes over. So does a kernel that has looped for too long.
package vectorise

import (
	"slices"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

const (
	// skipCost is the least cost that is worth a branch, which may well be mispredicted.
	skipCost = 48

	// uniformSkipCost is the same for a branch on a setting, which goes the same way every time.
	uniformSkipCost = 12

	// budget is the cost that a call may spend in loops: under a millisecond, as assembly cannot be preempted.
	budget = 1 << 21
)

// InUse is the Text of the [ir.Check] that says which lanes hold an entity, where not all do. It checks nothing.
// The other lanes compute like any, but neither fail nor keep a loop going.
const InUse = "lanes in use"

type vectoriser struct {
	*ir.Builder
	*shape

	values   []*ir.Value             // by the ID of the old
	masks    map[*ir.Block]*ir.Value // of the blocks that are done
	arrivals map[arrival]*ir.Var     // the lanes that have come to a block so far
	merged   map[merge]*ir.Var       // what those lanes have brought for a phi
	kept     map[*ir.Value]*ir.Var   // what lanes had when they left the value's loop
	loops    map[*ir.Loop]*openLoop
	inUse    *ir.Value
	budget   *ir.Var
}

// An arrival is a way into a block. A loop's header has two: from outside, and by a back edge.
type arrival struct {
	block *ir.Block
	back  bool
}

type merge struct {
	phi  *ir.Value
	back bool
}

type openLoop struct {
	live      *ir.Value // the lanes that have begun this iteration
	after     *ir.Block
	divergent bool // some lanes can leave before others
}

// Func returns the vector form of f. Its stores must be where all lanes come. A branch on a flag must be the exit
// of a loop, in its header.
func Func(f *ir.Func) *ir.Func {
	z := &vectoriser{
		Builder: ir.NewBuilder(), shape: analyse(f), values: make([]*ir.Value, f.Values),
		masks: map[*ir.Block]*ir.Value{}, arrivals: map[arrival]*ir.Var{}, merged: map[merge]*ir.Var{},
		kept: map[*ir.Value]*ir.Var{}, loops: map[*ir.Loop]*openLoop{},
	}
	z.inUse = z.Bool(true)
	z.budget = z.Var(z.Int(ir.Word, budget))
	z.openRegion(nil)
	z.subtree(f.Blocks[0], z.Bool(true))
	z.Return()
	return z.Finish()
}

// openRegion begins an iteration of a loop, or the function: no lane has come to any of its blocks yet.
func (z *vectoriser) openRegion(loop *ir.Loop) {
	for _, block := range z.blocks {
		if region(block) == loop {
			z.await(arrival{block: block})
		}
	}
	if loop != nil {
		z.await(arrival{block: loop.Header, back: true})
	}
}

func (z *vectoriser) await(a arrival) {
	z.arrivals[a] = z.Var(z.Bool(false))
	for _, phi := range a.block.Phis {
		z.merged[merge{phi, a.back}] = z.Var(z.Undef(phi.Type))
	}
}

// subtree makes a block and all that it dominates in its region.
func (z *vectoriser) subtree(block *ir.Block, mask *ir.Value) {
	if block.IsHeader() {
		z.loop(block.Loop, mask)
		z.children(z.afterLoop[block])
		return
	}
	for _, phi := range block.Phis {
		z.values[phi.ID] = z.Get(z.merged[merge{phi: phi}])
	}
	z.block(block, mask)
}

func (z *vectoriser) children(blocks []*ir.Block) {
	for _, child := range blocks {
		if z.Block() == nil {
			return
		}
		if twin := z.equivalent(child); twin != nil {
			z.subtree(child, z.masks[twin])
			continue
		}
		mask := z.Get(z.arrivals[arrival{block: child}])
		if !z.worthSkipping(child) {
			z.subtree(child, mask)
			continue
		}
		z.If(z.Op(ir.Any, mask), func() { z.subtree(child, mask) })
	}
}

func (z *vectoriser) loop(loop *ir.Loop, entering *ir.Value) {
	for _, v := range z.forgotten[loop] {
		z.kept[v] = z.Var(z.Undef(v.Type))
	}
	header, live := loop.Header, z.Var(entering)
	carried := make([]*ir.Var, len(header.Phis))
	for i, phi := range header.Phis {
		carried[i] = z.Var(z.Get(z.merged[merge{phi: phi}]))
	}
	top := z.Enter()
	top.Cold = header.Cold
	open := &openLoop{live: z.Get(live), after: new(ir.Block)}
	z.loops[loop] = open
	for i, phi := range header.Phis {
		z.values[phi.ID] = z.Get(carried[i])
	}
	z.openRegion(loop)
	z.block(header, open.live)
	if z.Block() == nil {
		z.Start(open.after)
		return
	}

	for i, phi := range header.Phis {
		z.Set(carried[i], z.Get(z.merged[merge{phi, true}]))
	}
	if counted := header.Cond != nil && header.Cond.Type == ir.Flag; !counted {
		z.Set(z.budget, z.Op(ir.Sub, z.Get(z.budget), z.Int(ir.Word, z.iterationCost(loop))))
		z.Op(ir.Leave, z.Op(ir.Less, z.Get(z.budget), z.Int(ir.Word, 0)))
	}
	if open.divergent || len(open.after.Preds) == 0 {
		z.Set(live, z.Get(z.arrivals[arrival{header, true}]))
		z.Branch(z.Op(ir.Any, z.Op(ir.And, z.Get(live), z.inUse)), top, open.after)
	} else {
		z.Jump(top)
	}
	z.Start(open.after)
}

// block makes a block's values and edges, and then what it dominates.
func (z *vectoriser) block(block *ir.Block, mask *ir.Value) {
	z.masks[block] = mask
	for _, v := range block.Values {
		z.Pos = v.Pos
		args := make([]*ir.Value, len(v.Args))
		for i, arg := range v.Args {
			args[i] = z.use(arg, block)
		}
		switch {
		case v.Op == ir.Check && v.Text == InUse:
			z.inUse = args[0]
		case v.Op == ir.Check:
			z.leaveIfAny(z.Op(ir.AndNot, mask, args[0]))
		default:
			z.values[v.ID] = z.Copy(v, args)
		}
	}
	z.edges(block, mask)
	z.children(z.dominated[block])
}

func (z *vectoriser) leaveIfAny(lanes *ir.Value) {
	z.Op(ir.Leave, z.Op(ir.Any, z.Op(ir.And, lanes, z.inUse)))
}

// use returns what an old value is, as seen from an old block.
func (z *vectoriser) use(v *ir.Value, from *ir.Block) *ir.Value {
	if v.Block.Loop.Holds(from) {
		return z.values[v.ID]
	}
	return z.Get(z.kept[v])
}

func (z *vectoriser) edges(block *ir.Block, mask *ir.Value) {
	if block.Cond == nil {
		for _, next := range block.Succs {
			z.follow(block, next, mask, false)
		}
		return
	}
	cond := z.use(block.Cond, block)
	taking := func(i int) *ir.Value {
		if i == 0 {
			return z.Op(ir.And, mask, cond)
		}
		return z.Op(ir.AndNot, mask, cond)
	}
	for i, next := range block.Succs {
		switch {
		case z.doomed[next] && cond.Type == ir.Bool:
			z.leaveIfAny(taking(i))
		case z.doomed[next] && i == 0: // a counted loop whose body always fails
			z.Op(ir.Leave, cond)
		case z.exitsTogether(block, next, mask):
			z.exit(block, i, cond, mask)
		default:
			continue
		}
		z.follow(block, block.Succs[1-i], mask, false)
		return
	}
	for i, next := range block.Succs {
		z.follow(block, next, taking(i), false)
	}
}

// exitsTogether reports whether an edge ends the block's loop for all its lanes or for none.
func (z *vectoriser) exitsTogether(block, next *ir.Block, mask *ir.Value) bool {
	return block.Loop != nil && !block.Loop.Holds(next) && z.isUniform(block.Cond, block) &&
		mask == z.loops[block.Loop].live
}

// exit makes a real branch for the block's edge number i.
func (z *vectoriser) exit(block *ir.Block, i int, cond, mask *ir.Value) {
	if cond.Type == ir.Bool {
		cond = z.Op(ir.Any, cond)
	}
	sides := [2]*ir.Block{new(ir.Block), new(ir.Block)}
	z.Branch(cond, sides[0], sides[1])
	if z.Start(sides[i]) {
		z.follow(block, block.Succs[i], mask, true)
		z.Jump(z.loops[block.Loop].after)
	}
	z.Start(sides[1-i])
}

// follow sends some lanes along an edge. Together says that no lane stays behind in the innermost loop.
func (z *vectoriser) follow(from, to *ir.Block, lanes *ir.Value, together bool) {
	switch {
	case z.Block() == nil:
		return
	case z.doomed[to]:
		z.leaveIfAny(lanes)
		return
	}
	for left := from.Loop; !left.Holds(to); left = left.Parent {
		if left != from.Loop || !together {
			z.loops[left].divergent = true
		}
		for _, v := range z.escaping[left] {
			if v.Block.Dominates(from) {
				z.bring(z.kept[v], lanes, z.values[v.ID])
			}
		}
	}
	back, edge := to.Index <= from.Index, slices.Index(to.Preds, from)
	chosen := lanes
	if !back && to.Idom.Loop == from.Loop && region(to) == from.Loop {
		chosen = z.assuming(z.masks[to.Idom], lanes) // no other lane comes there, so it may get any value
	}
	for _, phi := range to.Phis {
		z.bring(z.merged[merge{phi, back}], chosen, z.use(phi.Args[edge], from))
	}
	arrived := z.arrivals[arrival{to, back}]
	if len(to.Preds) > 1 || to.Loop != from.Loop {
		lanes = z.Op(ir.Or, z.Get(arrived), lanes)
	}
	z.Set(arrived, lanes)
}

// assuming returns a simpler mask that agrees with one in the lanes that are known.
func (z *vectoriser) assuming(known, mask *ir.Value) *ir.Value {
	switch {
	case mask == known:
		return z.Bool(true)
	case mask.ID > known.ID && (mask.Op == ir.And || mask.Op == ir.AndNot):
		return z.Op(mask.Op, z.assuming(known, mask.Args[0]), mask.Args[1])
	}
	return mask
}

// bring sets some lanes of a variable. A scalar is the same on all edges, as only loop counters are merged.
func (z *vectoriser) bring(x *ir.Var, lanes, v *ir.Value) {
	if !v.Type.IsScalar() {
		v = z.Op(ir.Select, lanes, v, z.Get(x))
	}
	z.Set(x, v)
}
