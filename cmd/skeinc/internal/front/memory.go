package front

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

const nilPointer = "nil pointer dereference"

// addressAt returns the address that a Ptr holds, which is not nil.
func (t *translator) addressAt(base *ir.Value) address {
	return address{base: base, offset: t.Int(ir.I64, 0), valid: t.Bool(true), nonNil: t.Bool(true)}
}

// advance returns the address some bytes after another.
func (t *translator) advance(a address, bytes *ir.Value) address {
	t.check(a.nonNil, nilPointer)
	a.offset = t.Op(ir.Add, a.offset, bytes)
	a.nonNil = t.Bool(true)
	return a
}

func (t *translator) global(g *ssa.Global) value {
	if g.Pkg != t.rule.Func.Pkg && !g.Object().Exported() {
		t.fail("generated code cannot reach the unexported variable "+g.RelString(nil),
			"export it, make it a constant, or pass it in env")
	}
	variable := g.Object().(*types.Var)
	if !slices.Contains(t.kernel.Globals, variable) {
		t.kernel.Globals = append(t.kernel.Globals, variable)
	}
	return t.addressAt(t.Field(ir.Ptr, t.frameField("Globals"), 8*slices.Index(t.kernel.Globals, variable)))
}

// load returns what a pointer points to.
func (t *translator) load(pointer value, typ types.Type) (v value) {
	switch p := pointer.(type) {
	case local:
		v = t.get(p.targets[0])
		for i, target := range p.targets[1:] {
			v = t.choose(p.holds[i+1], t.get(target), v)
		}
	case address:
		t.check(p.nonNil, nilPointer)
		p.nonNil = t.Bool(true)
		v = build(typ, 0, func(typ types.Type, offset int) value {
			return t.readLeaf(t.advance(p, t.Int(ir.I64, offset)), typ)
		})
	default:
		t.refuse(pointer)
	}
	return v
}

func (t *translator) readLeaf(a address, typ types.Type) value {
	read := func(as ir.Type, size, skip int) *ir.Value {
		return t.New(ir.Read, as, ir.Aux{Size: size}, a.base, t.Op(ir.Add, a.offset, t.Int(ir.I64, skip)), a.valid)
	}
	if n, ok := numberOf(typ); ok {
		return number{t.fromMemory(n, read(n.inMemory(), n.size, 0))}
	}
	switch typ.Underlying().(type) {
	case *types.Array:
		return table{a}
	case *types.Pointer:
		target := t.addressAt(read(ir.Ptr, 8, 0))
		target.nonNil = t.Op(ir.NotEqual, read(ir.U64, 8, 0), t.Int(ir.U64, 0))
		target.valid = t.Op(ir.And, a.valid, target.nonNil)
		return target
	case *types.Slice:
		elements := t.addressAt(read(ir.Ptr, 8, 0))
		elements.valid = a.valid
		return slice{array: elements, length: read(ir.I64, 8, 8), capacity: read(ir.I64, 8, 16)}
	}
	return unusable{typ: typ}
}

// inMemory returns the type as which a number is loaded and stored.
func (n numberType) inMemory() ir.Type {
	if n.size < 4 {
		return ir.U32
	}
	return n.Type
}

func (t *translator) fromMemory(n numberType, loaded *ir.Value) *ir.Value {
	switch n.Type {
	case ir.Bool:
		return t.Op(ir.NotEqual, loaded, t.Int(ir.U32, 0))
	case ir.I32:
		return t.wrap(n, t.To(ir.I32, ir.Bitcast, loaded))
	}
	return loaded
}

func (t *translator) toMemory(n numberType, x *ir.Value) *ir.Value {
	switch {
	case n.Type == ir.Bool:
		return t.Op(ir.Select, x, t.Int(ir.U32, 1), t.Int(ir.U32, 0))
	case n.Type == ir.I32 && n.size < 4:
		return t.wrap(numberType{Type: ir.U32, size: n.size}, t.To(ir.U32, ir.Bitcast, x))
	}
	return x
}

func (t *translator) store(pointer, v value) {
	switch p := pointer.(type) {
	case local:
		for i, target := range p.targets {
			stored := v
			if len(p.targets) > 1 {
				stored = t.choose(p.holds[i], v, t.get(target))
			}
			t.set(target, stored)
			target.leaves(0, func(leaf *slot, _ int) { leaf.written = true })
		}
	case address:
		t.fail("a rule cannot write to env or to a package's variable, since all entities share them",
			"write to a component, or add to a total such as rule.Sum")
	default:
		t.refuse(pointer)
	}
}

// fieldAddress returns a pointer to a field of the struct that another points to.
func (t *translator) fieldAddress(pointer value, structType types.Type, field int) value {
	switch p := pointer.(type) {
	case local:
		result := local{holds: p.holds}
		for _, target := range p.targets {
			if !isRecord(target.typ) {
				t.refuse(unusable{typ: target.typ})
			}
			result.targets = append(result.targets, target.members[field])
		}
		return result
	case address:
		return t.advance(p, t.Int(ir.I64, membersOf(structType)[field].offset))
	}
	t.refuse(pointer)
	return nil
}
