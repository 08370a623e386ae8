package twin

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

var (
	typeNames = [...]string{
		ir.Bool: "bool", ir.I32: "int32", ir.U32: "uint32", ir.I64: "int64", ir.U64: "uint64",
		ir.F32: "float32", ir.F64: "float64", ir.Word: "int", ir.Flag: "bool",
	}
	operators = map[ir.Op]string{
		ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Div: "/", ir.Rem: "%", ir.Shl: "<<", ir.Shr: ">>",
		ir.And: "&", ir.Or: "|", ir.Xor: "^", ir.AndNot: "&^",
		ir.Equal: "==", ir.NotEqual: "!=", ir.Less: "<", ir.LessEqual: "<=",
	}
	logicOperators = map[ir.Op]string{ir.And: "&& ", ir.Or: "|| ", ir.Xor: "!= ", ir.AndNot: "&& !"}
	mathFunctions  = map[ir.Op]string{ir.Abs: "Abs", ir.Sqrt: "Sqrt", ir.CopySign: "Copysign", ir.FMA: "FMA"}
	roundings      = [...]string{ir.ToEven: "RoundToEven", ir.Down: "Floor", ir.Up: "Ceil", ir.ToZero: "Trunc"}
)

func (w *writer) typeName(t ir.Type) string {
	if t == ir.Ptr {
		return w.qualify("unsafe", "Pointer")
	}
	return typeNames[t]
}

// memoryType returns the type of an element that holds a t in size bytes.
func (w *writer) memoryType(t ir.Type, size int) string {
	if uint64(8*size) < t.Bits() {
		return fmt.Sprint("uint", 8*size)
	}
	return w.typeName(t)
}

// element returns the memory that a load or a store reaches.
func (w *writer) element(access *ir.Value, t ir.Type) string {
	offset := nameOf(access.Args[1])
	if access.Op != ir.Read {
		offset = fmt.Sprintf("%s*%d+%d", offset, access.Scale, access.Offset)
	}
	add := w.qualify("unsafe", "Add")
	return fmt.Sprintf("*(*%s)(%s(%s, %s))", w.memoryType(t, access.Size), add, nameOf(access.Args[0]), offset)
}

func call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

func (w *writer) expression(v *ir.Value) string {
	var args []string
	for _, arg := range v.Args {
		args = append(args, nameOf(arg))
	}
	switch v.Op {
	case ir.Const:
		return w.constant(v)
	case ir.Param:
		return call(w.typeName(v.Type), v.Text)
	case ir.Lanes:
		return "1"
	case ir.Iota:
		return "0"
	case ir.Load, ir.LoadOne, ir.Read:
		return call(w.typeName(v.Type), w.element(v, v.Type))
	case ir.Convert, ir.Bitcast, ir.Splat:
		return w.conversion(v, args[0])
	case ir.Min, ir.Max:
		return call(w.qualify(abiPath, string(v.Op)), args...)
	case ir.Except:
		return args[0] + " && " + args[1] + " != 0"
	case ir.Neg:
		return "-" + args[0]
	case ir.Not:
		if v.Type == ir.Bool {
			return "!" + args[0]
		}
		return "^" + args[0]
	}
	switch operator := operators[v.Op]; {
	case operator == "":
		return w.mathCall(v, args)
	case v.Type == ir.Bool && logicOperators[v.Op] != "":
		return args[0] + " " + logicOperators[v.Op] + args[1]
	case v.Type.IsFloat() && (v.Op == ir.Mul || v.Op == ir.Div): // Go turns some divisions into products
		return call(w.typeName(v.Type), args[0]+operator+args[1])
	default:
		return args[0] + " " + operator + " " + args[1]
	}
}

func (w *writer) constant(v *ir.Value) string {
	switch {
	case v.Type == ir.Bool, v.Type == ir.Flag:
		return strconv.FormatBool(v.IsOnes())
	case v.Type.IsSigned():
		return strconv.FormatInt(v.Int(), 10)
	case v.Type.IsInt():
		return strconv.FormatUint(v.Bits, 10)
	}
	if x := v.Float(); v.Is(0) || x != 0 && !math.IsNaN(x) && !math.IsInf(x, 0) {
		return strconv.FormatFloat(x, 'g', -1, int(v.Type.Bits()))
	}
	return call(w.qualify("math", fmt.Sprintf("Float%dfrombits", v.Type.Bits())), fmt.Sprintf("%#x", v.Bits))
}

func (w *writer) conversion(v *ir.Value, arg string) string {
	to, from := v.Type, v.Args[0].Type
	switch {
	case v.Op == ir.Bitcast && to.IsFloat():
		return call(w.qualify("math", fmt.Sprintf("Float%dfrombits", to.Bits())),
			call(fmt.Sprint("uint", to.Bits()), arg))
	case v.Op == ir.Bitcast && from.IsFloat():
		arg = call(w.qualify("math", fmt.Sprintf("Float%dbits", to.Bits())), arg)
	case from.IsFloat() && to.IsInt():
		return call(w.qualify(abiPath, "Saturate")+"["+w.typeName(to)+"]", arg)
	}
	return call(w.typeName(to), arg)
}

// mathCall calls package math, whose float64 rounds to the same float32.
func (w *writer) mathCall(v *ir.Value, args []string) string {
	name := mathFunctions[v.Op]
	switch v.Op {
	case ir.Round:
		name = roundings[v.Bits]
	case ir.Call:
		name = v.Text
	case ir.FNMA:
		name = "FMA"
		args[0] = "-" + args[0]
	}
	if v.Type == ir.F64 {
		return call(w.qualify("math", name), args...)
	}
	return call("float32", call(w.qualify("math", name), call("float64", args[0])))
}
