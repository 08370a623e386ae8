package soa

import (
	"fmt"
	"iter"
)

// Relation is an index over a link: a component whose value is an [Entity], by which a source points at a target.
// It finds the sources of a target without a scan, and says what becomes of them when the target dies.
//
// The link stays the truth. Add, set and remove it as any component, and the index follows; what a query writes
// through slices counts once its loop has ended. A link to the zero Entity points at nothing.
//
// The handle from [NewRelation] is direct, like a [Component]. A system uses one from [ReadRelation].
type Relation struct {
	r      *relation
	access *Access // that it was declared with; nil if it is used directly
}

// LinkPolicy says what becomes of a source whose target is dead.
type LinkPolicy uint8

// The policies. They take effect before [World.Despawn], [Query.Despawn] or [Commands.Apply] returns.
// A link that is made to a dead target meets the same fate at the next of those.
const (
	KeepLink      LinkPolicy = iota // nothing, and so it is one of [Relation.Orphans]
	RemoveLink                      // it loses the link component
	DespawnSource                   // it is despawned too, and so on for what points at it
)

// NewRelation returns the relation over a [Whole] or [Sparse] link. Each link has one, whose policy is
// at first [KeepLink]. The index is built when it is first read.
func NewRelation[V any](link Component[Entity, V]) Relation {
	if r := link.info().relation; r != nil {
		return Relation{r: r}
	}
	if link.c.storage == InSplit || link.c.pointers {
		link.c.fail("cannot be a link, as it is Split or has Pointers; make it Whole, and use Get and Set")
	}
	c := observe(link)
	c.relation = newRelation(c)
	c.unnoticed = false
	c.world.relations = append(c.world.relations, c.relation)
	return Relation{r: c.relation}
}

// SetPolicy sets what becomes of a source whose target is dead, and returns r. Like a component's type it is
// part of the program, and no snapshot holds it.
func (r Relation) SetPolicy(policy LinkPolicy) Relation {
	link := r.link()
	link.world.mustBeUnlocked("Relation.SetPolicy")
	if policy > DespawnSource {
		panic(fmt.Sprintf("soa: there is no link policy %d; use KeepLink, RemoveLink or DespawnSource", policy))
	}
	if policy != KeepLink && link.presentation {
		link.fail("only shows the simulation, and so cannot have a policy that changes it")
	}
	r.r.policy = policy
	link.world.enforcesLinks = link.world.enforcesLinks || policy != KeepLink
	return r
}

// ReadRelation declares that a reads r, which counts as a [ReadLookup] of its link.
func ReadRelation(a *Access, r Relation) Relation {
	a.declareLookup(Schema{c: r.link()}, false)
	return Relation{r: r.r, access: a}
}

// Sources visits the entities that point at a target as the loop begins, or none if it is dead. They come in the order
// of their numbers, whenever they were linked. As in a query, structural changes wait until the loop ends. A link that
// is set meanwhile counts at once for [Relation.Count] and for inner loops.
func (r Relation) Sources(target Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		r.refresh()
		id := r.r.groupAt(target)
		sources := r.r.sorted(id)
		r.hold(id, func() {
			for _, e := range sources {
				if !yield(e) {
					return
				}
			}
		})
	}
}

// Count returns how many entities [Relation.Sources] would visit.
func (r Relation) Count(target Entity) int {
	r.refresh()
	return len(r.r.groups[r.r.groupAt(target)].sources)
}

// Orphans visits the entities whose link points at a dead entity, under the same rules as [Relation.Sources].
func (r Relation) Orphans() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		r.refresh()
		orphans := r.r.sorted(orphanGroup)
		r.hold(orphanGroup, func() {
			for _, e := range orphans {
				if !yield(e) {
					return
				}
			}
		})
	}
}

func (r Relation) link() *component {
	if r.r == nil {
		panic("soa: a relation handle is empty; make it with NewRelation")
	}
	return r.r.link
}

// refresh checks the access, and brings the index up to date.
func (r Relation) refresh() {
	link := r.link()
	if r.access == nil && link.world.isForeign(nil) {
		link.fail("was used directly, through its Relation, while systems run; declare that with ReadRelation")
	}
	link.checkReadAll(r.access)
	r.r.refresh()
}

// hold calls loop, and meanwhile keeps the slice that holds a group's sources as it is.
func (r Relation) hold(id uint32, loop func()) {
	sources := r.r.groups[id].sources
	if len(sources) == 0 || !r.maySetLink() {
		loop() // with no pin, since jobs must not all write to one counter
		return
	}
	w := r.r.link.world
	w.activity.Add(serialQuery)
	r.r.groups[id].pins.Add(1)
	defer func() {
		r.r.unpin(id, sources)
		w.unlock(serialQuery)
	}()
	loop()
}

// maySetLink reports whether the code that uses r could also change the index.
func (r Relation) maySetLink() bool {
	link := r.r.link
	switch activity := link.world.activity.Load(); {
	case activity >= guardedRun:
		return r.access.writes.has(link.id) && !r.access.Parallel()
	case activity >= parallelQuery:
		return link.world.unguarded.Load() == nil // the visit has a single chunk, and so is spared the checks
	default:
		return true
	}
}

// enforcePolicies deals with every orphan, and with those that this makes.
func (w *World) enforcePolicies() {
	for settled := false; !settled; {
		settled = true
		for _, r := range w.relations {
			if r.policy != KeepLink && r.enforcePolicy() {
				settled = false
			}
		}
	}
}

// enforcePolicy deals with the present orphans, and reports whether there were any.
func (r *relation) enforcePolicy() bool {
	r.refresh()
	orphans := r.sorted(orphanGroup) // which stays as it is until the next refresh
	for _, e := range orphans {
		r.mustNotPointAtStandIn(e)
	}
	for _, e := range orphans {
		if r.policy == DespawnSource {
			r.link.world.despawn(e)
		} else {
			Schema{c: r.link}.Remove(e)
		}
	}
	return len(orphans) > 0
}

// mustNotPointAtStandIn keeps a policy from taking a provisional entity, which is never alive, for one that has died.
func (r *relation) mustNotPointAtStandIn(source Entity) {
	if target, _ := getValue[Entity](r.link, source); target.provisional() {
		r.link.fail("of %v was set to a stand-in from Buffer.Spawn or Buffer.Clone, which only commands can use; "+
			"set the link with Buffer.Add", source)
	}
}
