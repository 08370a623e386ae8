package front

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// A value is what the interpreter knows of one of Go's. Its shape is known at compile time, and its parts at run time.
type value interface {
	parts() []*ir.Value
	withParts(parts []*ir.Value) value
	hasShapeOf(other value) bool
}

// A number is a number or a boolean.
type number struct{ *ir.Value }

func (n number) parts() []*ir.Value              { return []*ir.Value{n.Value} }
func (number) withParts(parts []*ir.Value) value { return number{parts[0]} }
func (number) hasShapeOf(value) bool             { return true }

// A record is a struct, a small array or a tuple.
type record []value

func (r record) parts() (parts []*ir.Value) {
	for _, member := range r {
		parts = append(parts, member.parts()...)
	}
	return parts
}

func (r record) withParts(parts []*ir.Value) value {
	result := record{}
	for _, member := range r {
		n := len(member.parts())
		result = append(result, member.withParts(parts[:n]))
		parts = parts[n:]
	}
	return result
}

func (r record) hasShapeOf(other value) bool {
	o, ok := other.(record)
	return ok && slices.EqualFunc(r, o, value.hasShapeOf)
}

// A local is a pointer to a variable. After an index that is not constant it has several targets, of which one holds.
type local struct {
	targets []*slot
	holds   []*ir.Value
}

func (p local) parts() []*ir.Value                { return p.holds }
func (p local) withParts(parts []*ir.Value) value { return local{targets: p.targets, holds: parts} }

func (p local) hasShapeOf(other value) bool {
	o, ok := other.(local)
	return ok && slices.Equal(p.targets, o.targets)
}

// An address is a pointer into memory that all entities share.
type address struct {
	base   *ir.Value // a Ptr
	offset *ir.Value // an I64
	valid  *ir.Value // the checks on the way here have passed, which lanes that are masked off cannot rely on
	nonNil *ir.Value
}

func (a address) parts() []*ir.Value { return []*ir.Value{a.offset, a.valid, a.nonNil} }

func (a address) withParts(parts []*ir.Value) value {
	return address{base: a.base, offset: parts[0], valid: parts[1], nonNil: parts[2]}
}

func (a address) hasShapeOf(other value) bool {
	o, ok := other.(address)
	return ok && a.base == o.base
}

// A slice is part of an array, which a local or an address points to. Only an address can skip its first elements.
type slice struct {
	array            value
	length, capacity *ir.Value
}

func (s slice) parts() []*ir.Value {
	return append([]*ir.Value{s.length, s.capacity}, s.array.parts()...)
}

func (s slice) withParts(parts []*ir.Value) value {
	return slice{array: s.array.withParts(parts[2:]), length: parts[0], capacity: parts[1]}
}

func (s slice) hasShapeOf(other value) bool {
	o, ok := other.(slice)
	return ok && s.array.hasShapeOf(o.array)
}

// A table is a large array in shared memory. It needs no copy, as nothing writes there.
type table struct{ address }

func (a table) withParts(parts []*ir.Value) value { return table{a.address.withParts(parts).(address)} }

func (a table) hasShapeOf(other value) bool {
	o, ok := other.(table)
	return ok && a.base == o.base
}

// static is embedded in the values that are wholly known at compile time.
type static struct{}

func (static) parts() []*ir.Value { return nil }

// A closure is a function and what it has captured.
type closure struct {
	static
	fn       *ssa.Function
	bindings []value
}

func (c *closure) withParts([]*ir.Value) value { return c }

func (c *closure) hasShapeOf(other value) bool {
	o, ok := other.(*closure)
	return ok && (c == o || c.fn == o.fn && len(c.bindings) == 0)
}

// neighbours is the rule's rule.Near, and also the iterator over it.
type neighbours struct{ static }

func (n neighbours) withParts([]*ir.Value) value { return n }
func (n neighbours) hasShapeOf(other value) bool { return other == n }

// An unusable is a value that a rule may pass around and no more, such as a string in its settings, or nil.
type unusable struct {
	static
	typ types.Type
}

func (u unusable) withParts([]*ir.Value) value { return u }

func (unusable) hasShapeOf(other value) bool {
	_, ok := other.(unusable)
	return ok
}

const nilRemedy = "in place of a pointer that may be nil, keep the value or its index, and a bool"

// refuse gives up because a value cannot be used.
func (t *translator) refuse(v value) {
	u, ok := v.(unusable)
	if !ok {
		t.fail("a rule cannot use this value so", "work with numbers, structs and small arrays")
	}
	remedy := "work with numbers, structs and small arrays"
	switch u.typ.Underlying().(type) {
	case *types.Array:
		remedy = "keep an array of more than 64 numbers in env, where a rule can read it"
	case *types.Map:
		remedy = "use a slice or an array in env, indexed by a number"
	case *types.Signature, *types.Interface:
		remedy = "call a function by its name, and choose between several with a switch"
	case *types.Pointer:
		remedy = nilRemedy
	case *types.Slice:
		remedy = "give it a value where it is declared, and take tables from env"
	}
	t.fail("a rule cannot use this "+t.describe(u.typ), remedy)
}

// numberIn returns the number that a value is.
func (t *translator) numberIn(v value) *ir.Value {
	n, ok := v.(number)
	if !ok {
		t.refuse(v)
	}
	return n.Value
}

func (t *translator) zero(typ types.Type) value {
	return build(typ, 0, func(typ types.Type, _ int) value {
		if n, ok := numberOf(typ); ok {
			return number{t.Const(n.Type, 0)}
		}
		return unusable{typ: typ}
	})
}

// choose returns yes where a condition holds, and otherwise no.
func (t *translator) choose(cond *ir.Value, yes, no value) value {
	if cond.IsOnes() {
		return yes
	}
	if !yes.hasShapeOf(no) {
		t.failVarying()
	}
	parts := slices.Clone(yes.parts())
	for i, other := range no.parts() {
		parts[i] = t.Op(ir.Select, cond, parts[i], other)
	}
	return yes.withParts(parts)
}

func (t *translator) failVarying() {
	t.fail("which pointer, slice or function this is depends on the entity",
		"choose between the values instead, or index one table")
}
