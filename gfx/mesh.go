package gfx

import (
	"fmt"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/vec"
)

// Meshes is the kind of asset that a [Mesh] is. No mesh draws nothing, and a missing one
// is a cube in magenta and black.
var Meshes = asset.NewKind(asset.KindConfig[Mesh]{Name: "mesh", Prepare: (*Mesh).prepare, Builtin: builtinMeshes})

// The built-in meshes. Each is centred on the origin and about 1 across.
var (
	Cube   = Meshes.Named("cube")
	Sphere = Meshes.Named("sphere")
	Plane  = Meshes.Named("plane") // faces +Y
	Quad   = Meshes.Named("quad")  // faces +Z, which suits a billboard
	Bird   = Meshes.Named("bird")  // flies along -Z; give it a two-sided material. On an entity it beats its wings
	Speck  = Meshes.Named("speck") // one point, three pixels across, for the last [DetailLevel] of a model
)

// Vertex is one corner of a mesh.
type Vertex struct {
	Position vec.Vec3
	Normal   vec.Vec3 // a zero one is not lit
	UV, UV2  vec.Vec2 // from the top left corner of a texture
	Color    Color    // if the mesh is Colored
}

// Topology says how a mesh's indices are grouped.
type Topology uint8

// The topologies. Lines and points have the same size on the screen at any distance.
const (
	Triangles Topology = iota // anticlockwise as seen from the front
	Lines
	Points
)

// Corners returns how many indices make one primitive.
func (t Topology) Corners() int { return 3 - int(t) }

// Mesh is a shape.
type Mesh struct {
	Vertices []Vertex
	Indices  []uint32
	Topology Topology
	Colored  bool   // the vertices' colours multiply the material's
	Facing   Facing // which way its front looks
	TwoSided bool   // its back faces are drawn, whatever the material says

	// Origin is added to each vertex's position, after any skinning. With it, a mesh that lies far from its entity, as
	// in the coordinates of a survey, keeps detail that a float32 could not hold there.
	Origin vec.Vec3

	// A mesh with a skeleton is skinned, and has an influence for each vertex.
	Skeleton   *Skeleton
	Influences []Influence

	// DrawnAs, if set, is what an entity with this mesh draws in its place. That gives a mesh levels of detail or an
	// idle clip, and leaves the entities that refer to it as they are.
	DrawnAs asset.Ref[Model]

	center vec.Vec3
	radius float32
}

// Bounds returns a sphere around all of a mesh that is in a store, in every pose.
func (m *Mesh) Bounds() (center vec.Vec3, radius float32) { return m.center, m.radius }

func (m *Mesh) prepare() error {
	if m.Topology > Points || len(m.Indices)%m.Topology.Corners() != 0 {
		return fmt.Errorf("its %d indices do not make whole primitives", len(m.Indices))
	}
	for i, index := range m.Indices {
		if int(index) >= len(m.Vertices) {
			return fmt.Errorf("index %d is %d, and there are %d vertices", i, index, len(m.Vertices))
		}
	}
	for i, v := range m.Vertices {
		if !finite(v.Position) {
			return fmt.Errorf("vertex %d is at %v, which is not finite", i, v.Position)
		}
	}
	if !finite(m.Origin) {
		return fmt.Errorf("its Origin is %v, which is not finite", m.Origin)
	}
	if m.Facing > FacesPlusX {
		return errFacing
	}
	if err := m.prepareSkin(); err != nil {
		return err
	}
	hull := m.hull()
	lo, hi := boxAround(hull)
	m.center, m.radius = lo.Lerp(hi, 0.5).Add(m.Origin), 0
	rounded := m.center.Sub(m.Origin) // The radius must reach from where the sum has put the centre.
	for p := range hull {
		m.radius = max(m.radius, p.Sub(rounded).Length())
	}
	return nil
}

// AddFace adds a flat convex polygon, whose corners go anticlockwise as seen from its front.
func (m *Mesh) AddFace(c Color, corners ...vec.Vec3) {
	first := uint32(len(m.Vertices))
	normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Normalize()
	for i, p := range corners {
		uv := [4]vec.Vec2{{Y: 1}, {X: 1, Y: 1}, {X: 1}, {}}[i%4]
		if m.Vertices = append(m.Vertices, Vertex{p, normal, uv, uv, c}); i >= 2 {
			m.Indices = append(m.Indices, first, first+uint32(i)-1, first+uint32(i))
		}
	}
}
