package ir

// Variables become SSA as in Braun and others, "Simple and Efficient Construction of Static Single Assignment Form"
// (2013). Reading one that the block has not set gives a phi. Its arguments are looked up once all edges are known,
// and those phis that turn out to merge nothing are removed.

import "slices"

// Var is a variable that can be set many times. Until then it is undefined.
type Var struct{ Type Type }

type unfilledPhi struct {
	phi      *Value
	variable *Var
}

// Var returns a new variable with a first value.
func (b *Builder) Var(initial *Value) *Var {
	x := &Var{Type: initial.Type}
	b.Set(x, initial)
	return x
}

// Set gives a variable a value.
func (b *Builder) Set(x *Var, v *Value) { b.block.set(x, v) }

// Get returns a variable's value.
func (b *Builder) Get(x *Var) *Value { return b.valueIn(b.block, x) }

func (block *Block) set(x *Var, v *Value) {
	if block.variables == nil {
		block.variables = map[*Var]*Value{}
	}
	block.variables[x] = v
}

func (b *Builder) valueIn(block *Block, x *Var) *Value {
	if v, ok := block.variables[x]; ok {
		return v
	}
	if len(block.Preds) == 0 {
		return b.Undef(x.Type)
	}
	phi := b.number(&Value{Op: Phi, Type: x.Type, Pos: b.Pos, Block: block})
	block.Phis = append(block.Phis, phi)
	block.set(x, phi)
	b.unfilled = append(b.unfilled, unfilledPhi{phi, x})
	return phi
}

func (b *Builder) fillPhis() {
	for i := 0; i < len(b.unfilled); i++ { //nolint:intrange // the list grows meanwhile
		u := b.unfilled[i]
		for _, pred := range u.phi.Block.Preds {
			for pred.variables[u.variable] == nil && len(pred.Preds) == 1 {
				pred = pred.Preds[0]
			}
			u.phi.Args = append(u.phi.Args, b.valueIn(pred, u.variable))
		}
	}
}

// removeTrivialPhis replaces each phi that can only ever be one other value. It assumes that no loop changes a
// variable until a back edge shows otherwise, so it also sees through phis that feed each other around nested loops.
func removeTrivialPhis(f *Func) {
	same := make([]*Value, f.Values) // by the ID of a phi: what it is taken to be, which may be itself
	resolve := func(v *Value) *Value {
		if v.Op == Phi {
			return same[v.ID]
		}
		return v
	}
	carried := map[*Value]bool{} // the phis that a loop does change
	for changed := true; changed; {
		for phi := range f.phis {
			same[phi.ID] = mergeForward(phi, resolve)
			if carried[phi] {
				same[phi.ID] = phi
			}
		}
		changed = false
		for phi := range f.phis {
			differs := func(arg *Value) bool { return resolve(arg) != same[phi.ID] }
			if same[phi.ID] != phi && slices.ContainsFunc(phi.Args, differs) {
				carried[phi] = true
				changed = true
			}
		}
	}
	for _, block := range f.Blocks {
		block.Phis = slices.DeleteFunc(block.Phis, func(phi *Value) bool { return same[phi.ID] != phi })
		if block.Cond != nil {
			block.Cond = resolve(block.Cond)
		}
	}
	for v := range f.All {
		for i, arg := range v.Args {
			v.Args[i] = resolve(arg)
		}
	}
}

func (f *Func) phis(yield func(*Value) bool) {
	for _, block := range f.Blocks {
		for _, phi := range block.Phis {
			if !yield(phi) {
				return
			}
		}
	}
}

// mergeForward returns the one value that a phi has on all but its back edges, or else the phi.
func mergeForward(phi *Value, resolve func(*Value) *Value) (only *Value) {
	for i, arg := range phi.Args {
		if phi.Block.Preds[i].Index >= phi.Block.Index {
			continue
		}
		if only != nil && only != resolve(arg) {
			return phi
		}
		only = resolve(arg)
	}
	return only
}

// removeDeadValues keeps only what an effect or a branch depends on.
func removeDeadValues(f *Func) {
	live := make([]bool, f.Values)
	var mark func(v *Value)
	mark = func(v *Value) {
		if live[v.ID] {
			return
		}
		live[v.ID] = true
		for _, arg := range v.Args {
			mark(arg)
		}
	}
	for _, block := range f.Blocks {
		for _, v := range block.Values {
			if v.Op.HasEffect() {
				mark(v)
			}
		}
		if block.Cond != nil {
			mark(block.Cond)
		}
	}
	dead := func(v *Value) bool { return !live[v.ID] }
	for _, block := range f.Blocks {
		block.Phis = slices.DeleteFunc(block.Phis, dead)
		block.Values = slices.DeleteFunc(block.Values, dead)
	}
}
