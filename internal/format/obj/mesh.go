package obj

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

// farAway is the distance from the origin, in a model's own sizes, beyond which its meshes get an origin of their own.
// Nearer than that, a float32 places a vertex to within 1/100,000 of the size.
const farAway = 100

// makeMeshes adds the meshes to the model, and returns the parts that draw all the groups.
func (r *reader) makeMeshes() (parts []importer.Part) {
	slices.SortStableFunc(r.groups, func(a, b *group) int { return cmp.Compare(a.topology, b.topology) })
	origin, normals, fronts := r.findOrigin(), r.sumNormals(), frontsOf(r.groups)
	for _, g := range r.groups {
		part := importer.Part{Mesh: len(r.model.Meshes), Material: r.findMaterial(g.material)}
		mappings := plainMappings
		if part.Material != importer.None {
			mappings = r.definitions[part.Material].mappings
			r.checkCoordinates(g, r.definitions[part.Material])
		}
		mesh := r.makeMesh(g, origin, normals, mappings)
		if g.topology == gfx.Triangles && !g.hasOwnBacks(fronts) {
			mesh.TwoSided = true
			windByNormals(mesh)
		}
		r.model.Meshes = append(r.model.Meshes, mesh)
		if len(r.groups) > 1 {
			part.Mesh++ // The whole goes before it.
		}
		parts = append(parts, part)
	}
	if len(r.groups) > 1 {
		r.model.Meshes = slices.Insert(r.model.Meshes, 0, join(r.model.Meshes))
	}
	return parts
}

// checkCoordinates names the maps of a group that has no texture coordinates, which shows one pixel of each.
func (r *reader) checkCoordinates(g *group, d *definition) {
	hasMap := d.maps != [3]*textureMap{} || d.opacityMap != nil
	hasUV := func(c corner) bool { return c.uv != 0 }
	if hasMap && g.topology == gfx.Triangles && !slices.ContainsFunc(g.corners, hasUV) {
		r.ignored.add("the pattern of a map on faces with no vt", g.materialAt)
	}
}

// findOrigin returns the point that the vertices are measured from.
func (r *reader) findOrigin() vec.Vec3 {
	lo := r.positions[r.groups[0].corners[0].position-1]
	hi := lo
	for _, g := range r.groups {
		for _, c := range g.corners {
			for axis, x := range r.positions[c.position-1] {
				lo[axis] = math.Min(lo[axis], x)
				hi[axis] = math.Max(hi[axis], x)
			}
		}
	}
	center, size := lo.Add(hi).Mul(0.5), hi.Sub(lo).Len()
	if size == 0 || center.Len() <= farAway*size {
		return vec.Vec3{}
	}
	return narrow(center)
}

func narrow(p mgl64.Vec3) vec.Vec3 {
	return vec.Vec3{X: float32(p[0]), Y: float32(p[1]), Z: float32(p[2])}
}

func (r *reader) makeMesh(g *group, origin vec.Vec3, normals smoothNormals, mappings [2]mapping) *gfx.Mesh {
	mesh := &gfx.Mesh{
		Vertices: make([]gfx.Vertex, len(g.corners)),
		Indices:  g.indices,
		Topology: g.topology,
		Colored:  r.isColored(),
		Origin:   origin,
	}
	from := mgl64.Vec3{float64(origin.X), float64(origin.Y), float64(origin.Z)}
	lacksNormals := false
	for i, c := range g.corners {
		v := &mesh.Vertices[i]
		v.Position = narrow(r.positions[c.position-1].Sub(from))
		v.Color = r.color(c.position)
		if c.uv != 0 {
			v.UV = mappings[0].apply(r.uvs[c.uv-1])
			v.UV2 = mappings[1].apply(r.uvs[c.uv-1])
		}
		switch {
		case c.smoothing != 0:
			v.Normal = normals.at(c)
		case c.normal != 0:
			v.Normal = r.normals[c.normal-1]
		}
		lacksNormals = lacksNormals || v.Normal == vec.Vec3{}
	}
	if lacksNormals && g.topology == gfx.Triangles {
		importer.Facet(mesh)
	}
	return mesh
}

// join returns one mesh of all those that have the first one's topology: the faces if there are any, or else the lines.
func join(meshes []*gfx.Mesh) *gfx.Mesh {
	first := meshes[0]
	whole := &gfx.Mesh{Topology: first.Topology, Colored: first.Colored, Origin: first.Origin, TwoSided: true}
	for _, m := range meshes {
		if m.Topology != whole.Topology {
			continue
		}
		for _, index := range m.Indices {
			whole.Indices = append(whole.Indices, uint32(len(whole.Vertices))+index)
		}
		whole.Vertices = append(whole.Vertices, m.Vertices...)
		whole.TwoSided = whole.TwoSided && m.TwoSided
	}
	return whole
}
