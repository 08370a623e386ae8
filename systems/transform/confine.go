package transform

import (
	"math"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// Confine adds a system that runs after [Move] and brings the entities of q back into a box,
// from however far away. It installs [Moving] if need be, and panics if a side of the box is
// negative or not finite. [NewConfiner] says what becomes of q.
//
// An entity that wraps is drawn arriving from beyond the side at which it enters, and not
// crossing the box. One whose position is not finite is left as it is, for a neighbour index
// to report.
//
// For a box that changes, or to learn which entities have wrapped, use a [Confiner].
func Confine(s *systems.Schedule, name string, q *soa.Query, box Box) *systems.System {
	box.mustBeValid()
	Moving.Use(s)
	DeclareBox(s, func() Box { return box })
	confiner := NewConfiner(q, PosesOf(s.World()))
	confine := func(_ systems.Context, c soa.Chunk) { confiner.Apply(c, box, nil) }
	return s.Each(name, q, confine).After(Move).Fusible()
}

// Confiner does the work of [Confine] in a system of one's own, which should run after [Move].
type Confiner struct {
	// Fetching a column for writing marks its chunk as changed, so the search goes through
	// a second column that only reads.
	searched soa.Column[vec.Vec3, vec.Vec3s]
	position soa.Column[vec.Vec3, vec.Vec3s]

	// These are optional.
	velocity soa.Column[vec.Vec3, vec.Vec3s]
	point    soa.Column[DrawnPoint, DrawnPoints]
	pose     soa.Column[DrawnPose, DrawnPoses]
}

// NewConfiner narrows q to the entities with a position, and declares that it writes that, and
// the velocity and drawn poses of those that have them. The query may not filter by sparse
// components. It should leave out children, whose positions are in their parents' spaces.
func NewConfiner(q *soa.Query, p Poses) *Confiner {
	return &Confiner{
		searched: soa.Read(q, p.Position),
		position: soa.Write(q, p.Position),
		velocity: soa.WriteOptional(q, p.Velocity),
		point:    soa.WriteOptional(q, p.DrawnPoint),
		pose:     soa.WriteOptional(q, p.DrawnPose),
	}
}

// Apply brings the entities of one of the query's chunks into a box. Jobs may call it for
// different chunks at once. A chunk that is all inside does not count as changed.
//
// Unless wrapped is nil, it is called once for each entity that wraps, on however many axes,
// with what that added to its position. The order of the calls depends on the chunk alone.
func (cf *Confiner) Apply(c soa.Chunk, box Box, wrapped func(e soa.Entity, jump vec.Vec3)) {
	box.mustBeValid()
	columns := axes(cf.searched.In(c))
	reflects := box.reflects()
	for axis, side := range components(box.Size) {
		if side == 0 {
			continue
		}
		// Few entities are outside, so a kernel skips to each.
		last := math.Nextafter32(side, 0)
		first := vec.FirstOutside(columns[axis], 0, last)
		switch {
		case first == c.Len():
		case reflects[axis]:
			cf.reflectAxis(c, axis, first, side)
		default:
			cf.wrapAxis(c, axis, first, box.Period(), wrapped)
		}
	}
}

// reflectAxis mirrors the rows that are outside on one axis, of which first is the lowest.
func (cf *Confiner) reflectAxis(c soa.Chunk, axis, first int, side float32) {
	positions := cf.position.In(c)
	column := axes(positions)[axis]
	velocity := axes(cf.velocity.In(c))[axis]
	last := math.Nextafter32(side, 0)
	for i := first; i < len(column); i += 1 + vec.FirstOutside(column[i+1:], 0, last) {
		if !finite(positions.At(i)) {
			continue
		}
		inside, reversed := mirror(column[i], side)
		column[i] = inside
		if reversed && velocity != nil {
			velocity[i] = -velocity[i]
		}
	}
}

// wrapAxis wraps the rows that are outside on one axis, of which first is the lowest. It wraps
// their other axes too, so that an entity that leaves by a corner makes one jump.
func (cf *Confiner) wrapAxis(c soa.Chunk, axis, first int, period vec.Vec3, wrapped func(soa.Entity, vec.Vec3)) {
	positions := cf.position.In(c)
	column := axes(positions)[axis]
	points := cf.point.In(c)
	posed := cf.pose.Present(c)
	last := math.Nextafter32(components(period)[axis], 0)
	for i := first; i < len(column); i += 1 + vec.FirstOutside(column[i+1:], 0, last) {
		from := positions.At(i)
		if !finite(from) {
			continue
		}
		to := wrap(from, period)
		jump := to.Sub(from)
		positions.Set(i, to)
		if points.lag != nil {
			points.Shift(i, jump)
		}
		if posed {
			cf.pose.In(c).Shift(i, jump)
		}
		if wrapped != nil {
			wrapped(c.Entities()[i], jump)
		}
	}
}

// axes returns the columns in the order x, y, z.
func axes(v vec.Vec3s) [3][]float32 { return [3][]float32{v.X, v.Y, v.Z} }

// components returns the coordinates in the same order.
func components(v vec.Vec3) [3]float32 { return [3]float32{v.X, v.Y, v.Z} }

// finite relies on x - x being NaN for an infinity or a NaN, and 0 for any other x.
func finite(v vec.Vec3) bool { return v.Sub(v) == vec.Vec3{} }
