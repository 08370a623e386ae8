package script

import (
	"math"

	"github.com/skein/skein/systems/script/internal/lua"
	"github.com/skein/skein/vec"
)

// These are vec's functions, which have the same bits on every CPU, as those of Go's math do not.
var singlePrecision = map[string]func(float32) float32{
	"sin": vec.Sin, "cos": vec.Cos, "acos": vec.Acos, "exp": vec.Exp, "log": vec.Log,
	"tan":  func(x float32) float32 { return vec.Sin(x) / vec.Cos(x) },
	"atan": func(x float32) float32 { return vec.Atan2(x, 1) },
	"asin": func(x float32) float32 { return vec.Atan2(x, vec.Sqrt((1-x)*(1+x))) },
}

// These are exact everywhere.
var doublePrecision = map[string]func(float64) float64{
	"sqrt": math.Sqrt, "floor": math.Floor, "ceil": math.Ceil, "abs": math.Abs,
	"rad": func(x float64) float64 { return x * (math.Pi / 180) },
	"deg": func(x float64) float64 { return x / (math.Pi / 180) },
}

func (r *runner) mathFunctions() map[string]lua.Function {
	functions := map[string]lua.Function{
		"atan2": func(*lua.State) int { return r.giveNumber(vec.Atan2(r.number(1), r.number(2))) },
		"pow":   func(*lua.State) int { return r.Return(lua.Number(lua.Pow(r.CheckNumber(1), r.CheckNumber(2)))) },
		"min":   r.extreme(func(x, best float64) bool { return x < best }),
		"max":   r.extreme(func(x, best float64) bool { return x > best }),
		"clamp": func(*lua.State) int {
			return r.Return(lua.Number(min(max(r.CheckNumber(1), r.CheckNumber(2)), r.CheckNumber(3))))
		},
		"random": r.draw,
	}
	for name, f := range singlePrecision {
		functions[name] = func(*lua.State) int { return r.giveNumber(f(r.number(1))) }
	}
	for name, f := range doublePrecision {
		functions[name] = func(*lua.State) int { return r.Return(lua.Number(f(r.CheckNumber(1)))) }
	}
	return functions
}

// extreme makes math.min or math.max. As in Lua, a NaN wins only if it comes first.
func (r *runner) extreme(beats func(x, best float64) bool) lua.Function {
	return func(*lua.State) int {
		best := r.CheckNumber(1)
		for i := 2; i <= r.Top(); i++ {
			if x := r.CheckNumber(i); beats(x, best) {
				best = x
			}
		}
		return r.Return(lua.Number(best))
	}
}

// draw is math.random.
func (r *runner) draw(*lua.State) int {
	r.mustRun()
	if r.Top() == 0 {
		return r.giveNumber(r.random.Float32())
	}
	lo, hi := 1, r.CheckInt(r.Top())
	if r.Top() > 1 {
		lo = r.CheckInt(1)
	}
	if hi < lo {
		r.Raise("math.random has no number from %d to %d", lo, hi)
	}
	return r.Return(lua.Int(lo + r.random.IntN(hi-lo+1)))
}
