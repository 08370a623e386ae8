package glue

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/skein/skein/cmd/skeinc/internal/front"
)

// A place is a number of an argument, as in abi.Column.
type place struct {
	argument int
	offset   uintptr
}

// writeSlices writes ruleSlices.
func (w *writer) writeSlices(r compiledRule) error {
	name := r.name + "Slices"
	if err := w.checkFree(r, name); err != nil {
		return err
	}
	s, pointer := &signature{writer: w}, w.qualify("unsafe", "Pointer")
	env, step := s.env(r), "nil"
	slicesAt := map[place]string{}
	var lengths, columns []string
	for _, p := range r.Params {
		switch p.Role {
		case front.Env:
		case front.Step:
			step = fmt.Sprintf("%s(&%s)", pointer, s.add("step", w.qualify(rulePath, "Step")))
		case front.Read, front.Write, front.Mark:
			fields, offsets, ok := s.addSlices(p)
			if !ok {
				return r.refuse(
					fmt.Sprintf("on slices, %s must be a number, or a struct of numbers with a mirror", p.Name),
					"as vec.Vec3s mirrors vec.Vec3, declare a type whose name ends in s, with a slice for each field")
			}
			for i, field := range fields {
				slicesAt[place{p.Argument, uintptr(offsets[i])}] = field
				lengths = append(lengths, "len("+field+")")
			}
		default:
			return r.refuse("on slices, a rule cannot have the parameter "+p.Name,
				"run it on a world, or write to a slice")
		}
	}
	for _, c := range r.Columns {
		first := fmt.Sprintf("%s(%s)", w.qualify("unsafe", "SliceData"), slicesAt[place{c.Argument, c.Offset}])
		columns = append(columns, fmt.Sprintf("%s(%s),\n", pointer, first))
	}
	fmt.Fprintf(&w.api, "\n// %s runs [%s] for each element of some slices, which must have one length.\n", name,
		r.name)
	fmt.Fprintf(&w.api, "%s {\n%s.RunSlices(%s, %s, []int{%s}, []%s{\n%s})\n}\n", s.declaration(name),
		hidden(r.name, "Program"), env, step, strings.Join(lengths, ", "), pointer, strings.Join(columns, ""))
	return nil
}

// addSlices adds the slices for a parameter, and returns each with the offset of its number.
func (s *signature) addSlices(p front.Param) (expressions []string, offsets []int64, ok bool) {
	if isBasic(p.Type) {
		return []string{s.add(p.Name, "[]"+s.typeName(p.Type))}, []int64{0}, true
	}
	named, isNamed := p.Type.(*types.Named)
	fields, isStruct := p.Type.Underlying().(*types.Struct)
	if !isNamed || !isStruct {
		return nil, nil, false
	}
	mirror := named.Obj().Pkg().Scope().Lookup(named.Obj().Name() + "s")
	if mirror == nil {
		return nil, nil, false
	}
	name := s.add(p.Name, s.typeName(mirror.Type()))
	for field := range fields.Fields() {
		column, _, _ := types.LookupFieldOrMethod(mirror.Type(), false, s.own, field.Name())
		if column == nil || !isBasic(field.Type()) || !types.Identical(column.Type(), types.NewSlice(field.Type())) {
			return nil, nil, false
		}
		expressions = append(expressions, name+"."+field.Name())
	}
	return expressions, types.SizesFor("gc", "amd64").Offsetsof(slices.Collect(fields.Fields())), true
}

func isBasic(t types.Type) bool {
	_, ok := t.Underlying().(*types.Basic)
	return ok
}
