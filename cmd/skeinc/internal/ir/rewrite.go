package ir

import "slices"

// Parts is what stands for a value in a rewritten function: usually one value, or two for a wide one.
type Parts []*Value

// A Rewriter says what becomes of each value of a function.
type Rewriter interface {
	// Types returns the types of the parts of a value of type t.
	Types(t Type) []Type

	// Value makes the parts of v, which is no phi. The function gives those of any earlier value.
	Value(b *Builder, v *Value, parts func(*Value) Parts) Parts
}

// Rewrite returns a function with the control flow of f, and the values that r makes. On the way it drops the blocks
// that cannot be reached, and joins those that only follow each other.
func Rewrite(f *Func, r Rewriter) *Func {
	w := rewrite{
		Builder: NewBuilder(), rewriter: r,
		blocks: make([]Block, len(f.Blocks)), parts: make([]Parts, f.Values), phis: map[*Value][]*Var{},
	}
	for _, block := range f.Blocks {
		for _, phi := range block.Phis {
			for _, t := range r.Types(phi.Type) {
				w.phis[phi] = append(w.phis[phi], &Var{Type: t})
			}
		}
	}
	for i, block := range f.Blocks {
		w.blocks[i].Cold = block.Cold
		continues := i > 0 && follows(f.Blocks[i-1], block)
		if i > 0 && !continues {
			w.Start(&w.blocks[i])
		}
		if w.Block() == nil {
			continue
		}
		w.copyValues(block)
		if i+1 == len(f.Blocks) || !follows(block, f.Blocks[i+1]) {
			w.copyEdges(block)
		}
	}
	return w.Finish()
}

func follows(block, next *Block) bool {
	return len(block.Succs) == 1 && block.Succs[0] == next && len(next.Preds) == 1
}

type rewrite struct {
	*Builder
	rewriter Rewriter
	blocks   []Block // by the index of the old
	parts    []Parts // by the ID of the old
	phis     map[*Value][]*Var
}

func (w *rewrite) partsOf(v *Value) Parts { return w.parts[v.ID] }

func (w *rewrite) copyValues(block *Block) {
	for _, phi := range block.Phis {
		w.Pos = phi.Pos
		for _, x := range w.phis[phi] {
			w.parts[phi.ID] = append(w.parts[phi.ID], w.Get(x))
		}
	}
	for _, v := range block.Values {
		w.Pos = v.Pos
		w.parts[v.ID] = w.rewriter.Value(w.Builder, v, w.partsOf)
	}
}

func (w *rewrite) copyEdges(block *Block) {
	for _, next := range block.Succs {
		edge := slices.Index(next.Preds, block)
		for _, phi := range next.Phis {
			for i, part := range w.partsOf(phi.Args[edge]) {
				w.Set(w.phis[phi][i], part)
			}
		}
	}
	switch len(block.Succs) {
	case 0:
		w.Return()
	case 1:
		w.Jump(&w.blocks[block.Succs[0].Index])
	default:
		w.Branch(w.partsOf(block.Cond)[0], &w.blocks[block.Succs[0].Index], &w.blocks[block.Succs[1].Index])
	}
}

// Map is a [Rewriter] that makes one value for each, from its new arguments.
type Map func(b *Builder, v *Value, args []*Value) *Value

// Types implements [Rewriter].
func (Map) Types(t Type) []Type { return []Type{t} }

// Value implements [Rewriter].
func (m Map) Value(b *Builder, v *Value, parts func(*Value) Parts) Parts {
	args := make([]*Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = parts(arg)[0]
	}
	return Parts{m(b, v, args)}
}

// Copy returns the operation of v, on other arguments.
func (b *Builder) Copy(v *Value, args []*Value) *Value { return b.New(v.Op, v.Type, v.Aux, args...) }
