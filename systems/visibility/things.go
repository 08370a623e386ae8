package visibility

import (
	"image/color"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

var (
	origin   vec.Vec3
	untinted = gfx.Tint(0xffffff)
)

// things reads all that culling and drawing need of entities, through one query.
type things struct {
	places
	store    *asset.Store
	look     soa.Column[Renderable, []Renderable]
	tint     soa.Column[color.NRGBA, []color.NRGBA]
	velocity soa.Column[vec.Vec3, vec.Vec3s]
	radius   soa.Column[float32, []float32]
	center   soa.Column[vec.Vec3, []vec.Vec3]
}

func readThings(q *soa.Query, v *Visibility) things {
	return things{
		readPlaces(q.Without(v.Hidden), v.Poses), v.schedule.Assets(), soa.ReadOptional(q, v.Renderable), soa.ReadOptional(q, v.Tint),
		soa.ReadOptional(q, v.Velocity), soa.ReadOptional(q, v.Radius), soa.ReadOptional(q, v.Center),
	}
}

func (t *things) bounded(c soa.Chunk) bool { return t.radius.Present(c) || t.look.Present(c) }

// A batch is the columns of one chunk. Those that it lacks are nil.
type batch struct {
	store              *asset.Store
	matrices           []vec.Affine
	points, velocities vec.Vec3s
	looks              []Renderable
	tints              []color.NRGBA
	radii              []float32
	centers            []vec.Vec3
}

func (t *things) in(c soa.Chunk, blended bool) batch {
	matrices, points := t.places.in(c, blended)
	return batch{t.store, matrices, points, t.velocity.In(c), t.look.In(c), t.tint.In(c), t.radius.In(c), t.center.In(c)}
}

func (b *batch) tint(row int32) color.NRGBA {
	if b.tints == nil {
		return untinted
	}
	return b.tints[row]
}

// reach returns how far a row's mesh goes from its origin.
func (b *batch) reach(row int) float32 {
	center, radius := gfx.Meshes.Get(b.store, b.looks[row].Mesh).Bounds()
	return center.Length() + radius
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

// spheres returns the rows' spheres in the world: the chunk's own columns if they will do,
// and otherwise scratch.
func (b *batch) spheres(scratch *spheres) spheres {
	if b.matrices == nil && b.radii != nil && (b.centers == nil || b.looks != nil) {
		return spheres{b.points, b.radii}
	}
	scratch.reset()
	for i := range max(len(b.matrices), b.points.Len()) {
		var center vec.Vec3
		var radius float32
		switch {
		case b.radii != nil && b.centers != nil:
			center, radius = b.centers[i], b.radii[i]
		case b.radii != nil:
			radius = b.radii[i]
		case b.matrices == nil: // it turns about its origin
			radius = b.reach(i)
		default:
			center, radius = gfx.Meshes.Get(b.store, b.looks[i].Mesh).Bounds()
		}
		if b.matrices == nil {
			scratch.add(b.points.At(i).Add(center), radius)
		} else {
			scratch.add(b.matrices[i].Point(center), radius*stretch(&b.matrices[i]))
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

// fillPoints puts each of some rows in its slot.
func (b *batch) fillPoints(out []gfx.Point, rows, slots []int32) {
	p, v, radii := b.points, b.velocities, b.radii
	mesh, perReach := b.looks[rows[0]].Mesh, 1/b.reach(int(rows[0]))
	for i, row := range rows {
		point := &out[slots[i]]
		point.Position, point.Scale, point.Tint = vec.Vec3{X: p.X[row], Y: p.Y[row], Z: p.Z[row]}, 1, b.tint(row)
		if point.Heading = origin; v.X != nil {
			point.Heading = vec.Vec3{X: v.X[row], Y: v.Y[row], Z: v.Z[row]}
		}
		if radii != nil {
			if b.looks[row].Mesh != mesh {
				mesh, perReach = b.looks[row].Mesh, 1/b.reach(int(row))
			}
			point.Scale = radii[row] * perReach
		}
	}
}
