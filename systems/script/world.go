package script

import (
	"strings"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/script/internal/lua"
	"github.com/skein/skein/vec"
)

// This file is what a script can do to the simulation.

// entity returns one value for each entity, so that they compare and can be keys.
func (r *runner) entity(e soa.Entity) lua.Value {
	if e == (soa.Entity{}) {
		return lua.Nil
	}
	if r.entities[e].IsNil() {
		r.entities[e] = r.NewUserdata(e, r.classes.entity)
	}
	return r.entities[e]
}

func (r *runner) checkEntity(i int) soa.Entity {
	if !holds[soa.Entity](r.Arg(i)) {
		r.ArgError(i, "an entity is wanted")
	}
	return held[soa.Entity](r.Arg(i))
}

func (r *runner) mustRun() {
	if !r.running {
		r.Raise("the simulation can only be used inside step, each and on")
	}
}

func (r *runner) mustWrite(c *component, path string) {
	if c == nil || !c.write {
		r.Raise("%s can only be read; list its component in writes", path)
	}
}

// component takes an underscore for a space, so that any name can follow a dot.
func (r *runner) component(name string, singleton bool) *component {
	r.mustRun()
	c := r.current.components[name]
	if c == nil {
		c = r.current.components[strings.ReplaceAll(name, "_", " ")]
	}
	if c == nil {
		r.Raise("%q is not declared; list it in reads or writes", name)
	} else if (c.Storage() == soa.InSingleton) != singleton {
		r.Raise("a singleton is world.NAME, and a component is e.NAME; %q is the other", name)
	}
	return c
}

// holderClass serves entities, and the world for its singletons.
func (r *runner) holderClass(singleton bool) *lua.Class {
	return &lua.Class{
		Index: func(*lua.State) int {
			c, e := r.component(r.CheckString(2), singleton), held[soa.Entity](r.Arg(1))
			if !singleton && !c.Has(e) {
				return r.Return(lua.Nil)
			}
			if c.Kind() == soa.Slice {
				return r.Return(r.listView(c, e))
			}
			return r.Return(r.value(view{node: c.node, entity: e, owner: c}))
		},
		NewIndex: func(*lua.State) int {
			c, e := r.component(r.CheckString(2), singleton), held[soa.Entity](r.Arg(1))
			if r.mustWrite(c, c.path); !singleton && !c.Has(e) {
				r.Raise("%v has no %s; give it one with add", e, c.path)
			}
			if c.Kind() == soa.Slice {
				r.replaceList(c, e, r.Arg(3))
			} else {
				r.assign(c.node, e, r.Arg(3))
			}
			return 0
		},
	}
}

type draft struct {
	soa.Draft
	*node
}

func (r *runner) schema(name string) soa.Schema {
	s, ok := r.schedule.World().Schema(name)
	if !ok {
		s, ok = r.schedule.World().Schema(strings.ReplaceAll(name, "_", " "))
	}
	if !ok || s.Storage() == soa.InSingleton {
		r.Raise("there is no component %q", name)
	}
	return s
}

// values reads a table of components.
func (r *runner) values(arg int) (values []soa.Value) {
	table := r.CheckTable(arg)
	for k, v := range table.All() {
		name := r.describe(k)
		if r.drafts[name] == nil {
			d := r.schema(name).NewDraft()
			r.drafts[name] = &draft{d, newNode(name, d.Root())}
		}
		d := r.drafts[name]
		delete(r.drafts, name) // an error would leave it half set
		r.assignQueued(d.node, v)
		values, r.drafts[name] = append(values, d.Take()), d
	}
	return values
}

func (r *runner) later() *soa.Buffer {
	if r.mustRun(); !r.current.spawns {
		r.Raise("spawn, despawn, add and remove need spawns = true in the script's table")
	}
	return r.commands.At(0)
}

func (r *runner) worldFunctions() map[string]lua.Function {
	return map[string]lua.Function{
		"spawn": func(*lua.State) int {
			r.later().Spawn(r.values(1)...)
			return 0
		},
		"despawn": func(*lua.State) int {
			r.later().Despawn(r.checkEntity(1))
			return 0
		},
		"add": func(*lua.State) int {
			r.later().Add(r.checkEntity(1), r.values(2)...)
			return 0
		},
		"remove": func(*lua.State) int {
			r.later().Remove(r.checkEntity(1), r.schema(r.CheckString(2)))
			return 0
		},
		"alive": func(*lua.State) int {
			return r.Return(lua.Bool(r.schedule.World().Alive(held[soa.Entity](r.Arg(1)))))
		},
		"entities": r.find,
		"publish":  r.publish,
		"step_number": func(*lua.State) int {
			r.mustRun()
			return r.Return(lua.Number(float64(r.ctx.Step())))
		},
	}
}

func (r *runner) find(*lua.State) int {
	r.mustRun()
	var names []string
	for i := range max(1, r.Top()) {
		names = append(names, r.CheckString(i+1))
	}
	key := r.JoinArguments("\x00")
	if r.queries[key] == nil {
		q := r.access.Query()
		for _, name := range names {
			q.With(r.schema(name))
		}
		r.queries[key] = q
	}
	list := r.NewTable()
	for i, e := range r.queries[key].AppendEntities(nil) {
		r.Set(list, lua.Int(i+1), r.entity(e))
	}
	r.Charge(list.Len())
	return r.Return(list.Value())
}

func (r *runner) publish(*lua.State) int {
	r.mustRun()
	e := r.current.publishers[r.CheckString(1)]
	if e == nil {
		r.Raise("the event %q is not declared; list it in publishes", r.CheckString(1))
	}
	if r.Top() > 1 {
		r.assignQueued(e.node, r.Arg(2))
	}
	e.publish()
	return 0
}

func (r *runner) inputFunctions() map[string]lua.Function {
	input := func() *systems.Input {
		r.mustRun()
		return r.ctx.Input()
	}
	key := func(test func(in *systems.Input, k systems.Key) bool) lua.Function {
		return func(*lua.State) int {
			k, ok := r.schedule.Device().Key(r.CheckString(1))
			if !ok {
				r.Raise(`there is no key or action %q; keys are named as in "w", "space" and "mouse_left"`,
					r.CheckString(1))
			}
			return r.Return(lua.Bool(test(input(), k)))
		}
	}
	pair := func(get func(in *systems.Input) vec.Vec2) lua.Function {
		return func(*lua.State) int {
			v := get(input())
			return r.give(vector{[4]float32{v.X, v.Y}, 2})
		}
	}
	return map[string]lua.Function{
		"down": key((*systems.Input).Down), "pressed": key((*systems.Input).Pressed), "released": key((*systems.Input).Released),
		"pointer": pair((*systems.Input).Pointer), "motion": pair((*systems.Input).Motion), "wheel": pair((*systems.Input).Wheel),
	}
}
