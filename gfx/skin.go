package gfx

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/skein/skein/internal/rhi/baked"
	"github.com/skein/skein/vec"
)

// Influence says which joints of a [Skeleton] move a vertex. The weights need not add up to 1. If all are zero, the
// vertex follows the first of the joints alone.
type Influence struct {
	Joints  [4]uint16
	Weights [4]float32
}

// prepareSkin checks the influences, and replaces them with a copy whose weights add up to 1.
func (m *Mesh) prepareSkin() error {
	if m.Skeleton == nil {
		if len(m.Influences) > 0 {
			return errors.New("it has Influences and no Skeleton")
		}
		return nil
	}
	table, _ := baked.Of(m.Skeleton)
	if table.Joints == 0 {
		return errors.New("its Skeleton is empty; make it with NewSkeleton")
	}
	if len(m.Influences) != len(m.Vertices) {
		return fmt.Errorf("it has %d influences for %d vertices", len(m.Influences), len(m.Vertices))
	}
	m.Influences = slices.Clone(m.Influences)
	for i := range m.Influences {
		if err := m.Influences[i].normalize(table.Joints); err != nil {
			return fmt.Errorf("vertex %d: %w", i, err)
		}
	}
	return nil
}

func (in *Influence) normalize(joints int) error {
	var sum float32
	for i, weight := range in.Weights {
		sum += weight
		if usable := weight >= 0 && sum-sum == 0; !usable {
			return fmt.Errorf("it has the weight %v; weights must be finite, and not below 0", weight)
		}
		if int(in.Joints[i]) >= joints {
			return fmt.Errorf("it follows joint %d, and there are %d joints", in.Joints[i], joints)
		}
	}
	if sum == 0 {
		in.Weights[0], sum = 1, 1
	}
	for i := range in.Weights {
		in.Weights[i] /= sum
	}
	return nil
}

// hull yields points whose convex hull holds the mesh in every pose.
//
// A skinned vertex is a blend of the places that its joints take it to, in up to four frames. So it is enough to yield
// each of those places by itself.
func (m *Mesh) hull() iter.Seq[vec.Vec3] {
	if m.Skeleton == nil {
		return func(yield func(vec.Vec3) bool) {
			for i := range m.Vertices {
				if !yield(m.Vertices[i].Position) {
					return
				}
			}
		}
	}
	table, _ := baked.Of(m.Skeleton)
	carried := m.carriedPoints(table)
	return func(yield func(vec.Vec3) bool) {
		for joint, points := range carried {
			for i := joint; i < len(table.Matrices) && len(points) > 0; i += table.Joints {
				for _, p := range points {
					if !yield(table.Matrices[i].Point(p)) {
						return
					}
				}
			}
		}
	}
}

// carriedPoints returns the vertices that each joint moves. Where taking them all through every frame would be slow,
// the corners of a box around them stand in.
func (m *Mesh) carriedPoints(table *baked.Table) [][]vec.Vec3 {
	const affordable = 1 << 19 // vertices times frames
	carried := make([][]vec.Vec3, table.Joints)
	for i, in := range m.Influences {
		for j, joint := range in.Joints {
			if in.Weights[j] > 0 {
				carried[joint] = append(carried[joint], m.Vertices[i].Position)
			}
		}
	}
	if len(m.Vertices)*(len(table.Matrices)/table.Joints) <= affordable {
		return carried
	}
	for joint, points := range carried {
		if len(points) <= 8 {
			continue
		}
		lo, hi := boxAround(slices.Values(points))
		carried[joint] = points[:8]
		for i := range 8 {
			side := vec.Vec3{X: float32(i & 1), Y: float32(i >> 1 & 1), Z: float32(i >> 2)}
			points[i] = lo.Add(hi.Sub(lo).Mul(side))
		}
	}
	return carried
}

// boxAround returns the least and the greatest corner of a box around some points.
func boxAround(points iter.Seq[vec.Vec3]) (lo, hi vec.Vec3) {
	first := true
	for p := range points {
		if first {
			lo, hi, first = p, p, false
		}
		lo = vec.Vec3{X: min(lo.X, p.X), Y: min(lo.Y, p.Y), Z: min(lo.Z, p.Z)}
		hi = vec.Vec3{X: max(hi.X, p.X), Y: max(hi.Y, p.Y), Z: max(hi.Z, p.Z)}
	}
	return lo, hi
}
