package flow

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// places reads where the entities of a query are in the world. All but the position is optional.
type places struct {
	position, scale soa.Column[vec.Vec3, vec.Vec3s]
	rotation        soa.Column[vec.Quat, vec.Quats]
	parent          soa.Column[soa.Entity, []soa.Entity]
	matrix          soa.Column[vec.Affine, []vec.Affine]
}

func newPlaces(q *soa.Query, poses transform.Poses) places {
	return places{
		position: soa.Read(q, poses.Position),
		scale:    soa.ReadOptional(q, poses.Scale),
		rotation: soa.ReadOptional(q, poses.Rotation),
		parent:   soa.ReadOptional(q, poses.Parent),
		matrix:   soa.ReadOptional(q, poses.Matrix),
	}
}

// chunkPlaces is those of one chunk.
type chunkPlaces struct {
	positions, scales vec.Vec3s
	rotations         vec.Quats
	matrices          []vec.Affine // only for children: the others' own poses are a step newer
}

func (p places) in(c soa.Chunk) chunkPlaces {
	placed := chunkPlaces{positions: p.position.In(c), scales: p.scale.In(c), rotations: p.rotation.In(c)}
	if len(p.parent.In(c)) > 0 {
		placed.matrices = p.matrix.In(c)
	}
	return placed
}

func (p *chunkPlaces) position(i int) vec.Vec3 {
	if len(p.matrices) > 0 {
		return p.matrices[i].Origin
	}
	return p.positions.At(i)
}

func (p *chunkPlaces) matrix(i int) vec.Affine {
	if len(p.matrices) > 0 {
		return p.matrices[i]
	}
	pose := transform.At(p.positions.At(i))
	if p.scales.Len() > 0 {
		pose.Scale = p.scales.At(i)
	}
	if p.rotations.Len() > 0 {
		pose.Rotation = p.rotations.At(i)
	}
	return pose.Matrix()
}
