package scene

// An entity with a prefab draws nothing itself, so its hidden and tint are passed on to the entities that came from
// the prefab: its parts. A part remembers what it had of its own, and gets that back when its holders have neither.

import (
	"image/color"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/visibility"
)

// An appearance is an entity's components hidden and tint. The zero value is having neither.
type appearance struct {
	Hidden, Tinted bool
	Tint           color.NRGBA
}

// under returns how something looks inside a holder.
func (a appearance) under(holder appearance) appearance {
	a.Hidden = a.Hidden || holder.Hidden
	switch {
	case !holder.Tinted:
	case !a.Tinted:
		a.Tinted = true
		a.Tint = holder.Tint
	default:
		times := func(x, y uint8) uint8 { return uint8((int(x)*int(y) + 127) / 255) }
		own, outer := a.Tint, holder.Tint
		a.Tint = color.NRGBA{
			R: times(own.R, outer.R), G: times(own.G, outer.G), B: times(own.B, outer.B), A: times(own.A, outer.A),
		}
	}
	return a
}

// An inheritance is what a part's appearance was last made from.
type inheritance struct {
	Own, Holders appearance
}

// An inheritor keeps the parts of prefabs in step with their holders.
type inheritor struct {
	*expander
	visible     *visibility.Visibility
	inheritance soa.Component[inheritance, []inheritance] // only parts whose holders have an appearance have this

	givers, heirs *soa.Query   // holders with an appearance, and parts with an inheritance
	parts         []soa.Entity // is reused by passOn
}

func (h *inheritor) init(x *expander, access *soa.Access) {
	h.expander = x
	h.visible = visibility.Module.Use(x.schedule)
	h.inheritance = soa.Whole[inheritance](x.world, "scene.inheritance", soa.Hidden)
	h.givers = access.Query().With(x.expanded).WithAny(h.visible.Hidden, h.visible.Tint)
	h.heirs = access.Query().With(h.inheritance)
}

// passOn changes only the parts that are out of step, so that static ones stay cached.
func (h *inheritor) passOn() {
	if h.givers.Count() == 0 && h.heirs.Count() == 0 {
		return
	}
	h.parts = h.inner.AppendEntities(h.parts[:0])
	for _, part := range h.parts {
		var holders appearance
		for holder, ok := h.holderOf(part); ok; holder, ok = h.holderOf(holder) {
			holders = holders.under(h.own(holder))
		}
		last, _ := h.inheritance.Get(part)
		if holders == (appearance{}) && last == (inheritance{}) {
			continue
		}
		next := inheritance{Own: h.own(part), Holders: holders}
		h.show(part, next.Own.under(holders))
		if holders == (appearance{}) {
			h.inheritance.Remove(part)
		} else if next != last {
			h.inheritance.Add(part, next)
		}
	}
}

func (h *inheritor) shown(e soa.Entity) appearance {
	tint, tinted := h.visible.Tint.Get(e)
	return appearance{Hidden: h.visible.Hidden.Has(e), Tinted: tinted, Tint: tint}
}

// own returns how an entity would look with no holders. What a system has changed since passOn counts as its own.
func (h *inheritor) own(e soa.Entity) appearance {
	own := h.shown(e)
	last, inherits := h.inheritance.Get(e)
	if !inherits {
		return own
	}
	given := last.Own.under(last.Holders)
	if own.Hidden == given.Hidden {
		own.Hidden = last.Own.Hidden
	}
	if own.Tinted == given.Tinted && own.Tint == given.Tint {
		own.Tinted = last.Own.Tinted
		own.Tint = last.Own.Tint
	}
	return own
}

func (h *inheritor) show(e soa.Entity, a appearance) {
	if a == h.shown(e) {
		return
	}
	if a.Hidden {
		h.world.Add(e, h.visible.Hidden.Zero())
	} else {
		h.visible.Hidden.Remove(e)
	}
	if a.Tinted {
		h.visible.Tint.Add(e, a.Tint)
	} else {
		h.visible.Tint.Remove(e)
	}
}
