package visibility

import (
	"image/color"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/vec"
)

var (
	origin   vec.Vec3
	untinted = gfx.Tint(0xffffff)

	// These stand in for columns that a chunk lacks.
	zeros = make([]float32, chunkRows)
	ones  = slices.Repeat([]float32{1}, chunkRows)
)

const chunkRows = 2048

// things reads all that culling and drawing need of entities, through one query.
type things struct {
	places
	store    *asset.Store
	look     soa.Column[Renderable, []Renderable]
	tint     soa.Column[color.NRGBA, []color.NRGBA]
	velocity soa.Column[vec.Vec3, vec.Vec3s]
	radius   soa.Column[float32, []float32]
	center   soa.Column[vec.Vec3, []vec.Vec3]
	model    soa.Column[asset.Ref[gfx.Model], []asset.Ref[gfx.Model]]
	heading  soa.Column[vec.Vec3, vec.Vec3s]
	playback soa.Column[animation.Playback, []animation.Playback]
}

func readThings(q *soa.Query, v *Visibility) things {
	return things{
		places:   readPlaces(q.Without(v.Hidden), v.Poses),
		store:    v.schedule.Assets(),
		look:     soa.ReadOptional(q, v.Renderable),
		tint:     soa.ReadOptional(q, v.Tint),
		velocity: soa.ReadOptional(q, v.Velocity),
		radius:   soa.ReadOptional(q, v.Radius),
		center:   soa.ReadOptional(q, v.Center),
		model:    soa.ReadOptional(q, v.Model),
		heading:  soa.ReadOptional(q, v.Heading),
		playback: soa.ReadOptional(q, v.playback),
	}
}

func (t *things) bounded(c soa.Chunk) bool {
	return t.radius.Present(c) || t.look.Present(c) || t.model.Present(c)
}

// A batch is the columns of one chunk. Those that it lacks are nil.
type batch struct {
	store            *asset.Store
	entities         []soa.Entity
	matrices         []vec.Affine
	points, headings vec.Vec3s
	looks            []Renderable
	models           []asset.Ref[gfx.Model]
	playbacks        []animation.Playback
	tints            []color.NRGBA
	radii            []float32
	centers          []vec.Vec3
}

func (t *things) in(c soa.Chunk, blended bool) batch {
	b := batch{
		store:     t.store,
		entities:  c.Entities(),
		headings:  t.velocity.In(c),
		looks:     t.look.In(c),
		models:    t.model.In(c),
		playbacks: t.playback.In(c),
		tints:     t.tint.In(c),
		radii:     t.radius.In(c),
		centers:   t.center.In(c),
	}
	b.matrices, b.points = t.places.in(c, blended)
	if t.heading.Present(c) {
		b.headings = t.heading.In(c)
	}
	return b
}

// drawn reports whether the rows have a look, and are not only culled.
func (b *batch) drawn() bool { return b.looks != nil || b.models != nil }

func (b *batch) look(row int) (l look) {
	if b.looks != nil {
		l.Renderable = b.looks[row]
	}
	if b.models != nil {
		l.model = b.models[row]
	}
	return l
}

func (b *batch) tint(row int32) color.NRGBA {
	if b.tints == nil {
		return untinted
	}
	return b.tints[row]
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
	if b.matrices == nil && b.radii != nil && (b.centers == nil || b.drawn()) {
		return spheres{b.points, b.radii}
	}
	scratch.reset()
	var memo boundsMemo
	for i := range max(len(b.matrices), b.points.Len()) {
		var center vec.Vec3
		var radius float32
		switch {
		case b.radii != nil && b.centers != nil:
			center, radius = b.centers[i], b.radii[i]
		case b.radii != nil:
			radius = b.radii[i]
		case b.matrices == nil: // it turns about its origin
			radius = memo.of(b, i).reach
		default:
			own := memo.of(b, i)
			center, radius = own.center, own.radius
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

// fillPoints makes a point of each of some rows, which all have the same look.
func (b *batch) fillPoints(out []gfx.Point, rows []int32) {
	if len(rows) == 0 {
		return
	}
	out = out[:len(rows)]
	p, h := b.points, b.headings
	n := len(p.X)
	if h.X == nil {
		h = vec.Vec3s{X: zeros, Y: zeros, Z: zeros}
	}
	radii, perReach := ones, float32(1)
	if b.radii != nil {
		own := b.look(int(rows[0])).bounds(b.store)
		radii, perReach = b.radii, own.perReach()
	}

	// Columns of one length need only one bounds check for a row.
	x, y, z, hx, hy, hz := p.X, p.Y[:n], p.Z[:n], h.X[:n], h.Y[:n], h.Z[:n]
	radii = radii[:n]
	for i, row := range rows {
		point := &out[i]
		point.Position = vec.Vec3{X: x[row], Y: y[row], Z: z[row]}
		point.Scale = radii[row] * perReach
		point.Heading = vec.Vec3{X: hx[row], Y: hy[row], Z: hz[row]}
		point.Tint = untinted
	}
	if b.tints != nil {
		for i, row := range rows {
			out[i].Tint = b.tints[row]
		}
	}
}

func (b *batch) fillInstances(out []gfx.Instance, rows []int32) {
	for i, row := range rows {
		out[i] = gfx.Instance{Matrix: b.matrices[row], Tint: b.tint(row)}
	}
}

func (b *batch) fillOwners(out []soa.Entity, rows []int32) {
	for i, row := range rows {
		out[i] = b.entities[row]
	}
}
