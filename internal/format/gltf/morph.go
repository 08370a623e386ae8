package gltf

// Morph targets do not play. A mesh is given the shape of its default weights as it is read.

import (
	"fmt"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
)

// morphWeights returns a mesh's default weights, if it has targets.
func (r *reader) morphWeights(from *mesh) (weights []float32) {
	if !slices.ContainsFunc(from.Primitives, func(p primitive) bool { return len(p.Targets) > 0 }) {
		return nil
	}
	r.warn("its morph targets do not play, so their positions and normals stay at the mesh's default weights")
	if from.Weights == nil {
		return nil
	}
	if !r.attempt("its morph targets are left out", func() { r.decode("weights", from.Weights, &weights) }) {
		return nil
	}
	return weights
}

func (r *reader) warnOfNodeWeights(from *node) {
	if from.Weights != nil {
		r.warn("its own weights of morph targets are ignored, and those of its mesh are used")
	}
}

// morph adds each target to a mesh by its weight. After an error the mesh is as it was.
func (r *reader) morph(from vertexSource, m *gfx.Mesh, weights []float32) {
	if !slices.ContainsFunc(weights, func(weight float32) bool { return weight != 0 }) {
		return
	}
	morphed := &gfx.Mesh{Vertices: slices.Clone(m.Vertices)}
	_, hasNormals := from.Attributes["NORMAL"]
	for i, weight := range weights {
		if weight == 0 {
			continue
		}
		target := vertexSource{primitive: new(primitive), used: from.used}
		r.decode(fmt.Sprintf("targets[%d]", i), from.Targets[i], &target.Attributes)
		r.attribute(target, morphed, "POSITION", func(v *gfx.Vertex, x []float64) {
			v.Position = v.Position.Add(vec3(x).Scale(weight))
		}, 3)
		if hasNormals {
			r.attribute(target, morphed, "NORMAL", func(v *gfx.Vertex, x []float64) {
				v.Normal = v.Normal.Add(vec3(x).Scale(weight))
			}, 3)
		}
	}
	isLost := func(v gfx.Vertex) bool { return !importer.Finite(v.Position) }
	if i := slices.IndexFunc(morphed.Vertices, isLost); i >= 0 {
		r.fail("its weights take vertex %d too far out", from.used.element(i))
	}
	if r.err == nil {
		m.Vertices = morphed.Vertices
	}
}
