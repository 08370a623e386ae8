package transform

import (
	"errors"
	"fmt"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// The reasons why an entity cannot be given a parent.
var (
	ErrCycle = errors.New("an entity cannot be its own ancestor")
	ErrShear = errors.New("no position, rotation and scale keep its pose in the world, as its ancestors would shear or flatten it")
)

// parentOf returns e's parent, if that has an effect.
func (p Poses) parentOf(e soa.Entity) (soa.Entity, bool) {
	parent, ok := p.Parent.Get(e)
	return parent, ok && p.Matrix.Has(e) && p.Position.Has(parent)
}

// ancestors yields e and then each of its ancestors, and reports false if they are a cycle.
func (p Poses) ancestors(e soa.Entity, yield func(soa.Entity)) bool {
	for left, ok := p.world.Len(), p.Position.Has(e); ok; e, ok = p.parentOf(e) {
		if left--; left < 0 {
			return false
		}
		yield(e)
	}
	return true
}

// World returns the transform from e's space to the world's as things are now, where the
// Matrix component is as of the last step. Like the methods below, it uses components directly.
func (p Poses) World(e soa.Entity) vec.Affine {
	m := vec.IdentityAffine()
	p.ancestors(e, func(e soa.Entity) { m = p.Local(e).Matrix().Mul(m) })
	return m
}

// Attach makes parent the parent of child, which keeps its own pose and so may jump.
// The zero Entity detaches it. On an error, which wraps [ErrCycle], nothing changes.
func (p Poses) Attach(child, parent soa.Entity) error {
	cyclic := false
	if !p.ancestors(parent, func(e soa.Entity) { cyclic = cyclic || e == child }) || cyclic {
		return fmt.Errorf("%v cannot go under %v: %w", child, parent, ErrCycle)
	}
	if parent == (soa.Entity{}) {
		p.Parent.Remove(child)
	} else {
		p.Parent.Add(child, parent)
	}
	p.Matrix.Add(child, p.World(parent).Mul(p.Local(child).Matrix()))
	p.Teleport(child)
	return nil
}

// Reparent is like [Poses.Attach], but changes child's own pose so that it stays where it
// is in the world. If no pose can do that, the error wraps [ErrShear].
func (p Poses) Reparent(child, parent soa.Entity) error {
	world := p.World(child)
	inverse, invertible := p.World(parent).Inverse()
	position, rotation, scale, exact := inverse.Mul(world).Decompose()
	if !invertible || !exact {
		return fmt.Errorf("%v cannot go under %v: %w", child, parent, ErrShear)
	}
	if err := p.Attach(child, parent); err != nil {
		return err
	}
	p.world.Add(child, p.Position.With(position), p.Rotation.With(rotation), p.Scale.With(scale), p.Matrix.With(world))
	return nil
}

// DespawnTree despawns the entities and all their descendants, and returns how many that
// was. It looks at every entity with a parent, so pass many at once.
func (p Poses) DespawnTree(roots ...soa.Entity) (despawned int) {
	children := map[soa.Entity][]soa.Entity{}
	for _, e := range new(soa.Query).With(p.Parent).AppendEntities(nil) {
		parent, _ := p.Parent.Get(e)
		children[parent] = append(children[parent], e)
	}
	delete(children, soa.Entity{})
	doomed := append([]soa.Entity(nil), roots...)
	for i := 0; i < len(doomed); i++ {
		doomed = append(doomed, children[doomed[i]]...)
		delete(children, doomed[i])
		if p.world.Despawn(doomed[i]) {
			despawned++
		}
	}
	return despawned
}

// Teleport makes e be drawn where it is until the next step, and not on its way there.
// A system does that by setting the drawn component to zero, or with [DrawnPoints.Shift].
func (p Poses) Teleport(e soa.Entity) {
	if p.DrawnPoint.Has(e) {
		p.DrawnPoint.Set(e, DrawnPoint{})
	}
	if p.DrawnPose.Has(e) {
		p.DrawnPose.Set(e, DrawnPose{})
	}
}
