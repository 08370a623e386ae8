package front

import (
	"go/types"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// A slot is a variable. That of a record has a slot for each member. Any other keeps the shape of the first value
// that it is given, and has an ir.Var for each part.
type slot struct {
	typ     types.Type
	members []*slot
	shape   value
	vars    []*ir.Var
	written bool // through a pointer

	// A pointer's variable begins as nil, which has no shape. It is usable only below the block that first sets it.
	beganNil bool
	firstSet *ir.Block
}

func newSlot(typ types.Type) *slot {
	s := &slot{typ: typ}
	if isRecord(typ) {
		for _, m := range membersOf(typ) {
			s.members = append(s.members, newSlot(m.typ))
		}
	}
	return s
}

// declare returns a pointer to a new variable.
func (t *translator) declare(typ types.Type, initial value) local {
	s := newSlot(typ)
	t.set(s, initial)
	return local{targets: []*slot{s}, holds: []*ir.Value{t.Bool(true)}}
}

func (t *translator) set(s *slot, v value) {
	if isRecord(s.typ) {
		for i, member := range s.members {
			t.set(member, v.(record)[i])
		}
		return
	}
	if _, isUnusable := v.(unusable); isUnusable && s.shape == nil {
		s.beganNil = true
		return
	}
	if s.shape == nil {
		s.shape = v
		s.firstSet = t.Block()
		for _, part := range v.parts() {
			s.vars = append(s.vars, &ir.Var{Type: part.Type})
		}
	}
	if _, isNil := v.(unusable); isNil {
		t.refuse(v)
	}
	if !s.shape.hasShapeOf(v) {
		t.failVarying()
	}
	for i, part := range v.parts() {
		t.Set(s.vars[i], part)
	}
}

func (t *translator) get(s *slot) value {
	switch {
	case isRecord(s.typ):
		r := record{}
		for _, member := range s.members {
			r = append(r, t.get(member))
		}
		return r
	case s.shape == nil, s.beganNil && !s.firstSet.Dominates(t.Block()):
		return unusable{typ: s.typ}
	}
	var parts []*ir.Value
	for _, x := range s.vars {
		parts = append(parts, t.Get(x))
	}
	return s.shape.withParts(parts)
}

// leaves calls visit for each slot within s that is no record.
func (s *slot) leaves(offset int, visit func(leaf *slot, offset int)) {
	if !isRecord(s.typ) {
		visit(s, offset)
		return
	}
	for i, m := range membersOf(s.typ) {
		s.members[i].leaves(offset+m.offset, visit)
	}
}
