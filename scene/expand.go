package scene

import (
	"errors"
	"fmt"
	"sync"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

const (
	maxNesting  = 32
	maxExpanded = 50_000_000
)

// Copies makes one entity in a file stand for many, such as all the boids of a flock. The
// others have its components but not its children, and are not saved. Each is placed at
// random in a box that starts at the entity's position, and if there is a speed, flies in a
// random direction. A box with a side of 0 is flat, and they stay in its plane: with no Y, on the ground.
type Copies struct {
	Count              uint32 // the entity itself included
	Box                vec.Vec3
	MinSpeed, MaxSpeed float32
}

// missingScene stands in for a prefab that cannot be found.
var missingScene = sync.OnceValue(func() *Scene {
	const text = `{"format": %q, "version": 1, "entities": [
		{"components": {"position": [0, 0, 0], "renderable": {"mesh": "missing"}}}
	]}`
	s, _ := Parse("a missing prefab", fmt.Appendf(nil, text, formatName))
	return s
})

// An expander makes the entities that prefabs and copies stand for.
type expander struct {
	*Manager
	expanded soa.Component[struct{}, struct{}] // the entity's prefab has been instantiated
	copied   soa.Component[struct{}, struct{}] // the entity's copies have been made
	depth    soa.Component[uint8, []uint8]     // of the prefabs that an entity is in

	unexpanded *soa.Query                           // the entities whose prefab is still to be instantiated
	uncopied   *soa.Query                           // those whose copies are still to be made
	inner      *soa.Query                           // those that came from a prefab
	parent     soa.Column[soa.Entity, []soa.Entity] // of inner
	orphans    []soa.Entity                         // is reused by dropOrphans

	inheritor inheritor
	warned    map[string]bool // the warnings that have been given
}

func (x *expander) init(m *Manager) {
	*x = expander{
		Manager:  m,
		expanded: soa.Tag(m.world, "prefab expanded", soa.Hidden),
		copied:   soa.Tag(m.world, "copies made", soa.Hidden),
		depth:    soa.Whole[uint8](m.world, "prefab depth", soa.Hidden),
		warned:   map[string]bool{},
	}
	access := m.world.NewAccess()
	access.Exclusive()
	x.unexpanded = access.Query().With(m.Prefab).Without(x.expanded)
	x.uncopied = access.Query().With(m.Copies).Without(x.copied)
	x.inner = access.Query().With(x.depth)
	x.parent = soa.Read(x.inner, m.poses.Parent)
	x.inheritor.init(x, access)

	// A prefab that a command spawns is expanded, and its parts get their matrices, in the same step.
	// Being late is not enough for that: a system that runs after Propagate pulls Propagate ahead,
	// and the expansion with it. So the expansion names the sync point that it must follow.
	expandAll := func(systems.Context) error { return m.Expand(1) }
	m.schedule.Run("scene.expand", access, expandAll).Late().After(transform.Sync).Before(transform.Propagate)

	// The editor expands prefabs alone, and makes no copies.
	expandPrefabs := func(systems.Context) error {
		x.dropOrphans()
		return x.expand()
	}
	m.schedule.Run("scene.expand (edit)", access, expandPrefabs).In(systems.Edit).Early()
}

// Expand makes what is still to be made of prefabs and copies, as each step does at its end.
// The counts of the copies are multiplied by scale.
func (m *Manager) Expand(scale float64) error {
	m.expander.dropOrphans()
	for {
		if err := m.expander.expand(); err != nil || m.expander.uncopied.Count() == 0 {
			return err
		}
		if err := m.expander.copy(scale); err != nil {
			return err
		}
	}
}

// Collapse makes the next expansion replace what an entity's prefab has given it.
func (m *Manager) Collapse(e soa.Entity) { m.expander.expanded.Remove(e) }

// dropOrphans despawns what came from a prefab whose holder has gone or has been collapsed.
// Each pass can orphan more, one level further down.
func (x *expander) dropOrphans() {
	for {
		x.orphans = x.orphans[:0]
		for row := range x.inner.Rows() {
			if parent := x.parent.Get(row); !x.expanded.Has(parent) && !x.sibling(row.Entity(), parent) {
				x.orphans = append(x.orphans, row.Entity())
			}
		}
		if len(x.orphans) == 0 {
			return
		}
		x.world.DespawnBatch(x.orphans)
	}
}

// sibling reports whether two entities came from a prefab at the same depth.
func (x *expander) sibling(a, b soa.Entity) bool {
	first, _ := x.depth.Get(a)
	second, ok := x.depth.Get(b)
	return ok && first == second
}

// expand instantiates prefabs, and then those that they hold, until none is left.
func (x *expander) expand() error {
	for start := x.world.Len(); x.unexpanded.Count() > 0; {
		for _, e := range x.unexpanded.AppendEntities(nil) {
			if x.world.Len()-start > maxExpanded/10 {
				return fmt.Errorf("%s: prefabs make over %d entities at once", x.describe(e), maxExpanded/10)
			}
			if err := x.expandOne(e); err != nil {
				return err
			}
		}
	}
	x.inheritor.passOn()
	return nil
}

func (x *expander) expandOne(e soa.Entity) error {
	prefab, _ := x.Prefab.Get(e)
	depth, _ := x.depth.Get(e)
	x.world.Add(e, x.expanded.Zero())
	if !x.poses.Position.Has(e) {
		x.poses.Position.Add(e, vec.Vec3{})
	}
	if depth == maxNesting {
		return fmt.Errorf("%s: prefabs nest over %d deep", x.describe(e), maxNesting)
	}
	if prefab.ID() == [16]byte{} {
		return nil
	}
	t, err := x.template(prefab)
	if err != nil {
		return err
	}
	if x.liesWithin(e, t) {
		x.warnOfCycle(e, t)
		return nil
	}
	_, err = x.instantiate(t, e, x.Transient.Zero(), x.depth.With(depth+1))
	return err
}

// copy makes the copies that are still to be made, with their counts multiplied by scale.
func (x *expander) copy(scale float64) error {
	const stream = 0xc091e5
	left := float64(maxExpanded)
	for _, e := range x.uncopied.AppendEntities(nil) {
		c, _ := x.Copies.Get(e)
		count := float64(float64(c.Count)*scale) + 0.5
		left -= count
		if left < 0 {
			return errors.New("the copies come to over 50 million entities; ask for fewer")
		}
		values := []soa.Value{x.Transient.Zero()}
		for _, s := range x.world.Edit(e).Components() {
			if x.inherited(s) {
				values = append(values, s.Copy(e))
			}
		}
		corner, placed := x.poses.Position.Get(e)
		x.world.Add(e, x.copied.Zero())
		for _, made := range x.world.SpawnBatch(max(0, int(count)-1), values...) {
			r := vec.NewRand(x.schedule.Seed(), x.schedule.Steps(), made.ID(), stream)
			if placed {
				share := vec.Vec3{X: r.Float32(), Y: r.Float32(), Z: r.Float32()}
				x.poses.Position.Set(made, corner.Add(share.Mul(c.Box)))
			}
			if c.MaxSpeed > 0 && x.poses.Velocity.Has(made) {
				x.poses.Velocity.Set(made, c.velocity(&r))
			}
		}
	}
	return nil
}

// inherited reports whether copies get a component from their original.
func (x *expander) inherited(s soa.Schema) bool {
	switch s {
	case x.Copies.Schema, x.ID.Schema, x.Name.Schema, x.Transient.Schema, x.expanded.Schema:
		return false
	}
	return true
}

// velocity draws that of one copy. In a flat box it lies in the plane.
func (c *Copies) velocity(r *vec.Rand) vec.Vec3 {
	heading := r.UnitVec3()
	switch {
	case c.Box == vec.Vec3{}:
	case c.Box.Y == 0:
		flat := r.UnitVec2()
		heading = vec.Vec3{X: flat.X, Z: flat.Y}
	case c.Box.Z == 0:
		flat := r.UnitVec2()
		heading = vec.Vec3{X: flat.X, Y: flat.Y}
	case c.Box.X == 0:
		flat := r.UnitVec2()
		heading = vec.Vec3{Y: flat.X, Z: flat.Y}
	}
	return heading.Scale(r.Range(c.MinSpeed, c.MaxSpeed))
}
