package scene

import (
	"fmt"
	"os"

	"github.com/skein/skein/soa"
)

// holderOf returns the entity whose prefab another came from, or false if it came from none.
func (x *expander) holderOf(part soa.Entity) (soa.Entity, bool) {
	depth, isPart := x.depth.Get(part)
	for at := part; isPart; {
		at, isPart = x.poses.Parent.Get(at)
		if above, _ := x.depth.Get(at); above < depth {
			return at, isPart
		}
	}
	return soa.Entity{}, false
}

// liesWithin reports whether an entity came with a scene, directly or through prefabs. Giving it that scene as a
// prefab would never end.
func (x *expander) liesWithin(e soa.Entity, prefab *template) bool {
	if !prefab.holdsPrefabs {
		return false
	}
	for {
		holder, ok := x.holderOf(e)
		if !ok {
			loaded := x.sceneOf(e)
			return loaded != nil && prefab.isFileOf(loaded)
		}
		if x.sceneOf(e) == prefab.Scene {
			return true
		}
		e = holder
	}
}

// sceneOf returns the scene in whose file an entity stands, or nil if the program has spawned it.
func (x *expander) sceneOf(e soa.Entity) *Scene {
	if holder, ok := x.holderOf(e); ok {
		prefab, _ := x.Prefab.Get(holder)
		return x.prefabScene(prefab)
	}
	number, _ := x.member.Get(e)
	for _, in := range x.instances {
		if in.number == number {
			return in.Scene
		}
	}
	return nil
}

// isFileOf reports whether a template was made from the same file as a scene, which may not have come from the store.
func (t *template) isFileOf(s *Scene) bool {
	if t.compared != s {
		own, ownErr := os.Stat(t.name)
		other, otherErr := os.Stat(s.name)
		t.compared = s
		t.isSameFile = t.Scene == s || ownErr == nil && otherErr == nil && os.SameFile(own, other)
	}
	return t.isSameFile
}

// warnOfCycle warns once, though the editor expands prefabs again whenever a file changes.
func (x *expander) warnOfCycle(e soa.Entity, prefab *template) {
	message := fmt.Sprintf("%s would put %s inside itself, so it stays empty; remove its prefab",
		x.describe(e), prefab.name)
	if !x.warned[message] {
		x.warned[message] = true
		x.store.Log().Warn(message)
	}
}

// describe names an entity and its file, for a message.
func (x *expander) describe(e soa.Entity) string {
	text := "an entity with no name"
	if name, _ := x.Name.Get(e); name != "" {
		text = fmt.Sprintf("the entity %.60q", name)
	} else if id, _ := x.ID.Get(e); id != 0 {
		text = fmt.Sprintf("the entity with the id %d", id)
	}
	if s := x.sceneOf(e); s != nil {
		return s.name + ": " + text
	}
	return text
}
