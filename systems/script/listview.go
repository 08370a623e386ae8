package script

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/skein/skein/soa"
)

// A view of a list's element must behave like a reference to a table within a Lua table, or else a swap such as
// `p[1], p[2] = p[2], p[1]` would read an element that it has just overwritten. So a run makes one view of each list,
// element and part of an element, and each view knows those of its parts:
//
//	runner.lists ──▶ e.route ──▶ e.route[1]
//	                         ──▶ (none made yet)
//	                         ──▶ e.route[3] ──▶ e.route[3].at
//
// When an insertion or a removal moves an element, its views are pointed at the new index. Before anything is replaced
// or removed, its view is frozen: it reads all its parts, and from then on gives those and refuses to be written.

// A listKey names one entity's list.
type listKey struct {
	component *component
	entity    soa.Entity
}

// knownParts is what a view of a list, or of something in one, has handed out.
type knownParts struct {
	parts  []lua.LValue // by index: the view of a part, or nil; later ones may be missing
	frozen bool         // parts is complete, with scalars too, and the world is no longer asked
}

func (k *knownParts) at(i int) lua.LValue {
	if i < len(k.parts) {
		return k.parts[i]
	}
	return nil
}

func (k *knownParts) set(i int, part lua.LValue) {
	for len(k.parts) <= i {
		k.parts = append(k.parts, nil)
	}
	k.parts[i] = part
}

// listView returns the run's one view of an entity's list.
func (r *runner) listView(c *component, e soa.Entity) lua.LValue {
	key := listKey{component: c, entity: e}
	if r.lists[key] == nil {
		r.lists[key] = r.value(view{node: c.node, entity: e, owner: c, known: new(knownParts)})
	}
	return r.lists[key]
}

func (v view) isFrozen() bool { return v.known != nil && v.known.frozen }

// length returns how many parts or elements v has.
func (v view) length() int {
	switch {
	case v.isFrozen():
		return len(v.known.parts)
	case v.Kind() == soa.Slice:
		return v.Len(v.entity)
	default:
		return len(v.parts)
	}
}

// child returns the node of a part or an element.
func (n *node) child(i int) *node {
	if n.Kind() == soa.Slice {
		return n.element(i)
	}
	return n.parts[i]
}

// partValue returns a part or an element of any view.
func (r *runner) partValue(v view, i int) lua.LValue {
	part := view{node: v.child(i), entity: v.entity, owner: v.owner}
	switch {
	case v.known == nil:
		return r.value(part)
	case v.known.at(i) != nil:
		return v.known.at(i)
	case part.Kind() < soa.Vector:
		return r.value(part) // a scalar, which is a copy already
	}
	part.known = new(knownParts)
	v.known.set(i, r.value(part))
	return v.known.at(i)
}

// setPart sets a part or an element of any view.
func (r *runner) setPart(v view, i int, value lua.LValue) {
	if v.known != nil && v.known.at(i) != nil {
		r.freeze(v.known.at(i))
		v.known.set(i, nil)
	}
	r.assign(v.child(i), v.entity, value)
}

// freeze makes a view within a list keep the value that it shows now. It leaves any other value alone.
func (r *runner) freeze(value lua.LValue) {
	v := held[view](value)
	if v.known == nil || v.known.frozen {
		return
	}
	for i := range v.length() {
		part := r.partValue(v, i)
		r.freeze(part)
		v.known.set(i, part)
	}
	v.known.frozen = true
}

// renumber points the views of v's parts, from the given one on, at the indices that they now have.
func (v view) renumber(first int) {
	for i := first; i < len(v.known.parts); i++ {
		data, ok := v.known.parts[i].(*lua.LUserData)
		if !ok {
			continue
		}
		part := held[view](data)
		part.node = v.child(i)
		data.Value = part
		part.renumber(0)
	}
}

func (r *runner) mustWriteThrough(v view) {
	r.mustWrite(v.owner, v.path)
	if v.isFrozen() {
		r.RaiseError("%s has been replaced or removed, so this view of it can only be read; "+
			"take a new one from the entity", v.path)
	}
}
