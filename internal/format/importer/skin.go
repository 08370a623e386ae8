package importer

import (
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// Skin is the nodes that the vertices of a mesh follow.
type Skin struct {
	Joints       []int        // indices into the model's nodes
	InverseBinds []vec.Affine // by joint: from the mesh's space to its own
}

// matrices returns the matrix of each node to the model's space, at rest.
func (m *Model) matrices() []vec.Affine {
	matrices := make([]vec.Affine, len(m.Nodes))
	for i, n := range m.Nodes {
		matrices[i] = n.Pose.Matrix()
		if n.Parent != None {
			matrices[i] = matrices[n.Parent].Mul(matrices[i])
		}
	}
	return matrices
}

// influences returns those of a node's part, or nil if it is not skinned.
func (m *Model) influences(n *Node, part Part) []gfx.Influence {
	if n.Skin == nil || part.Mesh >= len(m.Influences) {
		return nil
	}
	return m.Influences[part.Mesh]
}

// RestSkins makes skinned meshes look right in a placed model, where each is drawn at its node.
//
// A skinned mesh goes where its joints take it, and ignores its node. Usually the two agree. Where they do not, the
// node gets a new mesh that undoes the difference, so the nodes and the numbers of the file's own meshes stay.
// It returns the names of the nodes for which that cannot be done.
func (m *Model) RestSkins() (failed []string) {
	budget := 1 << 21 // joints and vertices, as many nodes can share one large mesh
	placed := m.matrices()
	for i := range m.Nodes {
		n := &m.Nodes[i]
		if n.Skin == nil {
			continue
		}
		toNode, invertible := placed[i].Inverse()
		budget -= len(n.Skin.Joints)
		for _, part := range n.Parts {
			budget -= len(m.influences(n, part))
		}
		if !invertible || budget < 0 || !m.restNode(n, n.Skin.rest(toNode, placed)) {
			failed = append(failed, n.Name)
		}
	}
	return failed
}

// restNode poses the parts of a node, and reports whether all their vertices stayed finite.
func (m *Model) restNode(n *Node, joints []vec.Affine) (ok bool) {
	n.unposed = n.Parts
	n.Parts = slices.Clone(n.Parts)
	ok = true
	for j, part := range n.Parts {
		mesh, influences := m.Meshes[part.Mesh], m.influences(n, part)
		if len(influences) == 0 {
			continue
		}
		switch posed := skinned(mesh, influences, joints); {
		case !isFinite(posed):
			ok = false
		case differs(posed, mesh):
			n.Parts[j].Mesh = len(m.Meshes)
			m.Meshes = append(m.Meshes, posed)
		}
	}
	return ok
}

// rest returns what each joint does to a vertex at rest, followed by another matrix.
func (s *Skin) rest(then vec.Affine, placed []vec.Affine) []vec.Affine {
	joints := make([]vec.Affine, len(s.Joints))
	for i, node := range s.Joints {
		joints[i] = then.Mul(placed[node]).Mul(s.InverseBinds[i])
	}
	return joints
}

// skinned returns a copy of a mesh, with its vertices moved by some joints.
func skinned(mesh *gfx.Mesh, influences []gfx.Influence, joints []vec.Affine) *gfx.Mesh {
	posed := *mesh
	posed.Vertices = slices.Clone(mesh.Vertices)
	for i, in := range influences {
		if in.Weights == [4]float32{} {
			in.Weights[0] = 1
		}
		total := in.Weights[0] + in.Weights[1] + in.Weights[2] + in.Weights[3]
		var sum vec.Affine
		for j, weight := range in.Weights {
			joint, share := &joints[in.Joints[j]], weight/total
			sum.X = sum.X.Add(joint.X.Scale(share))
			sum.Y = sum.Y.Add(joint.Y.Scale(share))
			sum.Z = sum.Z.Add(joint.Z.Scale(share))
			sum.Origin = sum.Origin.Add(joint.Origin.Scale(share))
		}
		moveVertex(&posed.Vertices[i], &sum)
	}
	return &posed
}

// moveVertex turns the normal by the cofactors of the matrix, which stay right under uneven scales.
func moveVertex(v *gfx.Vertex, m *vec.Affine) {
	cofactors := vec.Affine{X: m.Y.Cross(m.Z), Y: m.Z.Cross(m.X), Z: m.X.Cross(m.Y)}
	v.Position = m.Point(v.Position)
	v.Normal = cofactors.Direction(v.Normal).Normalize()
	if m.Determinant() < 0 {
		v.Normal = v.Normal.Scale(-1)
	}
}

// differs reports whether a posed mesh has moved from its original by more than rounding would explain.
func differs(posed, original *gfx.Mesh) bool {
	var size, moved float32
	for i, v := range original.Vertices {
		size = max(size, v.Position.Length())
		moved = max(moved, posed.Vertices[i].Position.Sub(v.Position).Length())
	}
	return moved > 1e-4*size
}
