package script

import (
	"slices"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/script/internal/lua"
)

// This file is what a script can do to a list. Each change first tries its value on a draft, so that an error leaves
// the list as it was. It then tells the views that the script holds (listview.go), and only then writes.

// element returns the node of a list's element, counted from 0.
func (n *node) element(i int) *node {
	if i >= len(n.elements) {
		n.elements = append(n.elements, make([]*node, i+1-len(n.elements))...)
	}
	if n.elements[i] == nil {
		n.elements[i] = newNode(n.path+"[]", n.Element(i))
	}
	return n.elements[i]
}

// indexIn turns a Lua key from 1 to last into an index from 0.
func indexIn(key lua.Value, last int) (i int, ok bool) {
	number, ok := key.Number()
	if !ok || !(number >= 1 && number <= float64(last)) || number != float64(int(number)) {
		return 0, false
	}
	return int(number) - 1, true
}

func (r *runner) mustIndex(list *node, key lua.Value, last int) int {
	i, ok := indexIn(key, last)
	if !ok {
		r.Raise("%s takes an index from 1 to %d here, and not %s", list.path, last, r.describe(key))
	}
	return i
}

// indexList returns an element or a method. As for a table, a number past the end gives nil.
func (r *runner) indexList(v view, key lua.Value) lua.Value {
	if i, ok := indexIn(key, v.length()); ok {
		return r.partValue(v, i)
	}
	switch {
	case key.Is("insert"):
		return r.methods.insert
	case key.Is("remove"):
		return r.methods.remove
	case key.Is("copy"):
		return r.methods.copy
	case key.Type() != lua.TypeNumber:
		r.Raise("%s is a list, and has no field %s; it has insert, remove, copy and numbers",
			v.path, r.describe(key))
	}
	return lua.Nil
}

// trialList returns a list of c's type that belongs to no entity.
func (c *component) trialList() *node {
	if c.trial == nil {
		c.trial = newNode(c.path, c.NewDraft().Root())
	}
	return c.trial
}

// mustFitElement raises the error that assigning a value to an element of the list would.
func (r *runner) mustFitElement(list view, value lua.Value) {
	trial := list.owner.trialList()
	r.setLen(trial, soa.Entity{}, 1)
	r.assign(trial.element(0), soa.Entity{}, value)
}

// setElement sets an element, or appends one just past the end.
func (r *runner) setElement(v view, key, value lua.Value) {
	length := v.length()
	i := r.mustIndex(v.node, key, length+1)
	r.mustFitElement(v, value)
	if i == length {
		r.setLen(v.node, v.entity, length+1)
	}
	r.setPart(v, i, value)
}

func (r *runner) setLen(list *node, e soa.Entity, length int) {
	if err := list.SetLen(e, length); err != nil {
		r.Raise("%v", err)
	}
}

// receiver returns the list that a method was called on, which must be writable.
func (r *runner) receiver() view {
	v := held[view](r.Arg(1))
	if v.node == nil || v.Kind() != soa.Slice {
		r.Raise("call a list's methods with a colon, as in e.path:insert(x)")
	}
	r.mustWriteThrough(v)
	return v
}

// insertElement is list:insert([index,] value), like table.insert.
func (r *runner) insertElement(*lua.State) int {
	v := r.receiver()
	last := v.length()
	at, value := last, r.CheckAny(2)
	if r.Top() > 2 {
		at, value = r.mustIndex(v.node, r.Arg(2), last+1), r.Arg(3)
	}
	r.setElement(v, lua.Int(last+1), value)
	v.MoveElement(v.entity, last, at)
	if at < len(v.known.parts) {
		v.known.parts = slices.Insert(v.known.parts, at, lua.Nil)
		v.renumber(at)
	}
	return 0
}

// removeElement is list:remove([index]), like table.remove. It returns a copy of the element.
func (r *runner) removeElement(*lua.State) int {
	v := r.receiver()
	last := v.length() - 1
	if last < 0 {
		return r.Return(lua.Nil)
	}
	at := last
	if r.Top() > 1 {
		at = r.mustIndex(v.node, r.Arg(2), last+1)
	}
	removed := r.partValue(v, at)
	r.freeze(removed)
	v.MoveElement(v.entity, at, last)
	r.setLen(v.node, v.entity, last)
	if at < len(v.known.parts) {
		v.known.parts = slices.Delete(v.known.parts, at, at+1)
		v.renumber(at)
	}
	return r.Return(r.copyOf(removed))
}

// replaceList is an assignment to the whole of an entity's list.
func (r *runner) replaceList(c *component, e soa.Entity, value lua.Value) {
	r.assignList(c.trialList(), soa.Entity{}, value)
	key := listKey{component: c, entity: e}
	r.freeze(r.lists[key])
	delete(r.lists, key)
	r.assignList(c.node, e, value)
}

// elementSize is the bytes that an element of a list counts as, like one of a table.
const elementSize = 24

// assignList replaces all of a list's elements with those of a sequence or of a list. No view within the value may
// still show the list itself.
func (r *runner) assignList(list *node, e soa.Entity, value lua.Value) {
	var values []lua.Value
	table := value.Table()
	switch from := held[view](value); {
	case table != nil:
		length := table.Len()
		r.Charge(length)
		for key := range table.All() {
			r.mustIndex(list, key, length)
		}
		for i := range length {
			values = append(values, table.At(i+1))
		}
	case from.node != nil && from.Kind() == soa.Slice:
		r.Charge(from.length())
		for i := range from.length() {
			values = append(values, r.partValue(from, i))
		}
	default:
		r.Raise("%s is a list, and cannot be %s; give it a table", list.path, r.describe(value))
	}
	r.assigned += int64(len(values)) * elementSize
	r.setLen(list, e, 0)
	r.setLen(list, e, len(values))
	for i, value := range values {
		r.assign(list.element(i), e, value)
	}
}

// copyView is view:copy() for a list, an array or a struct.
func (r *runner) copyView(*lua.State) int {
	if !holds[view](r.Arg(1)) {
		r.Raise("call copy with a colon, as in e.path:copy()")
	}
	return r.Return(r.copyOf(r.Arg(1)))
}

// copyOf returns a view's value as plain tables and vectors. Any other value is its own copy.
func (r *runner) copyOf(value lua.Value) lua.Value {
	from := held[view](value)
	switch {
	case from.node == nil:
		return value
	case from.isFloat32Vector():
		return r.NewUserdata(r.vector(value), r.classes.vector)
	}
	copied := r.NewTable()
	for i := range from.length() {
		part := r.copyOf(r.partValue(from, i))
		if part.IsNil() {
			part = lua.Bool(false) // no entity; a table cannot hold nil, and would lose the element or field
		}
		if from.isSequence() {
			r.Set(copied, lua.Int(i+1), part)
		} else {
			r.Set(copied, r.NewString(from.parts[i].Key()), part)
		}
	}
	r.Charge(from.length())
	return copied.Value()
}

// overSequences extends Lua's ipairs or pairs to views of lists and arrays.
func (r *runner) overSequences(overTables lua.Value) lua.Function {
	next := lua.Function(r.nextElement).Value()
	return func(*lua.State) int {
		if v := held[view](r.Arg(1)); v.node != nil && v.isSequence() {
			return r.Return(next, r.Arg(1), lua.Int(0))
		}
		return r.Delegate(overTables)
	}
}

// nextElement is the iterator of overSequences. It goes by the length, so an element that is no entity does not end it.
func (r *runner) nextElement(*lua.State) int {
	v := held[view](r.Arg(1))
	if v.node == nil || !v.isSequence() {
		r.ArgError(1, "a list is wanted")
	}
	key := lua.Number(r.CheckNumber(2) + 1)
	i, ok := indexIn(key, v.length())
	if !ok {
		return r.Return(lua.Nil)
	}
	return r.Return(key, r.partValue(v, i))
}
