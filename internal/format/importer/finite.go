package importer

import (
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// Finite reports whether a vector has no infinity and no NaN.
func Finite(v vec.Vec3) bool { return v.Sub(v) == vec.Vec3{} }

// isFinite reports whether a store would take the positions of a mesh.
func isFinite(m *gfx.Mesh) bool {
	return !slices.ContainsFunc(m.Vertices, func(v gfx.Vertex) bool { return !Finite(v.Position) })
}
