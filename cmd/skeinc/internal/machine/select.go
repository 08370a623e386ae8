package machine

import (
	"slices"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// Selector collects the instructions for one value at a time.
//
// It goes through the function backwards, and skips each value whose register nothing has asked for. So a target
// folds an operand into an instruction simply by not asking.
type Selector struct {
	f       *function
	regs    []*Reg // by ID; nil until asked for
	uses    []int  // by ID
	current *ir.Value
	emitted []*Instr
}

// Reg returns the register that holds a value.
func (s *Selector) Reg(v *ir.Value) *Reg {
	if v.Op == ir.Bitcast {
		return s.Reg(v.Args[0])
	}
	if v.Op == ir.Select && v.Args[1].IsOnes() && v.Args[2].Is(0) && s.f.target.ClassOf(ir.Bool) == Vector {
		return s.Reg(v.Args[0]) // such a mask has those very bits
	}
	if s.regs[v.ID] == nil {
		s.regs[v.ID] = s.f.newReg(s.f.target.ClassOf(v.Type))
	}
	return s.regs[v.ID]
}

// Regs returns the registers of several values.
func (s *Selector) Regs(values ...*ir.Value) (regs []*Reg) {
	for _, v := range values {
		regs = append(regs, s.Reg(v))
	}
	return regs
}

// Temp returns a register that lives only within one instruction.
func (s *Selector) Temp(c Class) *Reg {
	r := s.f.newReg(c)
	r.brief = true
	return r
}

// CanFold reports whether an operand is there for the value at hand alone.
func (s *Selector) CanFold(operand *ir.Value) bool {
	return s.uses[operand.ID] == 1 && s.IsLocal(operand)
}

// IsLocal reports whether an operand is made in the block of the value at hand.
func (s *Selector) IsLocal(operand *ir.Value) bool { return operand.Block == s.current.Block }

// Emit adds an instruction. Its Out is the value at hand, unless that is an effect.
func (s *Selector) Emit(instr Instr) {
	if s.current.Type != ir.Void {
		instr.Out = s.Reg(s.current)
	}
	instr.pos = s.current.Pos
	s.emitted = append(s.emitted, &instr)
}

// Op emits an instruction on the registers of some values.
func (s *Selector) Op(text string, in ...*ir.Value) { s.Emit(Instr{Text: text, In: s.Regs(in...)}) }

// Copy makes the value at hand a copy of another, which usually costs nothing.
func (s *Selector) Copy(from *ir.Value) {
	s.emitted = append(s.emitted, s.f.newCopy(s.Reg(s.current), s.Reg(from), s.current.Pos))
}

// Update emits an instruction that changes {d} in place, which first holds initial.
func (s *Selector) Update(initial *ir.Value, instr Instr) {
	s.Copy(initial)
	for i, r := range instr.In {
		if r == s.Reg(initial) { // so that initial may die at the copy
			instr.In[i] = s.Reg(s.current)
		}
	}
	instr.In = append(instr.In, s.Reg(s.current))
	s.Emit(instr)
}

func (f *function) selectInstructions(source *ir.Func) {
	copyInitialConstants(source)
	s := &Selector{f: f, regs: make([]*Reg, source.Values), uses: source.Uses()}
	for _, b := range source.Blocks {
		f.blocks = append(f.blocks, &block{frequency: b.Frequency(), inner: b.IsHeader(), detour: b.IsDetour()})
	}
	for _, b := range source.Blocks {
		if b.IsHeader() && b.Loop.Parent != nil {
			f.blocks[b.Loop.Parent.Header.Index].inner = false
		}
		for _, next := range b.Succs {
			f.blocks[b.Index].succs = append(f.blocks[b.Index].succs, f.blocks[next.Index])
		}
	}
	entries := make([][]*Instr, len(source.Blocks))
	for _, b := range source.Blocks {
		entries[b.Index] = s.lowerPhis(b)
	}
	for _, b := range slices.Backward(source.Blocks) {
		to := f.blocks[b.Index]
		to.instrs = slices.Concat(entries[b.Index], s.selectBlock(b), to.instrs)
	}
	for i, b := range f.blocks {
		b.index = i
	}
}

// copyInitialConstants gives each phi its own copy of a constant, made just before it is needed. Coalescing the two
// would otherwise stretch the variable's life back to the entry.
func copyInitialConstants(source *ir.Func) {
	for _, b := range source.Blocks {
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				if arg.Op == ir.Const {
					phi.Args[i] = source.Rematerialise(arg, b.Preds[i])
				}
			}
		}
	}
}

// lowerPhis turns a block's phis into copies on its edges, and returns those at its start. Each goes through a
// register of its own, so that one phi may read another. Coalescing removes most of them.
func (s *Selector) lowerPhis(b *ir.Block) (entry []*Instr) {
	if len(b.Phis) == 0 {
		return nil
	}
	for _, phi := range b.Phis {
		entry = append(entry, s.f.newCopy(s.Reg(phi), s.f.newReg(s.Reg(phi).Class), phi.Pos))
	}
	for i, pred := range b.Preds {
		edge := s.f.splitEdge(s.f.blocks[pred.Index], s.f.blocks[b.Index])
		for j, phi := range b.Phis {
			carrier := entry[j].In[0]
			if arg := phi.Args[i]; arg.Op == ir.Undef {
				edge.instrs = append(edge.instrs, &Instr{Out: carrier})
			} else {
				edge.instrs = append(edge.instrs, s.f.newCopy(carrier, s.Reg(arg), phi.Pos))
			}
		}
	}
	return entry
}

// splitEdge returns a block whose end runs only on the way from one block to another.
func (f *function) splitEdge(from, to *block) *block {
	if len(from.succs) == 1 {
		return from
	}
	edge := &block{succs: []*block{to}, frequency: min(from.frequency, to.frequency)}
	from.succs[slices.Index(from.succs, to)] = edge
	f.blocks = append(f.blocks, edge)
	return edge
}

func (s *Selector) selectBlock(b *ir.Block) (instrs []*Instr) {
	if b.Cond != nil {
		s.current = b.Cond
		test := s.f.target.Test(s, b.Cond)
		test.pos = b.Cond.Pos
		s.f.blocks[b.Index].yes = test.Yes
		s.f.blocks[b.Index].no = test.No
		instrs = append(instrs, &test.Instr)
	}
	for _, v := range slices.Backward(b.Values) {
		s.current = v
		s.emitted = nil
		s.selectValue(v)
		slices.Reverse(s.emitted)
		instrs = append(instrs, s.emitted...)
	}
	slices.Reverse(instrs)
	return instrs
}

func (s *Selector) selectValue(v *ir.Value) {
	switch {
	case v.Op == ir.Leave && v.Args[0].IsOnes():
		s.Op("JMP " + s.f.endLabel())
	case v.Op == ir.Leave:
		test := s.f.target.Test(s, v.Args[0])
		test.Text += "\n" + test.Yes + " " + s.f.endLabel()
		s.Emit(test.Instr)
	case !v.Op.HasEffect() && s.regs[v.ID] == nil:
	case v.Op == ir.Undef:
		s.Op("")
	default:
		s.f.target.Select(s, v)
	}
}
