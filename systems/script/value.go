package script

import (
	"math"
	"reflect"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/skein/skein/soa"
)

// A node is a field with its parts looked up.
type node struct {
	soa.Field
	path  string // as a script would write it
	parts []*node

	elements []*node // of a list, as far as they have been used
}

func newNode(path string, f soa.Field) *node {
	n := &node{Field: f, path: path}
	for _, part := range f.Fields() {
		if part.Saved() && f.Kind() == soa.Array {
			n.parts = append(n.parts, newNode(path+"[]", part))
		} else if part.Saved() {
			n.parts = append(n.parts, newNode(path+"."+part.Key(), part))
		}
	}
	return n
}

// A view is a struct, vector, array or list in the world. Setting its parts sets the component.
type view struct {
	*node
	entity soa.Entity
	owner  *component  // nil for an event
	known  *knownParts // nil unless it is a list or lies in one; see listview.go
}

// isSequence reports whether the parts go by number alone.
func (n *node) isSequence() bool { return n.Kind() == soa.Slice || n.Kind() == soa.Array }

// isFloat32Vector reports whether a vector can hold the value exactly.
func (n *node) isFloat32Vector() bool {
	return n.Kind() == soa.Vector && n.parts[0].Type().Kind() == reflect.Float32
}

// fieldIndex returns the index of the part that a key names, or -1.
func (n *node) fieldIndex(key lua.LValue) int {
	return slices.IndexFunc(n.parts, func(p *node) bool { return lua.LString(p.Key()) == key && n.Kind() != soa.Array })
}

// partIndex returns the index of the part that a key names or numbers, which must exist.
func (r *runner) partIndex(n *node, key lua.LValue) int {
	if i, ok := key.(lua.LNumber); ok && i >= 1 && i <= lua.LNumber(len(n.parts)) && n.Kind() != soa.Struct {
		return int(i) - 1
	}
	i := n.fieldIndex(key)
	if i < 0 && n.Kind() == soa.Array {
		r.RaiseError("%s has the elements 1 to %d, and not %s", n.path, len(n.parts), r.describe(key))
	} else if i < 0 {
		var keys []string
		for _, p := range n.parts {
			keys = append(keys, p.Key())
		}
		r.RaiseError("%s has no field %s; it has %s", n.path, r.describe(key), strings.Join(keys, ", "))
	}
	return i
}

func (r *runner) value(v view) lua.LValue {
	switch e := v.entity; v.Kind() {
	case soa.Bool:
		return lua.LBool(v.Bool(e))
	case soa.Int:
		return lua.LNumber(v.Int(e))
	case soa.Uint:
		return lua.LNumber(v.Uint(e))
	case soa.Float:
		return lua.LNumber(v.Float(e))
	case soa.Enum, soa.String:
		return lua.LString(v.Text(e))
	case soa.EntityRef:
		return r.entity(v.Entity(e))
	case soa.AssetRef:
		return lua.LString(r.schedule.Assets().Spell(v.Type(), v.UUID(e)))
	default:
		return &lua.LUserData{Value: v, Metatable: r.metas.view}
	}
}

// assign sets a field. A table sets only the parts that it has.
func (r *runner) assign(n *node, e soa.Entity, value lua.LValue) {
	var err error
	switch kind := n.Kind(); {
	case kind == soa.Slice:
		r.assignList(n, e, value)
	case kind == soa.Bool && value.Type() == lua.LTBool:
		n.SetBool(e, lua.LVAsBool(value))
	case kind >= soa.Int && kind <= soa.Float && value.Type() == lua.LTNumber:
		err = r.assignNumber(n, e, float64(lua.LVAsNumber(value)))
	case (kind == soa.Enum || kind == soa.String) && value.Type() == lua.LTString:
		err = n.SetText(e, value.String())
	case kind == soa.EntityRef && lua.LVIsFalse(value):
		n.SetEntity(e, soa.Entity{})
	case kind == soa.EntityRef && holds[soa.Entity](value):
		n.SetEntity(e, held[soa.Entity](value))
	case kind == soa.AssetRef && value.Type() == lua.LTString:
		id, failure := r.schedule.Assets().Resolve(n.Type(), value.String())
		n.SetUUID(e, id)
		err = failure
	case kind >= soa.Vector && (value.Type() != lua.LTBool || len(n.parts) == 0):
		r.assignParts(n, e, value)
	default:
		r.RaiseError("%s cannot be %s", n.path, r.describe(value))
	}
	if err != nil {
		r.RaiseError("%v", err)
	}
}

func (r *runner) assignNumber(n *node, e soa.Entity, x float64) error {
	switch whole := x == math.Trunc(x) && math.Abs(x) <= 1<<53; {
	case n.Kind() == soa.Float:
		return n.SetFloat(e, x)
	case !whole || n.Kind() == soa.Uint && x < 0:
		r.RaiseError("%s holds whole numbers, and cannot be %v", n.path, x)
	case n.Kind() == soa.Uint:
		return n.SetUint(e, uint64(x))
	}
	return n.SetInt(e, int64(x))
}

func (r *runner) assignParts(n *node, e soa.Entity, value lua.LValue) {
	table, isTable := value.(*lua.LTable)
	from := held[view](value)
	sameType := from.node != nil && from.Type() == n.Type()
	switch {
	case isTable:
		for k, v := table.Next(lua.LNil); k != lua.LNil; k, v = table.Next(k) {
			r.assign(n.parts[r.partIndex(n, k)], e, v)
		}
	case sameType && (n.Kind() != soa.Vector || from.known != nil):
		// A vector from a list comes this way too, so that moving an element does not round it to float32.
		for i, part := range n.parts {
			r.assign(part, e, r.partValue(from, i))
		}
	case n.Kind() == soa.Vector && (holds[vector](value) || holds[view](value)):
		v := r.vector(value)
		if v.n != len(n.parts) {
			r.RaiseError("%s has %d numbers, and cannot be a vector of %d", n.path, len(n.parts), v.n)
		}
		for i, part := range n.parts {
			r.assign(part, e, lua.LNumber(v.x[i]))
		}
	case value != lua.LTrue: // which stands for a tag
		r.RaiseError("%s cannot be %s; give it a table", n.path, r.describe(value))
	}
}

// bound is what userdata can hold.
type bound interface{ soa.Entity | view | vector }

func holds[T bound](value lua.LValue) bool {
	data, ok := value.(*lua.LUserData)
	if ok {
		_, ok = data.Value.(T)
	}
	return ok
}

// held returns zero if the value is something else.
func held[T bound](value lua.LValue) (inside T) {
	if data, ok := value.(*lua.LUserData); ok {
		inside, _ = data.Value.(T)
	}
	return inside
}

func (r *runner) viewMeta() *lua.LTable {
	meta := r.vectorMeta()
	r.SetFuncs(meta, map[string]lua.LGFunction{
		"__index": func(*lua.LState) int {
			v := held[view](r.Get(1))
			if v.Kind() == soa.Slice {
				return r.result(r.indexList(v, r.Get(2)))
			}
			if method := r.metas.vector.RawGet(r.Get(2)); v.Kind() == soa.Vector && method != lua.LNil {
				return r.result(method)
			}
			if key := r.Get(2); key == lua.LString("copy") && v.fieldIndex(key) < 0 {
				return r.result(r.NewFunction(r.copyView))
			}
			return r.result(r.partValue(v, r.partIndex(v.node, r.Get(2))))
		},
		"__newindex": func(*lua.LState) int {
			v := held[view](r.Get(1))
			r.mustWriteThrough(v)
			if v.Kind() == soa.Slice {
				r.setElement(v, r.Get(2), r.Get(3))
			} else {
				r.setPart(v, r.partIndex(v.node, r.Get(2)), r.Get(3))
			}
			return 0
		},
		"__len": func(*lua.LState) int {
			return r.result(lua.LNumber(held[view](r.Get(1)).length()))
		},
	})
	return meta
}

func (r *runner) result(value lua.LValue) int {
	r.Push(value)
	return 1
}
