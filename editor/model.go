//go:build editor

package editor

import (
	"reflect"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// meshesOf returns the meshes that an entity draws at its highest level of detail.
func (e *editor) meshesOf(entity soa.Entity) (meshes []*gfx.Mesh) {
	store := e.doc.Schedule.Assets()
	model, _ := e.doc.Model.Get(entity)
	if model == (asset.Ref[gfx.Model]{}) {
		look, _ := e.doc.Renderable.Get(entity)
		mesh := gfx.Meshes.Get(store, look.Mesh)
		if mesh.DrawnAs == (asset.Ref[gfx.Model]{}) {
			return []*gfx.Mesh{mesh}
		}
		model = mesh.DrawnAs
	}
	for _, part := range gfx.Models.Get(store, model).Parts {
		meshes = append(meshes, gfx.Meshes.Get(store, part.Mesh))
		for _, inner := range gfx.Models.Get(store, part.Model).Parts {
			meshes = append(meshes, gfx.Meshes.Get(store, inner.Mesh))
		}
	}
	return meshes
}

// clipsOf returns the names of the clips that an entity's model has. Clips are not in the store.
func (e *editor) clipsOf(entity soa.Entity) (names []string) {
	for _, mesh := range e.meshesOf(entity) {
		if mesh.Skeleton == nil {
			continue
		}
		for _, clip := range mesh.Skeleton.Clips() {
			names = append(names, e.doc.Schedule.Assets().Label(reflect.TypeOf(clip), clip.ID()))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// reachFrom returns how far from a point an entity is drawn, at most.
func (e *editor) reachFrom(at vec.Vec3, entity soa.Entity) (reach float32) {
	m := e.doc.World(entity)
	if radius, sized := e.doc.Radius.Get(entity); sized && !e.doc.Matrix.Has(entity) { // a point is scaled to fit
		return m.Origin.Sub(at).Length() + radius
	}
	scale := max(m.X.Length(), m.Y.Length(), m.Z.Length())
	for _, mesh := range e.meshesOf(entity) {
		center, radius := mesh.Bounds()
		reach = max(reach, m.Point(center).Sub(at).Length()+radius*scale)
	}
	return reach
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
			reach = max(reach, e.reachFrom(at, entity))
		}
	}
	if reach == 0 {
		reach = 2
	}
	e.viewport.camera.Focus(at, 3.5*reach)
}
