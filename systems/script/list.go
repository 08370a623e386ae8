package script

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"

	"github.com/skein/skein/soa"
)

// element returns the node of a list's element, counted from 0.
func (n *node) element(i int) *node {
	if i >= len(n.elements) {
		n.elements = append(n.elements, make([]*node, i+1-len(n.elements))...)
	}
	if n.elements[i] == nil {
		n.elements[i] = newNode(n.path+"[]", n.Element(i))
		n.elements[i].placeIn(n, i)
	}
	return n.elements[i]
}

func (n *node) placeIn(list *node, index int) {
	n.list = list
	n.index = index
	for _, part := range n.parts {
		part.placeIn(list, index)
	}
}

// mustExist raises an error for a view of an element that its list has since lost.
func (r *runner) mustExist(n *node, e soa.Entity) {
	if n.list != nil && n.index >= n.list.Len(e) {
		r.RaiseError("%s no longer has an element %d", n.list.path, n.index+1)
	}
}

// indexIn turns a Lua key from 1 to last into an index from 0.
func indexIn(key lua.LValue, last int) (i int, ok bool) {
	number, ok := key.(lua.LNumber)
	if !ok || !(number >= 1 && number <= lua.LNumber(last)) || number != lua.LNumber(int(number)) {
		return 0, false
	}
	return int(number) - 1, true
}

func (r *runner) mustIndex(list *node, key lua.LValue, last int) int {
	i, ok := indexIn(key, last)
	if !ok {
		r.RaiseError("%s takes an index from 1 to %d here, and not %s", list.path, last, r.describe(key))
	}
	return i
}

// indexList returns an element or a method. As for a table, a number past the end gives nil.
func (r *runner) indexList(v view, key lua.LValue) lua.LValue {
	if i, ok := indexIn(key, v.Len(v.entity)); ok {
		return r.value(view{node: v.element(i), entity: v.entity, owner: v.owner})
	}
	switch {
	case key == lua.LString("insert"):
		return r.NewFunction(r.insertElement)
	case key == lua.LString("remove"):
		return r.NewFunction(r.removeElement)
	case key.Type() != lua.LTNumber:
		r.RaiseError("%s is a list, and has no field %s; it has insert, remove and numbers", v.path, r.describe(key))
	}
	return lua.LNil
}

// setElement sets an element, or appends one just past the end.
func (r *runner) setElement(v view, key, value lua.LValue) {
	length := v.Len(v.entity)
	i := r.mustIndex(v.node, key, length+1)
	if i == length {
		r.setLen(v.node, v.entity, length+1)
	}
	r.assign(v.element(i), v.entity, value)
}

func (r *runner) setLen(list *node, e soa.Entity, length int) {
	if err := list.SetLen(e, length); err != nil {
		r.RaiseError("%v", err)
	}
}

// receiver returns the list that a method was called on, which must be writable.
func (r *runner) receiver() view {
	v := held[view](r.Get(1))
	if v.node == nil || v.Kind() != soa.Slice {
		r.RaiseError("call a list's methods with a colon, as in e.path:insert(x)")
	}
	r.mustWrite(v.owner, v.path)
	return v
}

// insertElement is list:insert([index,] value), like table.insert.
func (r *runner) insertElement(*lua.LState) int {
	v := r.receiver()
	last := v.Len(v.entity)
	at, value := last, r.CheckAny(2)
	if r.GetTop() > 2 {
		at, value = r.mustIndex(v.node, r.Get(2), last+1), r.Get(3)
	}
	r.setElement(v, lua.LNumber(last+1), value)
	v.MoveElement(v.entity, last, at)
	return 0
}

// removeElement is list:remove([index]), like table.remove. It returns a copy of the element.
func (r *runner) removeElement(*lua.LState) int {
	v := r.receiver()
	last := v.Len(v.entity) - 1
	if last < 0 {
		return r.result(lua.LNil)
	}
	at := last
	if r.GetTop() > 1 {
		at = r.mustIndex(v.node, r.Get(2), last+1)
	}
	removed := r.detach(v.element(at), r.indexList(v, lua.LNumber(at+1)))
	v.MoveElement(v.entity, at, last)
	r.setLen(v.node, v.entity, last)
	return r.result(removed)
}

// assignList replaces all of a list's elements with those of a sequence or of a list.
func (r *runner) assignList(list *node, e soa.Entity, value lua.LValue) {
	var values []lua.LValue
	table, isTable := value.(*lua.LTable)
	switch from := held[view](value); {
	case isTable:
		length := table.Len()
		table.ForEach(func(key, _ lua.LValue) { r.mustIndex(list, key, length) })
		for i := range length {
			values = append(values, table.RawGetInt(i+1))
		}
	case from.node != nil && from.Kind() == soa.Slice:
		for i := range from.Len(from.entity) {
			values = append(values, r.indexList(from, lua.LNumber(i+1)))
		}
	default:
		r.RaiseError("%s is a list, and cannot be %s; give it a table", list.path, r.describe(value))
	}
	// The values may be views of the very elements that they replace.
	for i := range values {
		values[i] = r.detach(list.element(0), values[i])
	}
	r.setLen(list, e, 0)
	r.setLen(list, e, len(values))
	for i, value := range values {
		r.assign(list.element(i), e, value)
	}
}

// detach returns a value that is meant for a field of n's shape, with copies in place of any views.
func (r *runner) detach(n *node, value lua.LValue) lua.LValue {
	table, isTable := value.(*lua.LTable)
	from := held[view](value)
	switch {
	case len(n.parts) == 0 || !isTable && from.node == nil:
		return value
	case isTable:
		copied := r.NewTable()
		for k, v := table.Next(lua.LNil); k != lua.LNil; k, v = table.Next(k) {
			copied.RawSet(k, r.detach(r.part(n, k), v))
		}
		return copied
	case from.Kind() == soa.Vector && from.parts[0].Type().Kind() == reflect.Float32:
		return &lua.LUserData{Value: r.vector(value), Metatable: r.metas.vector}
	}
	copied := r.NewTable()
	for i, part := range from.parts {
		var key lua.LValue = lua.LString(part.Key())
		if from.Kind() == soa.Array {
			key = lua.LNumber(i + 1)
		}
		copied.RawSet(key, r.detach(part, r.value(view{node: part, entity: from.entity, owner: from.owner})))
	}
	return copied
}
