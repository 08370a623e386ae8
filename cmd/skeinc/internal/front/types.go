package front

import (
	"go/types"
	"slices"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// All targets lay out memory alike.
var sizes = types.SizesFor("gc", "amd64")

// mostNumbers is the size of the largest array that is taken apart. A larger one can only be read where it lies.
const mostNumbers = 64

// A numberType is how one of Go's numbers or booleans is held.
type numberType struct {
	ir.Type
	size int // in memory
}

var numberTypes = map[types.BasicKind]numberType{
	types.Bool: {ir.Bool, 1}, types.UntypedBool: {ir.Bool, 1},
	types.Int8: {ir.I32, 1}, types.Int16: {ir.I32, 2}, types.Int32: {ir.I32, 4},
	types.Uint8: {ir.U32, 1}, types.Uint16: {ir.U32, 2}, types.Uint32: {ir.U32, 4},
	types.Int: {ir.I64, 8}, types.Int64: {ir.I64, 8}, types.UntypedInt: {ir.I64, 8},
	types.Uint: {ir.U64, 8}, types.Uint64: {ir.U64, 8}, types.Uintptr: {ir.U64, 8},
	types.Float32: {ir.F32, 4}, types.Float64: {ir.F64, 8},
}

func numberOf(t types.Type) (n numberType, ok bool) {
	if basic, isBasic := t.Underlying().(*types.Basic); isBasic {
		n, ok = numberTypes[basic.Kind()]
	}
	return n, ok
}

// A member is a field of a struct, or an element of an array or a tuple.
type member struct {
	typ    types.Type
	offset int
}

// isRecord reports whether a value of type t is taken apart into its members.
func isRecord(t types.Type) bool {
	switch under := t.Underlying().(type) {
	case *types.Struct:
		return !isNamed(t, "rule", "Near")
	case *types.Tuple:
		return true
	case *types.Array:
		return under.Len() <= mostNumbers && countNumbers(t) <= mostNumbers
	}
	return false
}

func countNumbers(t types.Type) (n int) {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return int(t.Len()) * countNumbers(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			n += countNumbers(field.Type())
		}
		return n
	}
	return 1
}

func membersOf(t types.Type) (members []member) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for i, offset := range sizes.Offsetsof(slices.Collect(t.Fields())) {
			members = append(members, member{typ: t.Field(i).Type(), offset: int(offset)})
		}
	case *types.Array:
		for i := range t.Len() {
			members = append(members, member{typ: t.Elem(), offset: int(i * sizes.Sizeof(t.Elem()))})
		}
	case *types.Tuple:
		for v := range t.Variables() {
			members = append(members, member{typ: v.Type()})
		}
	}
	return members
}

// elementOf returns what a pointer points to, or what an array or a slice holds.
func elementOf(t types.Type) types.Type {
	return t.Underlying().(interface{ Elem() types.Type }).Elem()
}

// build makes a value of type t from its leaves: the parts that are no records.
func build(t types.Type, offset int, leaf func(t types.Type, offset int) value) value {
	if !isRecord(t) {
		return leaf(t, offset)
	}
	r := record{}
	for _, m := range membersOf(t) {
		r = append(r, build(m.typ, offset+m.offset, leaf))
	}
	return r
}

func (t *translator) describe(typ types.Type) string {
	return types.TypeString(typ, func(pkg *types.Package) string {
		if pkg == t.rule.Func.Pkg.Pkg {
			return ""
		}
		return pkg.Name()
	})
}
