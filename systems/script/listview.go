package script

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/script/internal/lua"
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
	parts  []lua.Value // by index: the view of a part, or nil; later ones may be missing
	frozen bool        // parts is complete, with scalars too, and the world is no longer asked
}

func (k *knownParts) at(i int) lua.Value {
	if i < len(k.parts) {
		return k.parts[i]
	}
	return lua.Nil
}

func (k *knownParts) set(i int, part lua.Value) {
	for len(k.parts) <= i {
		k.parts = append(k.parts, lua.Nil)
	}
	k.parts[i] = part
}

// listView returns the run's one view of an entity's list.
func (r *runner) listView(c *component, e soa.Entity) lua.Value {
	key := listKey{component: c, entity: e}
	if r.lists[key].IsNil() {
		r.lists[key] = r.value(view{node: c.node, entity: e, owner: c, known: new(knownParts)})
	}
	return r.lists[key]
}

// Held makes the parts that a view keeps count towards the script's memory.
func (v view) Held() []lua.Value {
	if v.known == nil {
		return nil
	}
	return v.known.parts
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
func (r *runner) partValue(v view, i int) lua.Value {
	part := view{node: v.child(i), entity: v.entity, owner: v.owner}
	switch {
	case v.known == nil:
		return r.value(part)
	case v.known.frozen || !v.known.at(i).IsNil():
		return v.known.at(i)
	case part.Kind() < soa.Vector:
		return r.value(part) // a scalar, which is a copy already
	}
	part.known = new(knownParts)
	v.known.set(i, r.value(part))
	return v.known.at(i)
}

// setPart sets a part or an element of any view.
func (r *runner) setPart(v view, i int, value lua.Value) {
	if v.known != nil && !v.known.at(i).IsNil() {
		r.freeze(v.known.at(i))
		v.known.set(i, lua.Nil)
	}
	r.assign(v.child(i), v.entity, value)
}

// freeze makes a view within a list keep the value that it shows now. It leaves any other value alone.
func (r *runner) freeze(value lua.Value) {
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
	r.Allocated(len(v.known.parts))
}

// renumber points the views of v's parts, from the given one on, at the indices that they now have.
func (v view) renumber(first int) {
	for i := first; i < len(v.known.parts); i++ {
		data := v.known.parts[i].Userdata()
		if data == nil {
			continue
		}
		part := held[view](v.known.parts[i])
		part.node = v.child(i)
		data.Data = part
		part.renumber(0)
	}
}

func (r *runner) mustWriteThrough(v view) {
	r.mustWrite(v.owner, v.path)
	if v.isFrozen() {
		r.Raise("%s has been replaced or removed, so this view of it can only be read; "+
			"take a new one from the entity", v.path)
	}
}
