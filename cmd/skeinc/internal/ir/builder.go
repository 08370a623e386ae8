package ir

import "math"

// Builder makes a [Func], a block at a time. Start each block after all that jump forward to it.
type Builder struct {
	Pos Pos // given to the values that are made

	f        *Func
	block    *Block // nil where no code can be reached
	known    map[expression][]*Value
	unfilled []unfilledPhi
}

// An expression is all that decides a value without effects.
type expression struct {
	op   Op
	typ  Type
	args [3]*Value
	aux  Aux
}

// NewBuilder returns a builder that is at the start of a function.
func NewBuilder() *Builder {
	entry := new(Block)
	return &Builder{f: &Func{Blocks: []*Block{entry}}, block: entry, known: map[expression][]*Value{}}
}

// Block returns the block being filled, or nil after a jump, a branch or a return.
func (b *Builder) Block() *Block { return b.block }

// Start begins to fill a new block, and reports whether anything leads to it. If not, skip its code.
func (b *Builder) Start(block *Block) bool {
	b.block = nil
	if len(block.Preds) == 0 {
		return false
	}
	block.Idom = block.Preds[0]
	for _, pred := range block.Preds[1:] {
		for !block.Idom.Dominates(pred) {
			block.Idom = block.Idom.Idom
		}
	}
	block.depth = block.Idom.depth + 1
	block.Index = len(b.f.Blocks)
	b.f.Blocks = append(b.f.Blocks, block)
	b.block = block
	return true
}

// Enter falls through into a new block, and returns it.
func (b *Builder) Enter() *Block {
	block := new(Block)
	b.Jump(block)
	b.Start(block)
	return block
}

// Jump ends the block at hand, if there is one, with a jump.
func (b *Builder) Jump(to *Block) { b.end(nil, to) }

// Return ends the block at hand, and the kernel.
func (b *Builder) Return() { b.end(nil) }

// Branch ends the block at hand with a branch to one of two different blocks.
func (b *Builder) Branch(cond *Value, yes, no *Block) {
	switch {
	case cond.IsOnes():
		b.Jump(yes)
	case cond.Is(0):
		b.Jump(no)
	default:
		b.end(cond, yes, no)
	}
}

func (b *Builder) end(cond *Value, succs ...*Block) {
	if b.block == nil {
		return
	}
	b.block.Cond = cond
	b.block.Succs = succs
	for _, next := range succs {
		next.Preds = append(next.Preds, b.block)
	}
	b.block = nil
}

// If makes code that runs only if cond holds.
func (b *Builder) If(cond *Value, then func()) {
	body, after := new(Block), new(Block)
	b.Branch(cond, body, after)
	if b.Start(body) {
		then()
	}
	b.Jump(after)
	b.Start(after)
}

// Finish returns the function.
func (b *Builder) Finish() *Func {
	b.fillPhis()
	removeTrivialPhis(b.f)
	removeDeadValues(b.f)
	findLoops(b.f)
	return b.f
}

// New returns the result of an operation, which may be a value that exists already.
func (b *Builder) New(op Op, t Type, aux Aux, args ...*Value) *Value {
	if op.Commutes() && args[0].Op == Const {
		args = []*Value{args[1], args[0]}
	}
	v := &Value{Op: op, Type: t, Args: args, Aux: aux, Pos: b.Pos, Block: b.block}
	if simpler := b.fold(v); simpler != nil {
		return simpler
	}
	if len(args) == 0 && !op.HasEffect() {
		v.Block = b.f.Blocks[0]
	}
	if !op.HasEffect() {
		key := expression{op: op, typ: t, aux: aux}
		copy(key.args[:], args)
		for _, same := range b.known[key] {
			if same.Block.Dominates(v.Block) {
				return same
			}
		}
		b.known[key] = append(b.known[key], v)
	}
	v.Block.Values = append(v.Block.Values, b.number(v))
	return v
}

func (b *Builder) number(v *Value) *Value {
	v.ID = b.f.Values
	b.f.Values++
	return v
}

// Op returns the result of an operation whose type follows from its arguments.
func (b *Builder) Op(op Op, args ...*Value) *Value {
	t := args[0].Type
	switch {
	case op.HasEffect():
		t = Void
	case op == Select:
		t = args[1].Type
	case op == Any, op.Compares() && t.IsScalar():
		t = Flag
	case op.Compares():
		t = Bool
	}
	return b.New(op, t, Aux{}, args...)
}

// To returns the result of an operation that changes the type.
func (b *Builder) To(t Type, op Op, args ...*Value) *Value { return b.New(op, t, Aux{}, args...) }

// Const returns the constant with the low bits of those given.
func (b *Builder) Const(t Type, bits uint64) *Value {
	return b.New(Const, t, Aux{Bits: bits & t.Ones()})
}

// Int returns an integer constant.
func (b *Builder) Int(t Type, n int) *Value { return b.Const(t, uint64(n)) }

// Float returns a floating-point constant.
func (b *Builder) Float(t Type, x float64) *Value {
	if t == F32 {
		return b.Const(t, uint64(math.Float32bits(float32(x))))
	}
	return b.Const(t, math.Float64bits(x))
}

// Bool returns true or false in every lane.
func (b *Builder) Bool(holds bool) *Value { return b.Const(Bool, bit(holds)) }

// Undef returns a value that does not matter.
func (b *Builder) Undef(t Type) *Value { return b.New(Undef, t, Aux{}) }

// Field loads one element of type t, at some bytes from an address.
func (b *Builder) Field(t Type, base *Value, offset int) *Value {
	return b.New(LoadOne, t, Aux{Offset: offset, Scale: 1, Size: int(t.Bits() / 8)}, base, b.Int(Word, 0))
}

func bit(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}
