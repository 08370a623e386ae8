package glue

import (
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/skein/skein/cmd/skeinc/internal/front"
)

// A signature is the parameters of a generated function.
type signature struct {
	*writer
	typeParams []string
	names      []string
	params     []string
}

// add adds a parameter, and returns its name, which hides no other and no package.
func (s *signature) add(name, typ string) string {
	if name == "_" || name == "" {
		name = "unused"
	}
	for slices.Contains(s.names, name) || s.has(name) || name == "schedule" {
		name += "Arg"
	}
	s.names = append(s.names, name)
	s.params = append(s.params, name+" "+typ)
	return name
}

// declaration returns the function's first line, without its result.
func (s *signature) declaration(name string, first ...string) string {
	if len(s.typeParams) > 0 {
		name += "[" + strings.Join(s.typeParams, ", ") + " any]"
	}
	return fmt.Sprintf("func %s(\n%s,\n)", name, strings.Join(slices.Concat(first, s.params), ",\n"))
}

// env adds the parameter env if the rule has one, and returns its address.
func (s *signature) env(r compiledRule) string {
	env, ok := r.Param(front.Env)
	if !ok {
		return "nil"
	}
	return fmt.Sprintf("%s(%s)", s.qualify("unsafe", "Pointer"), s.add("env", "*"+s.typeName(env.Type)))
}

// writeConstructors writes newRule and addRule, which are exported if the rule is.
func (w *writer) writeConstructors(r compiledRule) error {
	newName, addName := "new"+capitalised(r.name), "add"+capitalised(r.name)
	if token.IsExported(r.name) {
		newName, addName = capitalised(newName), capitalised(addName)
	}
	if err := errors.Join(w.checkFree(r, newName), w.checkFree(r, addName)); err != nil {
		return err
	}
	s := &signature{writer: w}
	constructor, args := w.qualify(compiledPath, "New"), []string{"&" + hidden(r.name, "Program")}
	if _, ok := r.Param(front.Near); ok {
		constructor = w.qualify(compiledPath, "NewSearch")
		args = append(args, s.add("index", "*"+w.qualify(nearbyPath, "Index")),
			s.add("search", w.qualify(nearbyPath, "Search")))
	} else {
		args = append(args, s.add("query", "*"+w.qualify(soaPath, "Query")))
	}
	args = append(args, s.env(r))
	for _, p := range r.Params {
		args = append(args, s.bind(p, p.Name)...)
	}
	for _, p := range r.Fields {
		args = append(args, s.bind(p, "other"+capitalised(p.Name))...)
	}

	fmt.Fprintf(&w.api, "\n// %s returns a pass that runs [%s], and declares what it reads and writes.\n", newName,
		r.name)
	fmt.Fprintf(&w.api, "%s *%s {\n", s.declaration(newName), w.qualify(compiledPath, "Pass"))
	fmt.Fprintf(&w.api, "return %s(\n%s,\n)\n}\n", constructor, strings.Join(args, ",\n"))

	schedule := "schedule *" + w.qualify(systemsPath, "Schedule")
	fmt.Fprintf(&w.api, "\n// %s adds a system named %q, which runs the pass of [%s].\n", addName, r.name, newName)
	fmt.Fprintf(&w.api, "%s *%s {\n", s.declaration(addName, schedule), w.qualify(systemsPath, "System"))
	fmt.Fprintf(&w.api, "return %s(schedule, %q, %s(%s))\n}\n",
		w.qualify(compiledPath, "Add"), r.name, newName, strings.Join(s.names, ", "))
	return nil
}

// bind adds what the user must give for a parameter, and returns its compiled.Argument if it has one.
func (s *signature) bind(p front.Param, name string) []string {
	wrap := func(function, arg string) []string {
		return []string{s.qualify(compiledPath, function) + "(" + arg + ")"}
	}
	switch p.Role {
	case front.Read, front.Write:
		storage := fmt.Sprint("V", len(s.typeParams))
		s.typeParams = append(s.typeParams, storage)
		component := s.add(name,
			fmt.Sprintf("%s[%s, %s]", s.qualify(soaPath, "Component"), s.typeName(p.Type), storage))
		if p.Role == front.Write {
			return wrap("Write", component)
		}
		return wrap("Read", component)
	case front.Entity:
		return wrap("Entity", "")
	case front.Total:
		name = s.add(name, "*"+s.typeName(p.Type))
		if p.Totals() == 0 {
			return wrap("Total", name)
		}
		var elements []string
		for i := range p.Totals() {
			elements = append(elements, wrap("Total", fmt.Sprintf("&%s[%d]", name, i))...)
		}
		return elements
	case front.Mark:
		handler := fmt.Sprintf("func(ctx %s, marked []%s) error", s.qualify(systemsPath, "Context"),
			s.qualify(soaPath, "Row"))
		return wrap("Mark", s.add(name, handler))
	}
	return nil
}
