package importer

import (
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

const lightSamples = 256

// Illuminance returns how much of a model's own light reaches its brighter surfaces: nine tenths of them get no more.
// It takes no account of cones, or of which way a surface faces. It is the same on every target, as lights are state.
func (m *Model) Illuminance() float32 {
	if !slices.ContainsFunc(m.Nodes, func(n Node) bool { return n.Light != nil }) {
		return 0
	}
	placed := m.matrices()
	points := m.surfacePoints(placed)
	received := make([]float32, len(points))
	for i, n := range m.Nodes {
		if n.Light == nil {
			continue
		}
		for j, p := range points {
			if lux := reaching(n.Light, p.Sub(placed[i].Origin).Length()); lux > 0 { // which a NaN is not
				received[j] += lux
			}
		}
	}
	slices.Sort(received)
	return received[len(received)*9/10]
}

// reaching returns a light's strongest channel at a distance.
func reaching(l *gfx.Light, distance float32) float32 {
	strength := max(l.Color.R, l.Color.G, l.Color.B)
	switch {
	case l.Kind == gfx.DirectionalLight:
		return strength
	case l.Range > 0 && distance > l.Range:
		return 0
	}
	return strength / l.Falloff.Dot(vec.Vec3{X: 1, Y: distance, Z: distance * distance})
}

// surfacePoints returns points that are spread evenly over a model's primitives, so that detail counts for more than
// an empty floor. A model that has only lights gets one point near its origin.
func (m *Model) surfacePoints(placed []vec.Affine) (points []vec.Vec3) {
	total := 0
	for _, n := range m.Nodes {
		for _, part := range n.Parts {
			total += len(m.Meshes[part.Mesh].Indices)
		}
	}
	if total == 0 {
		return []vec.Vec3{{Y: -1}}
	}
	random := vec.NewRand(0, 0, 0, 0)
	passed := 0 // indices
	next := func() int { return len(points)*total/lightSamples - passed }
	for i, n := range m.Nodes {
		for _, part := range n.Parts {
			mesh := m.Meshes[part.Mesh]
			for len(points) < lightSamples && next() < len(mesh.Indices) {
				corners := mesh.Topology.Corners()
				p := pointWithin(mesh, mesh.Indices[next()/corners*corners:][:corners], &random)
				points = append(points, placed[i].Point(p))
			}
			passed += len(mesh.Indices)
		}
	}
	return points
}

// pointWithin returns a random point of a triangle, a line or a point.
func pointWithin(mesh *gfx.Mesh, corners []uint32, random *vec.Rand) vec.Vec3 {
	corner := func(i int) vec.Vec3 { return mesh.Vertices[corners[min(i, len(corners)-1)]].Position }
	onEdge := corner(1).Lerp(corner(2), random.Float32())
	return corner(0).Lerp(onEdge, vec.Sqrt(random.Float32()))
}
