package front

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// Module is the path of Skein's module.
const Module = "github.com/skein/skein"

// Role is what a parameter stands for.
type Role uint8

// The roles.
const (
	Env       Role = iota // values that all entities share
	Step                  // a rule.Step
	Near                  // a rule.Near
	Read                  // a component
	Write                 // a pointer to a component
	Entity                // the entity itself
	Total                 // a pointer to a total, or to an array of them
	Mark                  // a pointer to a rule.Mark
	Neighbour             // the rule.Neighbour within the type of a neighbour
)

// Param is a parameter of a rule, or a field of its neighbours.
type Param struct {
	Name     string
	Role     Role
	Type     types.Type // what it points to, if it is a pointer
	Argument int        // see abi.Column; -1 if it does not differ by entity
}

// Totals returns the length of an array of totals, or 0 for any other parameter. Each element is an argument.
func (p Param) Totals() int {
	if array, ok := p.Type.Underlying().(*types.Array); ok && isTotal(array.Elem()) {
		return int(array.Len())
	}
	return 0
}

// locate returns the argument that holds a number of the parameter, and its offset there.
func (p Param) locate(offset int) (argument int, within uintptr) {
	if p.Totals() == 0 {
		return p.Argument, uintptr(offset)
	}
	size := int(sizes.Sizeof(elementOf(p.Type)))
	return p.Argument + offset/size, uintptr(offset % size)
}

// Rule is a function whose signature has been understood.
type Rule struct {
	Func   *ssa.Function
	Params []Param
	Fields []Param // of a neighbour, if there are any
	Own    int     // see abi.Program
}

// Param returns the parameter with a role, if there is one.
func (r *Rule) Param(role Role) (Param, bool) {
	for _, p := range r.Params {
		if p.Role == role {
			return p, true
		}
	}
	return Param{}, false
}

// NewRule reads the signature of a function.
func NewRule(fn *ssa.Function) (r *Rule, err error) {
	defer catch(&err)
	r = &Rule{Func: fn}
	switch signature := fn.Signature; {
	case signature.Recv() != nil:
		r.fail(fn.Pos(), "a rule cannot be a method", "make the receiver a first parameter named env")
	case signature.TypeParams().Len() > 0:
		r.fail(fn.Pos(), "a rule cannot have type parameters", "call it from a rule for each type")
	case signature.Results().Len() > 0:
		r.fail(fn.Pos(), "a rule cannot have results", "write through a pointer parameter")
	}
	for v := range fn.Signature.Params().Variables() {
		r.addParam(v)
	}
	if r.Own == 0 {
		r.fail(fn.Pos(), "a rule needs something of its entity", "add a parameter for a component")
	}
	if near, ok := r.Param(Near); ok {
		r.addFields(near.Type.(*types.Named).TypeArgs().At(0))
	}
	return r, nil
}

func (r *Rule) fail(pos token.Pos, cause, remedy string) {
	panic(&Error{Pos: r.Func.Prog.Fset.Position(pos), Cause: cause, Remedy: remedy})
}

func (r *Rule) addParam(v *types.Var) {
	p := Param{Name: v.Name(), Type: types.Unalias(v.Type()), Argument: -1}
	pointer, isPointer := p.Type.(*types.Pointer)
	if isPointer {
		p.Type = types.Unalias(pointer.Elem())
	}
	switch {
	case p.Name == "env":
		p.Role = Env
	case isNamed(p.Type, "rule", "Step"):
		p.Role = Step
	case isNamed(p.Type, "rule", "Near"):
		p.Role = Near
	case isNamed(p.Type, "rule", "Mark"):
		p.Role = Mark
	case isNamed(p.Type, "soa", "Entity") && p.Name == "self":
		p.Role = Entity
	case isTotal(p.Type), p.Totals() > 0:
		p.Role = Total
	case isPointer:
		p.Role = Write
	default:
		p.Role = Read
	}
	_, repeated := r.Param(p.Role)
	switch wantsPointer := p.Role == Env || p.Role == Write || p.Role == Total || p.Role == Mark; {
	case wantsPointer && !isPointer:
		r.fail(v.Pos(), "the parameter "+p.Name+" must be a pointer", "put a * before its type")
	case isPointer && !wantsPointer:
		r.fail(v.Pos(), "the parameter "+p.Name+" cannot be written", "remove the * from its type")
	case p.Role < Read && repeated:
		r.fail(v.Pos(), "a rule can have only one parameter like "+p.Name, "use a second rule")
	case p.Role >= Read:
		r.checkComponent(v, p.Type)
		p.Argument = r.Own
		r.Own += max(1, p.Totals())
	}
	r.Params = append(r.Params, p)
}

func (r *Rule) checkComponent(v *types.Var, t types.Type) {
	if _, isNumber := numberOf(t); !isNumber && !isRecord(t) {
		r.fail(v.Pos(), v.Name()+" is not a number, a struct or a small array, so it cannot be a component of a rule",
			"put what all entities share in a struct, and take a pointer to it as the parameter env")
	}
}

func (r *Rule) addFields(neighbour types.Type) {
	if isNamed(neighbour, "rule", "Neighbour") {
		return
	}
	fields, ok := neighbour.Underlying().(*types.Struct)
	if !ok {
		r.fail(r.Func.Pos(), "the type of a neighbour is no struct", "use a struct that embeds rule.Neighbour")
	}
	next := r.Own
	for v := range fields.Fields() {
		p := Param{Name: v.Name(), Role: Read, Type: v.Type(), Argument: next}
		switch {
		case isNamed(p.Type, "rule", "Neighbour"):
			p.Role = Neighbour
			p.Argument = -1
		case isNamed(p.Type, "soa", "Entity") && p.Name == "Entity":
			p.Role = Entity
			next++
		default:
			r.checkComponent(v, p.Type)
			next++
		}
		r.Fields = append(r.Fields, p)
	}
}

// isNamed reports whether t is a type of one of Skein's packages.
func isNamed(t types.Type, pkg, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == Module+"/"+pkg
}

// isTotal reports whether *T has the method Merge([]T).
func isTotal(t types.Type) bool {
	method := types.NewMethodSet(types.NewPointer(t)).Lookup(nil, "Merge")
	if method == nil {
		return false
	}
	signature := method.Type().(*types.Signature)
	params := signature.Params()
	return params.Len() == 1 && signature.Results().Len() == 0 &&
		types.Identical(params.At(0).Type(), types.NewSlice(t))
}
