package visibility

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// places reads where entities are drawn, through one query.
type places struct {
	position soa.Column[vec.Vec3, vec.Vec3s]
	matrix   soa.Column[vec.Affine, []vec.Affine]
	point    soa.Column[transform.DrawnPoint, transform.DrawnPoints]
	pose     soa.Column[transform.DrawnPose, transform.DrawnPoses]
}

func readPlaces(q *soa.Query, p transform.Poses) places {
	return places{soa.Read(q, p.Position), soa.ReadOptional(q, p.Matrix), soa.ReadOptional(q, p.DrawnPoint), soa.ReadOptional(q, p.DrawnPose)}
}

func (p *places) posed(c soa.Chunk) bool { return p.pose.Present(c) || p.matrix.Present(c) }

// in returns a chunk's matrices, or if it has none its points.
func (p *places) in(c soa.Chunk, blended bool) ([]vec.Affine, vec.Vec3s) {
	switch {
	case blended && p.pose.Present(c):
		return p.pose.In(c).Matrix, vec.Vec3s{}
	case p.matrix.Present(c):
		return p.matrix.In(c), vec.Vec3s{}
	case blended && p.point.Present(c):
		drawn := p.point.In(c)
		return nil, vec.Vec3s{X: drawn.X, Y: drawn.Y, Z: drawn.Z}
	}
	return nil, p.position.In(c)
}

// placed reads a component that few entities have, along with where they are drawn.
type placed[T any] struct {
	places
	query  *soa.Query
	column soa.Column[T, []T]
}

func newPlaced[T any](q *soa.Query, p transform.Poses, c soa.Component[T, []T]) placed[T] {
	return placed[T]{readPlaces(q, p), q, soa.Read(q, c)}
}

// at returns a row's place in the world, whatever its scale.
func (p *placed[T]) at(c soa.Chunk, row int) (vec.Vec3, vec.Quat) {
	matrices, points := p.in(c, true)
	if matrices == nil {
		return points.At(row), vec.IdentityQuat()
	}
	position, rotation, _, _ := matrices[row].Decompose()
	return position, rotation
}
