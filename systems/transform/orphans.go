package transform

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// releaseOrphans turns each child of a dead parent into a root, at the same place in the world.
func (p Poses) releaseOrphans(systems.Context) error {
	for e := range p.Children.Orphans() {
		if !p.Position.Has(e) || !p.Matrix.Has(e) {
			continue // its parent had no effect
		}
		if matrix, ok := p.orphanMatrix(e); ok {
			p.setPose(e, matrix)
			p.Teleport(e) // the pose to blend from is in the parent's space
		}
		p.Parent.Set(e, soa.Entity{})
	}
	return nil
}

// orphanMatrix returns where e was last placed, if its parent has died since.
func (p Poses) orphanMatrix(e soa.Entity) (vec.Affine, bool) {
	if parent, _ := p.Parent.Get(e); !p.isDead(parent) {
		return vec.Affine{}, false
	}
	matrix, _ := p.Matrix.Get(e)
	return matrix, matrix != vec.Affine{}
}

func (p Poses) isDead(parent soa.Entity) bool {
	return parent != soa.Entity{} && !p.world.Alive(parent)
}

// setPose gives e the pose that is nearest to a matrix. It adds a rotation or a scale only if it needs one.
func (p Poses) setPose(e soa.Entity, matrix vec.Affine) {
	position, rotation, scale, _ := matrix.Decompose()
	p.Position.Set(e, position)
	plain := At(position)
	if p.Rotation.Has(e) || rotation != plain.Rotation {
		p.Rotation.Add(e, rotation)
	}
	if p.Scale.Has(e) || scale != plain.Scale {
		p.Scale.Add(e, scale)
	}
}
