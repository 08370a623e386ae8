package importer

// This file makes the form of a model that one entity draws. The meshes of all nodes are merged by material, and the
// nodes that move become the joints of one skeleton. A mesh that is not skinned follows a single joint, so node
// animation and skinning are drawn in the same way.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// maxMerged is the most vertices that a merged model can have. Each model is merged as it is read, in case an entity
// asks for it, so a whole level must not be.
const maxMerged = 1 << 18

// Merge returns the parts of the whole model, and adds the meshes that those need. It returns false if there would be
// too many vertices. It warns if that, or another limit, keeps clips from playing.
func (m *Model) Merge(source Source) (parts []Part, ok bool) {
	if size := m.mergedSize(); size > maxMerged {
		if len(m.Clips) > 0 {
			source.Warn(fmt.Sprintf("it can be placed but not animated, as it has %d vertices and the limit is %d",
				size, maxMerged))
		}
		return nil, false
	}
	if len(m.Clips) > 0 {
		animated := newMerger(m, newRig(m))
		skeleton, err := animated.rig.bake()
		if err == nil && !animated.isFinite() {
			err = errors.New("its nodes place a vertex too far out")
		}
		if err == nil {
			return animated.finish(skeleton), true
		}
		source.Warn("its animations are left out: " + err.Error())
	}
	if part, ok := m.onlyPart(); ok {
		return []Part{part}, true
	}
	still := newMerger(m, nil)
	if !still.isFinite() {
		source.Warn("it can be placed but not drawn as one entity, as its nodes place a vertex too far out")
		return nil, false
	}
	return still.finish(nil), true
}

// mergedSize counts the vertices of all nodes. Six indices count as one, so that those are limited too.
func (m *Model) mergedSize() (size int) {
	for _, n := range m.Nodes {
		for _, part := range n.Parts {
			mesh := m.Meshes[part.Mesh]
			size += max(len(mesh.Vertices), len(mesh.Indices)/6)
		}
	}
	return size
}

// onlyPart returns the part of a model that is just one mesh as it stands, and so needs no copy.
func (m *Model) onlyPart() (only Part, ok bool) {
	placed, count := m.matrices(), 0
	for i, n := range m.Nodes {
		count += len(n.Parts)
		if len(n.Parts) > 0 {
			only, ok = n.Parts[0], placed[i] == vec.IdentityAffine()
		}
	}
	return only, ok && count == 1
}

// A merger joins the meshes of a model.
type merger struct {
	model  *Model
	rig    *rig // nil if the model stays at rest
	meshes map[mergeKey]*gfx.Mesh
	keys   []mergeKey // in the order that they were met
}

// A mergeKey is what meshes must share to be joined.
type mergeKey struct {
	material int
	topology gfx.Topology
}

func newMerger(m *Model, rig *rig) *merger {
	g := &merger{model: m, rig: rig, meshes: map[mergeKey]*gfx.Mesh{}}
	placed := m.matrices()
	for i := range m.Nodes {
		n := &m.Nodes[i]
		parts := n.Parts
		if rig != nil && n.unposed != nil {
			parts = n.unposed
		}
		for _, part := range parts {
			g.add(i, part, placed[i])
		}
	}
	return g
}

// add appends a part of a node, which at rest is placed by a matrix.
func (g *merger) add(node int, part Part, placed vec.Affine) {
	from := g.model.Meshes[part.Mesh]
	if len(from.Indices) == 0 {
		return
	}
	to := g.meshFor(mergeKey{material: part.Material, topology: from.Topology}, from.Facing)
	to.TwoSided, to.Origin = from.TwoSided, from.Origin // Only OBJ sets these, and it has one node that never moves.
	matrix, mirrored := placed, placed.Determinant() < 0
	n := &g.model.Nodes[node]
	switch influences := g.model.influences(n, part); {
	case g.rig == nil:
	case influences != nil:
		matrix = vec.IdentityAffine() // It ignores its node, but for which side is the front. Blender relies on that.
		for _, in := range influences {
			to.Influences = append(to.Influences, g.rig.follow(n.Skin, in))
		}
	default:
		var in gfx.Influence
		in.Joints[0], matrix = g.rig.carry(node)
		to.Influences = append(to.Influences, slices.Repeat([]gfx.Influence{in}, len(from.Vertices))...)
	}
	appendMesh(to, from, &matrix, mirrored)
}

func (g *merger) meshFor(key mergeKey, facing gfx.Facing) *gfx.Mesh {
	if g.meshes[key] == nil {
		g.meshes[key] = &gfx.Mesh{Topology: key.topology, Facing: facing}
		g.keys = append(g.keys, key)
	}
	return g.meshes[key]
}

// appendMesh moves the vertices that it appends. Mirrored triangles are turned over, to keep their fronts.
func appendMesh(to, from *gfx.Mesh, matrix *vec.Affine, mirrored bool) {
	firstVertex, firstIndex := uint32(len(to.Vertices)), len(to.Indices)
	to.Colored = to.Colored || from.Colored
	for _, v := range from.Vertices {
		moveVertex(&v, matrix)
		if !from.Colored {
			v.Color = gfx.White
		}
		to.Vertices = append(to.Vertices, v)
	}
	for _, index := range from.Indices {
		to.Indices = append(to.Indices, firstVertex+index)
	}
	if mirrored && from.Topology == gfx.Triangles {
		for triangle := range slices.Chunk(to.Indices[firstIndex:], 3) {
			slices.Reverse(triangle)
		}
	}
}

// isFinite reports whether no matrix has taken a vertex past the range of a float32.
func (g *merger) isFinite() bool {
	return !slices.ContainsFunc(g.keys, func(key mergeKey) bool { return !isFinite(g.meshes[key]) })
}

// finish adds the joined meshes to the model.
func (g *merger) finish(skeleton *gfx.Skeleton) (parts []Part) {
	for _, key := range g.keys {
		mesh := g.meshes[key]
		mesh.Skeleton = skeleton
		parts = append(parts, Part{Mesh: len(g.model.Meshes), Material: key.material})
		g.model.Meshes = append(g.model.Meshes, mesh)
	}
	return parts
}
