package soft

// This file is the twin of skin.glsl. Change them together.

import (
	"github.com/skein/skein/internal/rhi/baked"
	"github.com/skein/skein/vec"
)

// A posedJoints holds the matrices of one object's joints, as its vertices ask for them. It is a direct-mapped cache,
// since an object may be set up for a single packet, which touches few joints.
type posedJoints struct {
	frames   baked.Frames
	joints   [32]uint16 // whose matrix each slot has, plus 1
	matrices [32]vec.Affine
}

func (p *posedJoints) reset(frames baked.Frames) {
	p.frames = frames
	clear(p.joints[:])
}

func (p *posedJoints) matrix(table *baked.Table, joint uint16) *vec.Affine {
	slot := int(joint) % len(p.joints)
	if p.joints[slot] != joint+1 {
		p.joints[slot] = joint + 1
		p.matrices[slot] = table.Matrix(p.frames, int(joint))
	}
	return &p.matrices[slot]
}

// skinnedPosition returns where a vertex is in the object's own space.
func (o *object) skinnedPosition(index uint32) (sum vec.Vec3) {
	in, p := &o.call.influences[index], o.call.vertices[index].Position
	for i, weight := range in.Weights {
		if weight > 0 {
			sum = sum.Add(o.posed.matrix(o.call.bones, in.Joints[i]).Point(p).Scale(weight))
		}
	}
	return sum
}

// vertexMatrix returns the matrix that takes a vertex to the world, as measured from the eye.
func (o *object) vertexMatrix(index uint32) vec.Affine {
	if !o.call.Skinned {
		return o.model
	}
	var sum vec.Affine
	in := &o.call.influences[index]
	for i, weight := range in.Weights {
		if weight > 0 {
			m := o.posed.matrix(o.call.bones, in.Joints[i])
			sum.X = sum.X.Add(m.X.Scale(weight))
			sum.Y = sum.Y.Add(m.Y.Scale(weight))
			sum.Z = sum.Z.Add(m.Z.Scale(weight))
			sum.Origin = sum.Origin.Add(m.Origin.Scale(weight))
		}
	}
	return o.model.Mul(sum)
}
