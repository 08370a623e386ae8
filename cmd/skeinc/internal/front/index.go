package front

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// mostTableBytes is how far the offsets of a gather reach.
const mostTableBytes = 1<<31 - 16

// sliceOf returns a slice as it is, or the whole of an array that is given by value or by a pointer.
func (t *translator) sliceOf(v value, typ types.Type) (s slice, element types.Type) {
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		typ = pointer.Elem()
		if !isRecord(typ) {
			v = t.load(v, typ)
		}
	}
	switch v := v.(type) {
	case slice:
		return v, elementOf(typ)
	case table:
		s.array = v.address
	case record:
		s.array = t.declare(typ, v)
	case local, address:
		s.array = v
	default:
		t.refuse(v)
	}
	s.length = t.Int(ir.I64, int(typ.Underlying().(*types.Array).Len()))
	s.capacity = s.length
	return s, elementOf(typ)
}

// elementAddress returns a pointer to an element of an array or a slice.
func (t *translator) elementAddress(container value, typ types.Type, index *ir.Value) value {
	s, element := t.sliceOf(container, typ)
	index = t.To(ir.I64, ir.Convert, index)
	inRange := t.Op(ir.Less, t.unsigned(index), t.unsigned(s.length))
	t.check(inRange, "index out of range")
	if array, ok := s.array.(local); ok {
		return t.localElement(array, index)
	}
	a := t.skip(s, element, index)
	a.valid = t.Op(ir.And, a.valid, inRange)
	return a
}

func (t *translator) unsigned(x *ir.Value) *ir.Value { return t.To(ir.U64, ir.Bitcast, x) }

// skip returns the address some elements into a slice of shared memory.
func (t *translator) skip(s slice, element types.Type, count *ir.Value) address {
	size := max(1, int(sizes.Sizeof(element)))
	a := s.array.(address)
	if t.vector {
		fits := t.Op(ir.LessEqual, s.capacity, t.Int(ir.I64, mostTableBytes/size))
		t.check(fits, "a table of over 2 GiB")
		a.valid = t.Op(ir.And, a.valid, fits)
	}
	return t.advance(a, t.Op(ir.Mul, count, t.Int(ir.I64, size)))
}

func (t *translator) localElement(array local, index *ir.Value) (element local) {
	for i, target := range array.targets {
		for j, member := range target.members {
			if holds := t.Op(ir.And, array.holds[i], t.Op(ir.Equal, index, t.Int(ir.I64, j))); !holds.Is(0) {
				element.targets = append(element.targets, member)
				element.holds = append(element.holds, holds)
			}
		}
	}
	if len(element.targets) == 0 {
		t.fail("this index is always out of range", "mend it")
	}
	return element
}

func (c *call) reslice(instr *ssa.Slice) value {
	s, element := c.sliceOf(c.value(instr.X), instr.X.Type())
	bound := func(given ssa.Value, otherwise *ir.Value) *ir.Value {
		if given == nil {
			return otherwise
		}
		return c.To(ir.I64, ir.Convert, c.number(given))
	}
	low, high, limit := bound(instr.Low, c.Int(ir.I64, 0)), bound(instr.High, s.length), bound(instr.Max, s.capacity)
	inRange := c.Bool(true)
	for _, pair := range [][2]*ir.Value{{low, high}, {high, limit}, {limit, s.capacity}} {
		inRange = c.Op(ir.And, inRange, c.Op(ir.LessEqual, c.unsigned(pair[0]), c.unsigned(pair[1])))
	}
	c.check(inRange, "slice bounds out of range")
	result := slice{array: s.array, length: c.Op(ir.Sub, high, low), capacity: c.Op(ir.Sub, limit, low)}
	if _, isShared := s.array.(address); isShared {
		a := c.skip(s, element, low)
		a.valid = c.Op(ir.And, a.valid, inRange)
		result.array = a
	} else if !low.Is(0) {
		c.fail("a slice of a rule's own array must begin at 0", "add the start to each index instead")
	}
	return result
}
