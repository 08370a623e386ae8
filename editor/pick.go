//go:build editor

package editor

import (
	"math"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// shapeOf returns an entity's mesh, and where that is drawn.
func (e *editor) shapeOf(entity soa.Entity) (*gfx.Mesh, vec.Affine) {
	d := e.doc
	if model, _ := d.Model.Get(entity); model != (asset.Ref[gfx.Model]{}) {
		return gfx.Meshes.Get(d.Schedule.Assets(), gfx.Sphere), e.sphereAround(entity, model)
	}
	look, _ := d.Renderable.Get(entity)
	mesh, m := gfx.Meshes.Get(d.Schedule.Assets(), look.Mesh), d.World(entity)
	if radius, sized := d.Radius.Get(entity); sized && !d.Matrix.Has(entity) {
		center, own := mesh.Bounds()
		m = vec.Compose(m.Origin, vec.IdentityQuat(), vec.Vec3{X: 1, Y: 1, Z: 1}.Scale(radius/max(center.Length()+own, 1e-9)))
	}
	return mesh, m
}

// sphereAround returns where a sphere mesh stands in for an entity's model, whose triangles may be in any pose.
func (e *editor) sphereAround(entity soa.Entity, model asset.Ref[gfx.Model]) vec.Affine {
	d, store := e.doc, e.doc.Schedule.Assets()
	var center vec.Vec3 // of the largest part
	var radius float32
	for _, part := range gfx.Models.Get(store, model).Parts {
		for _, inner := range append([]gfx.Part{part}, gfx.Models.Get(store, part.Model).Parts...) {
			if c, r := gfx.Meshes.Get(store, inner.Mesh).Bounds(); r > radius {
				center, radius = c, r
			}
		}
	}
	if own, sized := d.Radius.Get(entity); sized && !d.Matrix.Has(entity) {
		center, radius = vec.Vec3{}, own
	}
	diameter := vec.Vec3{X: 2, Y: 2, Z: 2}.Scale(radius)
	return d.World(entity).Mul(vec.Compose(center, vec.IdentityQuat(), diameter))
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
	r, nearest := e.viewport.ray(e.viewport.pointer()), float32(math.MaxFloat32)
	if marker != (soa.Entity{}) {
		return e.owner(marker)
	}
	var found soa.Entity
	for _, entity := range e.doc.Visible() {
		mesh, m := e.shapeOf(entity)
		if inverse, ok := m.Inverse(); ok {
			if along := (ray{inverse.Point(r.from), inverse.Direction(r.way)}).hit(mesh); along < nearest {
				nearest, found = along, entity
			}
		}
	}
	return e.owner(found)
}

// hit returns how many times its own way the ray goes to reach a mesh, after Möller and Trumbore.
func (r ray) hit(mesh *gfx.Mesh) float32 {
	nearest := float32(math.MaxFloat32)
	if center, radius := mesh.Bounds(); mesh.Topology != gfx.Triangles || center.Sub(r.from).Cross(r.way.Normalize()).Length() > radius {
		return nearest
	}
	for i := mesh.Indices; len(i) > 0; i = i[3:] {
		a := mesh.Vertices[i[0]].Position
		b, c, from := mesh.Vertices[i[1]].Position.Sub(a), mesh.Vertices[i[2]].Position.Sub(a), r.from.Sub(a)
		p, q := r.way.Cross(c), from.Cross(b)
		if u, v, along := from.Dot(p)/b.Dot(p), r.way.Dot(q)/b.Dot(p), c.Dot(q)/b.Dot(p); u >= 0 && v >= 0 && u+v <= 1 && along > 0 {
			nearest = min(nearest, along)
		}
	}
	return nearest
}

// focus brings the selection and all under it into view.
func (e *editor) focus() {
	d, reach := e.doc, float32(0)
	at := d.World(e.selected).Origin
	for _, entity := range new(soa.Query).With(d.Position).WithAny(d.Renderable, d.Model).AppendEntities(nil) {
		above := entity
		for above != e.selected && d.Parent.Has(above) {
			above, _ = d.Parent.Get(above)
		}
		if above == e.selected {
			mesh, m := e.shapeOf(entity)
			center, radius := mesh.Bounds()
			reach = max(reach, m.Point(center).Sub(at).Length()+radius*max(m.X.Length(), m.Y.Length(), m.Z.Length()))
		}
	}
	if reach == 0 {
		reach = 2
	}
	e.viewport.camera.Focus(at, 3.5*reach)
}
