package visibility

import (
	"cmp"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

var missingMesh = gfx.Meshes.Named("missing")

// A look is the assets that an entity names.
type look struct {
	Renderable
	model asset.Ref[gfx.Model]
}

// drawnAs returns the model that a look draws, or nil if it draws only its mesh.
func (l look) drawnAs(store *asset.Store) *gfx.Model {
	var none asset.Ref[gfx.Model]
	ref := l.model
	if ref == none {
		ref = gfx.Meshes.Get(store, l.Mesh).DrawnAs
	}
	if ref == none {
		return nil
	}
	return gfx.Models.Get(store, ref)
}

// eachMesh visits the meshes of some parts and of the models that those hold. A part with no material gets fallback.
//
// It goes only one model deep, so models that hold each other do no harm. The missing mesh shows where it stopped.
func eachMesh(store *asset.Store, parts []gfx.Part, fallback asset.Ref[gfx.Material], visit func(Renderable)) {
	var none asset.Ref[gfx.Model]
	for _, part := range parts {
		material := cmp.Or(part.Material, fallback)
		if part.Model == none {
			visit(Renderable{Mesh: part.Mesh, Material: material})
			continue
		}
		for _, inner := range gfx.Models.Get(store, part.Model).Parts {
			mesh := inner.Mesh
			if inner.Model != none {
				mesh = missingMesh
			}
			visit(Renderable{Mesh: mesh, Material: cmp.Or(inner.Material, material)})
		}
	}
}

// bounds is a sphere around a look, in every pose and at every level of detail.
type bounds struct {
	center vec.Vec3
	radius float32
	reach  float32 // how far it goes from its origin
}

func (l look) bounds(store *asset.Store) bounds {
	var b bounds
	model := l.drawnAs(store)
	if model == nil {
		b.include(gfx.Meshes.Get(store, l.Mesh))
		return b
	}
	include := func(part Renderable) { b.include(gfx.Meshes.Get(store, part.Mesh)) }
	eachMesh(store, model.Parts, l.Material, include)
	for _, level := range model.Levels {
		eachMesh(store, level.Parts, l.Material, include)
	}
	return b
}

// perReach returns the scale at which the look reaches 1. A speck reaches nowhere at any scale.
func (b *bounds) perReach() float32 {
	if b.reach == 0 {
		return 1
	}
	return 1 / b.reach
}

// include grows the bounds to hold a mesh.
func (b *bounds) include(mesh *gfx.Mesh) {
	center, radius := mesh.Bounds()
	reach := center.Length() + radius
	if b.reach == 0 {
		*b = bounds{center: center, radius: radius, reach: reach}
		return
	}
	b.reach = max(b.reach, reach)
	switch apart := center.Sub(b.center).Length(); {
	case apart+radius <= b.radius:
	case apart+b.radius <= radius:
		b.center, b.radius = center, radius
	default:
		both := (apart + radius + b.radius) / 2
		b.center = b.center.Lerp(center, (both-b.radius)/apart)
		b.radius = both
	}
}

// A boundsMemo remembers the bounds of the last few looks, as a chunk seldom has more.
type boundsMemo struct {
	looks  [8]look
	bounds [8]bounds
	added  int
}

// of returns the bounds of a row's look.
func (m *boundsMemo) of(b *batch, row int) *bounds {
	l := b.look(row)
	l.Material = asset.Ref[gfx.Material]{} // It has no effect on them.
	for i := range min(m.added, len(m.looks)) {
		if m.looks[i] == l {
			return &m.bounds[i]
		}
	}
	i := m.added % len(m.looks)
	m.added++
	m.looks[i] = l
	m.bounds[i] = l.bounds(b.store)
	return &m.bounds[i]
}
