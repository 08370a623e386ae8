package transform

import (
	"errors"
	"fmt"
	"slices"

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

// World returns the transform from e's space to the world's as things are now, where the
// Matrix component is as of the last step. Like the methods below, it uses components directly.
func (p Poses) World(e soa.Entity) vec.Affine { return p.worldWithin(e, p.world.Len()) }

// worldWithin is World from the poses of so many levels at most, and above those from a Matrix.
func (p Poses) worldWithin(e soa.Entity, levels int) vec.Affine {
	m := vec.IdentityAffine()
	for ok := p.Position.Has(e); ok; levels-- {
		if matrix, orphaned := p.orphanMatrix(e); orphaned {
			return matrix.Mul(m)
		}
		parent, hasParent := p.parentOf(e)
		if hasParent && levels <= 0 {
			matrix, _ := p.Matrix.Get(e)
			return matrix.Mul(m)
		}
		m = p.Local(e).Matrix().Mul(m)
		e, ok = parent, hasParent
	}
	return m
}

// attachLevels is how many ancestors' poses Attach looks at. The next step makes every matrix exact anyway.
const attachLevels = 32

// Attach makes parent the parent of child, which keeps its own pose and so may jump.
// The zero Entity detaches it. On an error, which wraps [ErrCycle], nothing changes.
func (p Poses) Attach(child, parent soa.Entity) error {
	if p.wouldCycle(child, parent) {
		return fmt.Errorf("%v cannot go under %v: %w", child, parent, ErrCycle)
	}
	if parent == (soa.Entity{}) {
		p.Parent.Remove(child)
	} else {
		p.Parent.Add(child, parent)
	}
	p.Matrix.Add(child, p.worldWithin(parent, attachLevels).Mul(p.Local(child).Matrix()))
	p.Teleport(child)
	return nil
}

// wouldCycle reports whether parent is child or lies under it. It searches up from the one and down from the other
// in turn, each time further, so that it costs what the shorter search does.
func (p Poses) wouldCycle(child, parent soa.Entity) bool {
	for limit := attachLevels; ; limit *= 2 {
		if found, complete := p.searchUp(parent, child, limit); complete {
			return found
		}
		if limit > p.world.Len() {
			return true // parent's ancestors are a cycle already
		}
		if found, complete := p.searchDown(child, parent, limit); complete {
			return found
		}
	}
}

// searchUp looks for an entity among e and its ancestors, and gives up after limit of them.
func (p Poses) searchUp(e, wanted soa.Entity, limit int) (found, complete bool) {
	for ok := p.Position.Has(e); ok; e, ok = p.parentOf(e) {
		if e == wanted {
			return true, true
		}
		if limit == 0 {
			return false, false
		}
		limit--
	}
	return false, true
}

// searchDown is searchUp among e's descendants.
func (p Poses) searchDown(e, wanted soa.Entity, limit int) (found, complete bool) {
	queue := []soa.Entity{e}
	for i := 0; i < len(queue); i++ {
		if len(queue)+p.Children.Count(queue[i]) > limit {
			return false, false
		}
		for child := range p.Children.Sources(queue[i]) {
			if _, counts := p.parentOf(child); counts {
				queue = append(queue, child)
			}
		}
	}
	return slices.Contains(queue, wanted), true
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

// DespawnTree despawns the entities and all their descendants, and returns how many that was.
func (p Poses) DespawnTree(roots ...soa.Entity) (despawned int) {
	var doomed []soa.Entity
	isRoot := map[soa.Entity]bool{}
	for _, root := range roots {
		if !isRoot[root] && p.world.Alive(root) {
			doomed = append(doomed, root)
		}
		isRoot[root] = true
	}
	if slices.ContainsFunc(roots, p.isDead) {
		for orphan := range p.Children.Orphans() {
			if parent, _ := p.Parent.Get(orphan); isRoot[parent] && !isRoot[orphan] {
				doomed = append(doomed, orphan)
			}
		}
	}
	// An entity has one parent, so only a root can be reached twice.
	for i := 0; i < len(doomed); i++ {
		for child := range p.Children.Sources(doomed[i]) {
			if !isRoot[child] {
				doomed = append(doomed, child)
			}
		}
	}
	for _, e := range doomed {
		p.world.Despawn(e)
	}
	return len(doomed)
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
