package transform

import (
	"slices"

	"github.com/skein/skein/internal/kernel/poses"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// These stand in for the rotation and scale of a chunk that has none. No chunk is longer.
var zeros, ones = make([]float32, 2048), slices.Repeat([]float32{1}, 2048)

// source reads entities' own poses through one query.
type source struct {
	position, scale soa.Column[vec.Vec3, vec.Vec3s]
	rotation        soa.Column[vec.Quat, vec.Quats]
}

func readPoses(q *soa.Query, p Poses) source {
	return source{soa.Read(q, p.Position), soa.ReadOptional(q, p.Scale), soa.ReadOptional(q, p.Rotation)}
}

func (s source) in(c soa.Chunk) poses.Columns {
	p, r, k := s.position.In(c), s.rotation.In(c), s.scale.In(c)
	zeros, ones := zeros[:c.Len()], ones[:c.Len()]
	if r.X == nil {
		r = vec.Quats{X: zeros, Y: zeros, Z: zeros, W: ones}
	}
	if k.X == nil {
		k = vec.Vec3s{X: ones, Y: ones, Z: ones}
	}
	return poses.Columns{p.X, p.Y, p.Z, r.X, r.Y, r.Z, r.W, k.X, k.Y, k.Z}
}

func poseAt(c *poses.Columns, i int) Pose {
	return Pose{
		vec.Vec3{X: c[0][i], Y: c[1][i], Z: c[2][i]},
		vec.Quat{X: c[3][i], Y: c[4][i], Z: c[5][i], W: c[6][i]},
		vec.Vec3{X: c[7][i], Y: c[8][i], Z: c[9][i]},
	}
}
