package main

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

var sizes = types.SizesFor("gc", "amd64")

// A signature is where a function's arguments lie on the stack.
type signature struct {
	params map[string]place
	result ir.Aux
	bytes  int
}

func newSignature(function *types.Func) signature {
	s := signature{params: map[string]place{}}
	params := slices.Collect(function.Signature().Params().Variables())
	for i, offset := range sizes.Offsetsof(params) {
		s.params[params[i].Name()] = place{typ: params[i].Type(), name: params[i].Name(), offset: int(offset)}
		s.bytes = int(offset + sizes.Sizeof(params[i].Type()))
	}
	if function.Signature().Results().Len() > 0 {
		s.result = ir.Aux{Text: "ret", Offset: (s.bytes + 7) &^ 7}
		s.bytes = s.result.Offset + 8
	}
	return s
}

// A place is a variable in memory, with its type in Go. Nothing is hoisted here: each method that loads does so
// where it is called, so a kernel takes the first element of a slice before a loop if it has a register to spare.
type place struct {
	u      *unit
	typ    types.Type
	name   string // of an argument; then there is no base
	base   value
	index  value // or nil
	scale  int
	offset int
}

func (u *unit) param(name string) place {
	p, ok := u.params[name]
	if !ok {
		panic("there is no parameter " + name)
	}
	p.u = u
	if _, isPointer := p.typ.Underlying().(*types.Pointer); isPointer {
		return p.target()
	}
	return p
}

// target returns what a pointer points to, or the first element of a slice.
func (p place) target() place {
	var element types.Type = types.Typ[types.Byte] // for an unsafe.Pointer
	if typed, ok := p.typ.Underlying().(interface{ Elem() types.Type }); ok {
		element = typed.Elem()
	}
	return place{u: p.u, typ: element, base: p.scalar(ir.Ptr, "_base", 0, 8)}
}

// first returns the first element of a slice or an array.
func (p place) first() place {
	array, ok := p.typ.Underlying().(*types.Array)
	if !ok {
		return p.target()
	}
	p.typ = array.Elem()
	return p
}

// at returns an element of an array.
func (p place) at(n int) place { return p.first().plus(n) }

// plus returns the element that lies n after this one.
func (p place) plus(n int) place {
	p.offset += n * p.size()
	return p
}

// by is like plus, for a Word.
func (p place) by(n value) place {
	if p.index != nil {
		panic("an address has two indices")
	}
	if size := p.size(); size == 1 || size == 4 || size == 8 {
		p.index, p.scale = n, size
	} else {
		p.base = p.u.Op(ir.Add, p.base, p.u.Op(ir.Mul, n, p.u.word(size)))
	}
	return p
}

func (p place) field(name string) place {
	fields := slices.Collect(p.typ.Underlying().(*types.Struct).Fields())
	i := slices.IndexFunc(fields, func(field *types.Var) bool { return field.Name() == name })
	if i < 0 {
		panic(fmt.Sprintf("%v has no field %s", p.typ, name))
	}
	p.typ = fields[i].Type()
	p.offset += int(sizes.Offsetsof(fields)[i])
	return p
}

// columns returns the first elements of an array of three slices.
func (p place) columns() (columns [3]place) {
	for axis := range columns {
		columns[axis] = p.at(axis).first()
	}
	return columns
}

func (p place) size() int { return int(sizes.Sizeof(p.typ)) }

// laneType takes all integers as signed, and those of 64 bits as the floats that they order like.
func (p place) laneType() ir.Type {
	switch {
	case p.size() == 8:
		return ir.F64
	case p.typ.Underlying() == types.Typ[types.Float32]:
		return ir.F32
	}
	return ir.I32
}

// access makes a load, which is never merged with another, or an effect.
func (p place) access(op ir.Op, t ir.Type, aux ir.Aux, stored ...value) value {
	if !op.HasEffect() {
		p.u.loads++
		aux.Bits = p.u.loads
	}
	aux.Offset += p.offset
	aux.Scale = max(1, p.scale)
	index := p.index
	if index == nil {
		index = p.u.word(0)
	}
	return p.u.New(op, t, aux, append([]value{p.base, index}, stored...)...)
}

// scalar loads part of the variable. For an argument that is a slice, go vet wants that part's suffix.
func (p place) scalar(t ir.Type, suffix string, skip, size int) value {
	if p.name == "" {
		return p.access(ir.LoadOne, t, ir.Aux{Offset: skip, Size: size})
	}
	if _, isSlice := p.typ.Underlying().(*types.Slice); !isSlice {
		suffix = ""
	}
	return p.u.New(ir.Param, t, ir.Aux{Text: p.name + suffix, Offset: p.offset + skip, Size: size})
}

// word loads an integer, which must not be negative.
func (p place) word() value { return p.scalar(ir.Word, "", 0, p.size()) }

// length loads that of a slice.
func (p place) length() value { return p.scalar(ir.Word, "_len", 8, 8) }

// splat loads the element into every lane.
func (p place) splat() value {
	if p.name != "" {
		return p.u.To(p.laneType(), ir.Splat, p.word())
	}
	return p.access(ir.LoadOne, p.laneType(), ir.Aux{Size: p.size()})
}

// load loads a vector of elements, from this one on.
func (p place) load() value { return p.access(ir.Load, p.laneType(), ir.Aux{Size: p.size()}) }

// store stores a vector, or a Word as one element.
func (p place) store(v value) { p.access(ir.Store, ir.Void, ir.Aux{Size: p.size()}, v) }

// prefetch asks for the memory some bytes further on.
func (p place) prefetch(bytes int) { p.access(ir.Prefetch, ir.Void, ir.Aux{Offset: bytes}) }
