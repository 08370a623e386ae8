package front

import (
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

var (
	operations = map[string]ir.Op{
		"math.Sqrt": ir.Sqrt, "math.Abs": ir.Abs, "math.Copysign": ir.CopySign, "math.FMA": ir.FMA,
		Module + "/vec.FMA": ir.FMA,
	}
	roundings = map[string]uint64{
		"math.Floor": ir.Down, "math.Ceil": ir.Up, "math.Trunc": ir.ToZero, "math.RoundToEven": ir.ToEven,
	}
	bitcasts = map[string]ir.Type{
		"math.Float32bits": ir.U32, "math.Float32frombits": ir.F32,
		"math.Float64bits": ir.U64, "math.Float64frombits": ir.F64,
	}

	// portableMath is the rest of package math that gives the same bits everywhere. It is inlined like any Go.
	portableMath = []string{"IsNaN", "IsInf", "Inf", "NaN", "Signbit", "Round", "Dim"}

	// inVec is the functions of package math that package vec has in a portable form.
	inVec = map[string]string{
		"Sin": "vec.Sin", "Cos": "vec.Cos", "Sincos": "vec.SinCos", "Tan": "vec.SinCos", "Acos": "vec.Acos",
		"Asin": "vec.Acos", "Atan": "vec.Atan2", "Atan2": "vec.Atan2", "Exp": "vec.Exp", "Log": "vec.Log",
		"Cbrt": "vec.Cbrt", "Hypot": "vec.Sqrt", "Pow": "a product, or vec.Exp and vec.Log",
	}
)

// intrinsic translates the call of a function whose meaning the compiler knows, if fn is one.
func (t *translator) intrinsic(fn *ssa.Function, args []value) (result value, ok bool) {
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	name, x := fn.String(), record(args).parts()
	if op, ok := operations[name]; ok {
		return number{t.Op(op, x...)}, true
	}
	if direction, ok := roundings[name]; ok {
		return number{t.New(ir.Round, ir.F64, ir.Aux{Bits: direction}, x...)}, true
	}
	if to, ok := bitcasts[name]; ok {
		return number{t.To(to, ir.Bitcast, x...)}, true
	}
	switch name {
	case "math.Min":
		return number{t.extreme(ir.Min, math.Inf(-1), x[0], x[1])}, true
	case "math.Max":
		return number{t.extreme(ir.Max, math.Inf(1), x[0], x[1])}, true
	case "math.Mod", "math.Remainder": // these are exact, and have no instruction
		if t.vector {
			t.abandon("a call of " + name)
			return nil, true
		}
		return number{t.New(ir.Call, ir.F64, ir.Aux{Text: fn.Name()}, x...)}, true
	case "math/bits.Mul64":
		return record{number{t.Op(ir.MulHigh, x...)}, number{t.Op(ir.Mul, x...)}}, true
	case "(" + Module + "/rule.Near[T]).All":
		if _, isParameter := args[0].(neighbours); !isParameter {
			t.fail("these neighbours are not the rule's own", "take a rule.Near as a parameter")
		}
		return args[0], true
	}
	if fn.Pkg != nil && fn.Pkg.Pkg.Path() == "math" && !slices.Contains(portableMath, fn.Name()) {
		remedy := "write it with the functions of package vec, or look it up in a table in env"
		if other, ok := inVec[fn.Name()]; ok {
			remedy = "use " + other
		}
		t.fail(name+" does not give the same bits on every processor", remedy)
	}
	return nil, false
}

// extreme is math.Min or math.Max, in which an infinity wins even against NaN.
func (t *translator) extreme(op ir.Op, infinity float64, x, y *ir.Value) *ir.Value {
	winner := t.Float(ir.F64, infinity)
	return t.Op(ir.Select, t.Op(ir.Or, t.Op(ir.Equal, x, winner), t.Op(ir.Equal, y, winner)), winner, t.Op(op, x, y))
}

// failForeign refuses a function that has no Go to inline.
func (t *translator) failForeign(fn *ssa.Function) {
	remedy := "write out its arithmetic, or for an effect " + markRemedy
	if fn.Pkg != nil && fn.Pkg.Pkg.Name() == "rand" {
		remedy = "take a rule.Step and a self soa.Entity, and draw from step.Rand(self.ID(), 0)"
	}
	t.fail("a rule cannot call "+fn.RelString(t.rule.Func.Pkg.Pkg), remedy)
}
