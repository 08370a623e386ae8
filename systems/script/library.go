package script

import (
	"fmt"
	"math"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/script/internal/lua"
)

// defineGlobals adds to Lua's own globals those that every run starts from. A script can change none of them.
func (r *runner) defineGlobals() {
	r.Describe = r.describe
	r.classes.entity = r.holderClass(false)
	r.classes.vector = r.vectorClass()
	r.classes.view = r.viewClass()
	r.methods.insert = lua.Function(r.insertElement).Value()
	r.methods.remove = lua.Function(r.removeElement).Value()
	r.methods.copy = lua.Function(r.copyView).Value()
	r.methods.vector = map[string]lua.Value{}
	for name, method := range r.vectorMethods() {
		r.methods.vector[name] = method.Value()
	}

	r.DefineLibrary("math", r.mathFunctions(), map[string]float64{"pi": math.Pi, "huge": math.Inf(1)})
	r.DefineLibrary("input", r.inputFunctions(), nil)
	r.DefineFunctions(r.worldFunctions())
	r.DefineFunctions(r.vectorFunctions())
	r.DefineFunctions(map[string]lua.Function{
		"ipairs": r.overSequences(r.Builtin("ipairs")),
		"pairs":  r.overSequences(r.Builtin("pairs")),
		"print":  r.print,
	})
	r.Define("world", r.NewUserdata(nil, r.holderClass(true)))
}

// describe never gives an address, which would differ from run to run.
func (r *runner) describe(value lua.Value) string {
	switch from := held[view](value); {
	case holds[soa.Entity](value):
		return held[soa.Entity](value).String()
	case holds[vector](value) || from.node != nil && from.Kind() == soa.Vector:
		v := r.vector(value)
		return fmt.Sprint(v.x[:v.n])
	case from.node != nil:
		return from.path
	}
	return value.String()
}

func (r *runner) print(*lua.State) int {
	line := r.JoinArguments(" ")
	r.schedule.Assets().Log().Info(r.Where() + line)
	r.Charge(max(10_000, len(line)/16)) // so that an endless loop cannot flood the log
	return 0
}
