// Package importer is what the readers of models share.
package importer

import (
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// None is the index of nothing.
const None = -1

// Source is the surroundings of the file that is being read.
type Source interface {
	Open(name string) ([]byte, error) // by its path from that file
	Warn(message string)
}

// Model is what a file draws.
type Model struct {
	Nodes     []Node // each after its parent
	Meshes    []*gfx.Mesh
	Materials []Material
	Images    []*gfx.Texture // nil if unused or missing
	Counts    Counts

	Influences [][]gfx.Influence // by mesh, if it has any; their joints are those of a node's Skin
	Clips      []gfx.Clip        // the joint of each track is an index into Nodes
}

// Counts are the lengths of the file's own lists.
type Counts struct {
	Nodes      int `json:"nodes"`
	Meshes     int `json:"meshes"`
	Primitives int `json:"primitives"`
	Materials  int `json:"materials"`
	Images     int `json:"images"`
}

// Node is one object.
type Node struct {
	Name   string
	Parent int // an index into the model's nodes, or None
	Pose   transform.Pose
	Parts  []Part
	Camera *gfx.Camera
	Light  *gfx.Light
	Skin   *Skin

	unposed []Part // the parts as they were before RestSkins, if that has seen them
}

// Part is the indices of a mesh and its material.
type Part struct{ Mesh, Material int }

// Material has the indices of the images of its diffuse, specular and emission maps.
type Material struct {
	gfx.Material
	Images [3]int
}

// Summary is the facts about a model.
type Summary struct {
	Counts
	Triangles int        `json:"triangles"`
	Min       [3]float32 `json:"min"`
	Max       [3]float32 `json:"max"`
	Clips     []string   `json:"clips,omitempty"`
}

// Summary counts the triangles of each node, and finds the box around all that is drawn.
func (m *Model) Summary() Summary {
	s := Summary{Counts: m.Counts}
	for _, clip := range m.Clips {
		s.Clips = append(s.Clips, clip.Name)
	}
	matrices := m.matrices()
	first := true
	for i, n := range m.Nodes {
		for _, part := range n.Parts {
			mesh := m.Meshes[part.Mesh]
			if mesh.Topology == gfx.Triangles {
				s.Triangles += len(mesh.Indices) / 3
			}
			for _, index := range mesh.Indices {
				p := matrices[i].Point(mesh.Vertices[index].Position.Add(mesh.Origin))
				for axis, x := range [3]float32{p.X, p.Y, p.Z} {
					if first {
						s.Min[axis], s.Max[axis] = x, x
					}
					s.Min[axis], s.Max[axis] = min(s.Min[axis], x), max(s.Max[axis], x)
				}
				first = false
			}
		}
	}
	return s
}

// Facet gives each triangle vertices of its own, and its own normal to those that have none.
func Facet(m *gfx.Mesh) {
	vertices := make([]gfx.Vertex, len(m.Indices))
	for i := 0; i < len(m.Indices); i += 3 {
		for j := i; j < i+3; j++ {
			vertices[j] = m.Vertices[m.Indices[j]]
			m.Indices[j] = uint32(j)
		}
		a, b, c := vertices[i].Position, vertices[i+1].Position, vertices[i+2].Position
		for j := i; j < i+3; j++ {
			if vertices[j].Normal == (vec.Vec3{}) {
				vertices[j].Normal = b.Sub(a).Normalize().Cross(c.Sub(a).Normalize()).Normalize()
			}
		}
	}
	m.Vertices = vertices
}
