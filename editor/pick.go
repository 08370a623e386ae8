//go:build editor

package editor

// Picking goes by the draw list of the last frame, so it meets each model at the level of detail, with the
// heading and in the pose that the user sees.

import (
	"cmp"
	"iter"
	"math"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// missed is how far a ray goes if it hits nothing.
const missed = math.MaxFloat32

// A shape is one mesh as it was drawn.
type shape struct {
	entity soa.Entity
	mesh   *gfx.Mesh
	matrix vec.Affine
	pose   gfx.Pose
}

// toMinusZ is the angle about Y that turns each facing to -Z.
var toMinusZ = map[gfx.Facing]float32{
	gfx.FacesPlusZ: math.Pi, gfx.FacesPlusX: math.Pi / 2, gfx.FacesMinusX: -math.Pi / 2,
}

// shapes yields all that the last frame drew of entities.
func (e *editor) shapes() iter.Seq[shape] {
	return func(yield func(shape) bool) {
		list := &e.screen.List
		for _, run := range list.Runs {
			mesh := gfx.Meshes.Get(e.doc.Schedule.Assets(), run.Mesh)
			for i, entity := range run.Entities {
				s := shape{entity: entity, mesh: mesh}
				if i < len(run.Instances) {
					s.matrix = run.Instances[i].Matrix
				} else {
					point := run.Points[i-len(run.Instances)]
					s.matrix = pointMatrix(point, cmp.Or(run.Facing, mesh.Facing), list.Environment.Up)
				}
				if i < len(run.Poses) {
					s.pose = run.Poses[i]
				}
				if !yield(s) {
					return
				}
			}
		}
	}
}

func pointMatrix(p gfx.Point, facing gfx.Facing, up vec.Vec3) vec.Affine {
	turn, top := vec.IdentityQuat(), vec.Vec3{Y: 1}
	if p.Heading != (vec.Vec3{}) {
		turn = vec.LookAlong(p.Heading, cmp.Or(up, top)).Mul(vec.AxisAngle(top, toMinusZ[facing]))
	}
	return vec.Compose(p.Position, turn, vec.Vec3{X: p.Scale, Y: p.Scale, Z: p.Scale})
}

// positions returns those of the vertices in the shape's pose, in the space of its mesh.
func (s *shape) positions() []vec.Vec3 {
	positions := make([]vec.Vec3, len(s.mesh.Vertices))
	joints := map[uint16]vec.Affine{}
	for i, vertex := range s.mesh.Vertices {
		if s.mesh.Skeleton == nil {
			positions[i] = vertex.Position
			continue
		}
		influence := s.mesh.Influences[i]
		for j, joint := range influence.Joints {
			if _, known := joints[joint]; !known {
				joints[joint] = s.mesh.Skeleton.Matrix(s.pose, int(joint))
			}
			positions[i] = positions[i].Add(joints[joint].Point(vertex.Position).Scale(influence.Weights[j]))
		}
	}
	return positions
}

// owner returns the entity of the scene that one from a prefab belongs to.
func (e *editor) owner(entity soa.Entity) soa.Entity {
	for entity != (soa.Entity{}) && !e.doc.Has(entity) {
		entity, _ = e.doc.Parent.Get(entity)
	}
	return entity
}

// pick returns what is under the pointer: a marker if there is one, or the nearest triangle's entity.
func (e *editor) pick(marker soa.Entity) soa.Entity {
	if marker != (soa.Entity{}) {
		return e.owner(marker)
	}
	r, nearest := e.viewport.ray(e.viewport.pointer()), float32(missed)
	var found soa.Entity
	for s := range e.shapes() {
		if along := s.hit(r); along < nearest {
			nearest, found = along, s.entity
		}
	}
	return e.owner(found)
}

// hit returns how far a ray goes to reach the shape.
func (s *shape) hit(world ray) float32 {
	inverse, ok := s.matrix.Inverse()
	if !ok || s.mesh.Topology != gfx.Triangles {
		return missed
	}
	r := ray{from: inverse.Point(world.from), way: inverse.Direction(world.way)}
	if center, radius := s.mesh.Bounds(); center.Sub(r.from).Cross(r.way.Normalize()).Length() > radius {
		return missed
	}
	r.from = r.from.Sub(s.mesh.Origin) // from which the vertices count
	nearest, positions := float32(missed), s.positions()
	for i := s.mesh.Indices; len(i) > 0; i = i[3:] {
		nearest = min(nearest, r.hitTriangle(positions[i[0]], positions[i[1]], positions[i[2]]))
	}
	return nearest
}

// hitTriangle returns how many times its own way the ray goes to reach a triangle, after Möller and Trumbore.
func (r ray) hitTriangle(a, b, c vec.Vec3) float32 {
	ab, ac, from := b.Sub(a), c.Sub(a), r.from.Sub(a)
	p, q := r.way.Cross(ac), from.Cross(ab)
	determinant := ab.Dot(p)
	u, v, along := from.Dot(p)/determinant, r.way.Dot(q)/determinant, ac.Dot(q)/determinant
	if u >= 0 && v >= 0 && u+v <= 1 && along > 0 {
		return along
	}
	return missed
}
