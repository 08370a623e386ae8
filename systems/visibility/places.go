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

// in returns a chunk's matrices, or if it has none its points.
func (p places) in(c soa.Chunk, blended bool) ([]vec.Affine, vec.Vec3s) {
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

// bounds reads entities' spheres in the world, through one query.
type bounds struct {
	places
	radius soa.Column[float32, []float32]
	center soa.Column[vec.Vec3, []vec.Vec3]
}

func readBounds(q *soa.Query, v *Visibility) bounds {
	return bounds{readPlaces(q, v.Poses), soa.Read(q, v.Radius), soa.ReadOptional(q, v.Center)}
}

// spheres is a list of spheres, as columns.
type spheres struct {
	centers vec.Vec3s
	radii   []float32
}

func (s *spheres) reset() {
	s.centers, s.radii = s.centers.Slice(0, 0), s.radii[:0]
}

func (s *spheres) add(center vec.Vec3, radius float32) {
	c := &s.centers
	c.X, c.Y, c.Z, s.radii = append(c.X, center.X), append(c.Y, center.Y), append(c.Z, center.Z), append(s.radii, radius)
}

// in returns a chunk's spheres: its own columns if they will do, and otherwise scratch.
func (b bounds) in(c soa.Chunk, blended bool, scratch *spheres) spheres {
	matrices, points := b.places.in(c, blended)
	radii, centers := b.radius.In(c), b.center.In(c)
	if matrices == nil && centers == nil {
		return spheres{points, radii}
	}
	scratch.reset()
	for i, radius := range radii {
		switch {
		case matrices == nil:
			scratch.add(points.At(i).Add(centers[i]), radius)
		case centers == nil:
			scratch.add(matrices[i].Origin, radius*stretch(&matrices[i]))
		default:
			scratch.add(matrices[i].Point(centers[i]), radius*stretch(&matrices[i]))
		}
	}
	return *scratch
}

// stretch returns at least the most that m lengthens any vector, and without shear just
// that. The longest axis alone would be too little under nested uneven scales, so this
// bounds the eigenvalues of mᵀm by its rows' sums, after Gershgorin.
func stretch(m *vec.Affine) float32 {
	xy, xz, yz := vec.Abs(m.X.Dot(m.Y)), vec.Abs(m.X.Dot(m.Z)), vec.Abs(m.Y.Dot(m.Z))
	return vec.Sqrt(max(m.X.Dot(m.X)+xy+xz, m.Y.Dot(m.Y)+xy+yz, m.Z.Dot(m.Z)+xz+yz))
}
