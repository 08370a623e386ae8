package script

import (
	"fmt"
	"maps"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// Of Lua's own functions, these reach nothing outside and take time in proportion to their
// arguments. Patterns and string.rep do not.
var borrowed = map[string]string{
	"_G":     "assert error ipairs next pairs pcall select tonumber type unpack",
	"string": "byte char format len lower reverse sub upper",
	"table":  "concat insert remove sort",
}

// furnish makes the globals that every run starts from. A script can change none of them.
func (r *runner) furnish() {
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenString, lua.OpenTable} {
		r.Push(r.NewFunction(open))
		r.Call(0, 0)
	}
	libraries := map[string]*lua.LTable{"math": r.mathLibrary(), "input": r.SetFuncs(r.NewTable(), r.inputFunctions())}
	for library, names := range borrowed {
		libraries[library] = r.NewTable()
		for name := range strings.FieldsSeq(names) {
			libraries[library].RawSetString(name, r.GetField(r.GetGlobal(library), name))
		}
	}
	r.SetMetatable(lua.LString(""), r.sealed(libraries["string"]))
	r.metas.entity, r.metas.vector, r.metas.view = r.holderMeta(false), r.vectorMeta(), r.viewMeta()

	globals, functions := libraries["_G"], r.worldFunctions()
	for _, name := range []string{"ipairs", "pairs"} {
		globals.RawSetString(name, r.overSequences(globals.RawGetString(name)))
	}
	maps.Copy(functions, r.vectorFunctions())
	functions["print"], functions["tostring"] = r.print, func(*lua.LState) int { return r.result(lua.LString(r.describe(r.Get(1)))) }
	r.SetFuncs(globals, functions).RawSetString("world", &lua.LUserData{Metatable: r.holderMeta(true)})
	for name, library := range libraries {
		if library != globals {
			globals.RawSetString(name, &lua.LUserData{Metatable: r.sealed(library)})
		}
	}
	r.globals = r.SetFuncs(r.NewTable(), map[string]lua.LGFunction{"__newindex": func(*lua.LState) int {
		if r.running {
			r.RaiseError("the global %s would not outlast the step; make it local, or keep it in a component", r.describe(r.Get(2)))
		}
		r.RawSet(r.CheckTable(1), r.Get(2), r.Get(3))
		return 0
	}})
	r.globals.RawSetString("__index", globals)
}

func (r *runner) sealed(library *lua.LTable) *lua.LTable {
	meta := r.NewTable()
	meta.RawSetString("__index", library)
	return meta
}

// describe never gives an address, which would differ from run to run.
func (r *runner) describe(value lua.LValue) string {
	switch from := held[view](value); {
	case holds[soa.Entity](value):
		return held[soa.Entity](value).String()
	case holds[vector](value) || from.node != nil && from.Kind() == soa.Vector:
		v := r.vector(value)
		return fmt.Sprint(v.x[:v.n])
	case from.node != nil:
		return from.path
	case value.Type() > lua.LTString:
		return "a " + value.Type().String()
	}
	return value.String()
}

func (r *runner) print(*lua.LState) int {
	var words []string
	for i := range r.GetTop() {
		words = append(words, r.describe(r.Get(i+1)))
	}
	r.meter.left -= 10_000 // so that an endless loop cannot flood the log
	r.schedule.Assets().Log().Info(r.Where(1) + " " + strings.Join(words, " "))
	return 0
}

func (r *runner) mathLibrary() *lua.LTable {
	functions := map[string]lua.LGFunction{
		"atan2":  func(*lua.LState) int { return r.giveNumber(vec.Atan2(r.number(1), r.number(2))) },
		"pow":    func(*lua.LState) int { return r.giveNumber(power(r.number(1), r.number(2))) },
		"min":    r.fold(math.Min),
		"max":    r.fold(math.Max),
		"clamp":  func(*lua.LState) int { return r.result(min(max(r.CheckNumber(1), r.CheckNumber(2)), r.CheckNumber(3))) },
		"random": r.draw,
	}
	for name, f := range map[string]func(float32) float32{
		"sin": vec.Sin, "cos": vec.Cos, "acos": vec.Acos, "exp": vec.Exp, "log": vec.Log,
		"tan":  func(x float32) float32 { return vec.Sin(x) / vec.Cos(x) },
		"atan": func(x float32) float32 { return vec.Atan2(x, 1) },
		"asin": func(x float32) float32 { return vec.Atan2(x, vec.Sqrt((1-x)*(1+x))) },
	} {
		functions[name] = func(*lua.LState) int { return r.giveNumber(f(r.number(1))) }
	}
	for name, f := range map[string]func(float64) float64{ // these are exact everywhere
		"sqrt": math.Sqrt, "floor": math.Floor, "ceil": math.Ceil, "abs": math.Abs,
		"rad": func(x float64) float64 { return x * (math.Pi / 180) }, "deg": func(x float64) float64 { return x * (180 / math.Pi) },
	} {
		functions[name] = func(*lua.LState) int { return r.result(lua.LNumber(f(float64(r.CheckNumber(1))))) }
	}
	library := r.SetFuncs(r.NewTable(), functions)
	library.RawSetString("pi", lua.LNumber(math.Pi))
	library.RawSetString("huge", lua.LNumber(math.Inf(1)))
	return library
}

// power multiplies for a small whole exponent, so that squares are exact and x may be negative.
func power(x, y float32) float32 {
	if y != vec.Floor(y) || y < 0 || y > 64 {
		return vec.Exp(y * vec.Log(x))
	}
	product := float32(1)
	for range int(y) {
		product *= x
	}
	return product
}

func (r *runner) fold(f func(a, b float64) float64) lua.LGFunction {
	return func(*lua.LState) int {
		x := float64(r.CheckNumber(1))
		for i := 2; i <= r.GetTop(); i++ {
			x = f(x, float64(r.CheckNumber(i)))
		}
		return r.result(lua.LNumber(x))
	}
}

// draw is math.random.
func (r *runner) draw(*lua.LState) int {
	if r.mustRun(); r.GetTop() == 0 {
		return r.giveNumber(r.random.Float32())
	}
	lo, hi := 1, int(vec.ToInt32(r.number(r.GetTop())))
	if r.GetTop() > 1 {
		lo = int(vec.ToInt32(r.number(1)))
	}
	if hi < lo {
		r.RaiseError("math.random has no number from %d to %d", lo, hi)
	}
	return r.result(lua.LNumber(lo + r.random.IntN(hi-lo+1)))
}
