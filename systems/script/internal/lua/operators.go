package lua

import (
	"math"
	"strings"
)

// A site is a place in the program that can fail, with the variable that its value comes from.
type site struct {
	line int
	kind string // "local", "upvalue", "global", "field" or "method"; empty if it is no variable
	name string
}

func (s *State) typeError(action string, v Value, from *site) {
	if from == nil || from.kind == "" {
		s.Raise("attempt to %s a %s value", action, v.Type())
	}
	s.Raise("attempt to %s %s '%s' (a %s value)", action, from.kind, from.name, v.Type())
}

var noOperators Class

func (v Value) class() *Class {
	if u := v.Userdata(); u != nil {
		return u.class
	}
	return &noOperators
}

// index is object[key].
func (s *State) index(object, key Value, from *site) Value {
	switch ref := object.ref.(type) {
	case *Table:
		return ref.Get(key)
	case *text:
		return s.strings.Get(key)
	}
	s.line = from.line
	if object.class().Index == nil {
		s.typeError("index", object, from)
	}
	return s.operate(object.class().Index, object, key)
}

// store is object[key] = value.
func (s *State) store(object, key, value Value, from *site) {
	s.line = from.line
	if t := object.Table(); t != nil {
		s.Set(t, key, value)
		return
	}
	if object.class().NewIndex == nil {
		s.typeError("index", object, from)
	}
	s.operate(object.class().NewIndex, object, key, value)
}

func (s *State) global(name string) Value {
	if v := s.globals.Field(name); !v.IsNil() {
		return v
	}
	return s.builtins.Field(name)
}

func (s *State) setGlobal(name, value Value) {
	if s.sealed && s.globals.Get(name).IsNil() {
		s.Raise("the global %s would not outlast the step; make it local, or keep it in a component", name)
	}
	s.Set(s.globals, name, value)
}

// calculate applies one of + - * / % ^. Each result is rounded by itself, so that no CPU fuses two.
func calculate(operator byte, a, b float64) float64 {
	switch operator {
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	case '/':
		return a / b
	case '%':
		return a - float64(math.Floor(a/b)*b)
	default:
		return Pow(a, b)
	}
}

func (c *Class) arithmetic(operator byte) Function {
	switch operator {
	case '+':
		return c.Add
	case '-':
		return c.Subtract
	case '*':
		return c.Multiply
	case '/':
		return c.Divide
	}
	return nil
}

// arithmetic is calculate for operands that are not both numbers.
func (s *State) arithmetic(operator byte, a, b Value, left, right *site) Value {
	x, leftIsNumber := a.toNumber()
	y, rightIsNumber := b.toNumber()
	if leftIsNumber && rightIsNumber {
		return Number(calculate(operator, x, y))
	}
	s.line = right.line
	f := a.class().arithmetic(operator)
	if f == nil {
		f = b.class().arithmetic(operator)
	}
	if f == nil && leftIsNumber {
		s.typeError("perform arithmetic on", b, right)
	} else if f == nil {
		s.typeError("perform arithmetic on", a, left)
	}
	return s.operate(f, a, b)
}

func (s *State) negate(v Value, from *site) Value {
	if x, ok := v.toNumber(); ok {
		return Number(-x)
	}
	s.line = from.line
	if v.class().Negate == nil {
		s.typeError("perform arithmetic on", v, from)
	}
	return s.operate(v.class().Negate, v)
}

func (s *State) length(v Value, from *site) Value {
	switch ref := v.ref.(type) {
	case *Table:
		return Int(ref.Len())
	case *text:
		return Int(len(ref.bytes))
	}
	s.line = from.line
	if v.class().Len == nil {
		s.typeError("get length of", v, from)
	}
	return s.operate(v.class().Len, v)
}

// less is a < b, or a <= b. Strings compare byte by byte, whatever the locale.
func (s *State) less(a, b Value, orEqual bool) bool {
	if a.isNumber() && b.isNumber() {
		return a.number < b.number || orEqual && a.number == b.number
	}
	if a.Type() != b.Type() {
		s.Raise("attempt to compare %s with %s", a.Type(), b.Type())
	}
	if a.Type() != TypeString {
		s.Raise("attempt to compare two %s values", a.Type())
	}
	s.chargeCopy(min(len(a.String()), len(b.String())))
	order := strings.Compare(a.String(), b.String())
	return order < 0 || orEqual && order == 0
}
