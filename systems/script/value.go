package script

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/script/internal/lua"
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
func (n *node) fieldIndex(key lua.Value) int {
	return slices.IndexFunc(n.parts, func(p *node) bool { return key.Is(p.Key()) && n.Kind() != soa.Array })
}

// partIndex returns the index of the part that a key names or numbers, which must exist.
func (r *runner) partIndex(n *node, key lua.Value) int {
	if i, ok := key.Number(); ok && i >= 1 && i <= float64(len(n.parts)) && n.Kind() != soa.Struct {
		return int(i) - 1
	}
	i := n.fieldIndex(key)
	if i < 0 && n.Kind() == soa.Array {
		r.Raise("%s has the elements 1 to %d, and not %s", n.path, len(n.parts), r.describe(key))
	} else if i < 0 {
		var keys []string
		for _, p := range n.parts {
			keys = append(keys, p.Key())
		}
		r.Raise("%s has no field %s; it has %s", n.path, r.describe(key), strings.Join(keys, ", "))
	}
	return i
}

func (r *runner) value(v view) lua.Value {
	switch e := v.entity; v.Kind() {
	case soa.Bool:
		return lua.Bool(v.Bool(e))
	case soa.Int:
		return lua.Number(float64(v.Int(e)))
	case soa.Uint:
		return lua.Number(float64(v.Uint(e)))
	case soa.Float:
		return lua.Number(v.Float(e))
	case soa.Enum, soa.String:
		return r.NewString(v.Text(e))
	case soa.EntityRef:
		return r.entity(v.Entity(e))
	case soa.AssetRef:
		return r.NewString(r.schedule.Assets().Spell(v.Type(), v.UUID(e)))
	default:
		return r.NewUserdata(v, r.classes.view)
	}
}

// assign sets a field. A table sets only the parts that it has.
func (r *runner) assign(n *node, e soa.Entity, value lua.Value) {
	var err error
	number, isNumber := value.Number()
	switch kind := n.Kind(); {
	case kind == soa.Slice:
		r.assignList(n, e, value)
	case kind == soa.Bool && value.Type() == lua.TypeBool:
		n.SetBool(e, value.IsTrue())
	case kind >= soa.Int && kind <= soa.Float && isNumber:
		err = r.assignNumber(n, e, number)
	case (kind == soa.Enum || kind == soa.String) && value.Type() == lua.TypeString:
		r.assigned += int64(len(value.String()))
		err = n.SetText(e, value.String())
	case kind == soa.EntityRef && !value.IsTrue():
		n.SetEntity(e, soa.Entity{})
	case kind == soa.EntityRef && holds[soa.Entity](value):
		n.SetEntity(e, held[soa.Entity](value))
	case kind == soa.AssetRef && value.Type() == lua.TypeString:
		id, failure := r.schedule.Assets().Resolve(n.Type(), value.String())
		n.SetUUID(e, id)
		err = failure
	case kind >= soa.Vector && (value.Type() != lua.TypeBool || len(n.parts) == 0):
		r.assignParts(n, e, value)
	default:
		r.Raise("%s cannot be %s", n.path, r.describe(value))
	}
	if err != nil {
		r.Raise("%v", err)
	}
}

// assignQueued sets a value that waits to be spawned, added or published. Its strings and lists count as the script's
// memory, since they can be of any size. The rest is bounded by the limit on instructions.
func (r *runner) assignQueued(n *node, value lua.Value) {
	r.assigned = 0
	r.assign(n, soa.Entity{}, value)
	r.Keep(int(min(r.assigned, 1<<30)))
}

func (r *runner) assignNumber(n *node, e soa.Entity, x float64) error {
	switch whole := x == math.Trunc(x) && math.Abs(x) <= 1<<53; {
	case n.Kind() == soa.Float && math.IsNaN(x):
		return n.SetFloat(e, math.NaN()) // the sign of a computed NaN depends on the CPU
	case n.Kind() == soa.Float:
		return n.SetFloat(e, x)
	case !whole || n.Kind() == soa.Uint && x < 0:
		r.Raise("%s holds whole numbers, and cannot be %v", n.path, x)
	case n.Kind() == soa.Uint:
		return n.SetUint(e, uint64(x))
	}
	return n.SetInt(e, int64(x))
}

func (r *runner) assignParts(n *node, e soa.Entity, value lua.Value) {
	table := value.Table()
	from := held[view](value)
	sameType := from.node != nil && from.Type() == n.Type()
	switch {
	case table != nil:
		for k, v := range table.All() {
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
			r.Raise("%s has %d numbers, and cannot be a vector of %d", n.path, len(n.parts), v.n)
		}
		for i, part := range n.parts {
			r.assign(part, e, lua.Number(float64(v.x[i])))
		}
	case value != lua.Bool(true): // which stands for a tag
		r.Raise("%s cannot be %s; give it a table", n.path, r.describe(value))
	}
}

// bound is what userdata can hold.
type bound interface{ soa.Entity | view | vector }

func holds[T bound](value lua.Value) (ok bool) {
	if data := value.Userdata(); data != nil {
		_, ok = data.Data.(T)
	}
	return ok
}

// held returns zero if the value is something else.
func held[T bound](value lua.Value) (inside T) {
	if data := value.Userdata(); data != nil {
		inside, _ = data.Data.(T)
	}
	return inside
}

// viewClass has the arithmetic of vectors, as a view may show one.
func (r *runner) viewClass() *lua.Class {
	class := r.vectorClass()
	class.Index = func(*lua.State) int { return r.Return(r.indexView(held[view](r.Arg(1)), r.Arg(2))) }
	class.NewIndex = func(*lua.State) int {
		v := held[view](r.Arg(1))
		r.mustWriteThrough(v)
		if v.Kind() == soa.Slice {
			r.setElement(v, r.Arg(2), r.Arg(3))
		} else {
			r.setPart(v, r.partIndex(v.node, r.Arg(2)), r.Arg(3))
		}
		return 0
	}
	class.Len = func(*lua.State) int { return r.Return(lua.Int(held[view](r.Arg(1)).length())) }
	return class
}

// indexView returns a part, an element or a method.
func (r *runner) indexView(v view, key lua.Value) lua.Value {
	if v.Kind() == soa.Slice {
		return r.indexList(v, key)
	}
	if v.Kind() == soa.Vector && key.Type() == lua.TypeString {
		if method, ok := r.methods.vector[key.String()]; ok {
			return method
		}
	}
	if key.Is("copy") && v.fieldIndex(key) < 0 {
		return r.methods.copy
	}
	return r.partValue(v, r.partIndex(v.node, key))
}
