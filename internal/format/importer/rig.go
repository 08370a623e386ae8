package importer

import (
	"cmp"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// A rig makes joints of those nodes that vertices turn out to depend on. Joint 0 is the model's own space.
type rig struct {
	model   *Model
	joints  []gfx.Joint
	jointOf []int // by node; 0 if it has none

	// anchors is, by node, the nearest that a clip moves of itself and its ancestors, or None. The node keeps its
	// offset from that, so a still node needs no joint.
	anchors []int
	offsets []vec.Affine

	bound   map[binding]int // the joint of each
	claimed map[int]bool    // the joints whose InverseBind is in use
}

// A binding is a node as some vertices follow it. Two skins can bind one node in different ways.
type binding struct {
	node        int
	inverseBind vec.Affine
}

func newRig(m *Model) *rig {
	r := &rig{
		model:   m,
		joints:  []gfx.Joint{{}},
		jointOf: make([]int, len(m.Nodes)),
		anchors: slices.Repeat([]int{None}, len(m.Nodes)),
		offsets: make([]vec.Affine, len(m.Nodes)),
		bound:   map[binding]int{},
		claimed: map[int]bool{},
	}
	for _, clip := range m.Clips {
		for _, track := range clip.Tracks {
			r.anchors[track.Joint] = track.Joint
		}
	}
	for i, n := range m.Nodes {
		switch {
		case r.anchors[i] == i:
			r.offsets[i] = vec.IdentityAffine()
		case n.Parent == None:
			r.offsets[i] = n.Pose.Matrix()
		default:
			r.anchors[i] = r.anchors[n.Parent]
			r.offsets[i] = r.offsets[n.Parent].Mul(n.Pose.Matrix())
		}
	}
	return r
}

// follow returns an influence in terms of the rig's joints, given one in terms of a skin's.
func (r *rig) follow(skin *Skin, in gfx.Influence) gfx.Influence {
	for i, joint := range in.Joints {
		in.Joints[i] = 0
		if i == 0 || in.Weights[i] > 0 {
			in.Joints[i] = r.bind(binding{node: skin.Joints[joint], inverseBind: skin.InverseBinds[joint]})
		}
	}
	return in
}

// carry returns the joint that a node's own mesh follows, and the matrix from the node's space to that joint's.
func (r *rig) carry(node int) (joint uint16, offset vec.Affine) {
	if anchor := r.anchors[node]; anchor != None {
		joint = r.bind(binding{node: anchor, inverseBind: vec.IdentityAffine()})
	}
	return joint, r.offsets[node]
}

// bind returns the joint of a binding. A number too large for the result does no harm, as baking then fails.
func (r *rig) bind(b binding) uint16 {
	joint, known := r.bound[b]
	if known {
		return uint16(joint)
	}
	joint = r.add(b.node)
	if r.claimed[joint] {
		r.joints = append(r.joints, gfx.Joint{Parent: joint})
		joint = len(r.joints) - 1
	}
	r.joints[joint].InverseBind = b.inverseBind
	r.claimed[joint] = true
	r.bound[b] = joint
	return uint16(joint)
}

// add returns a node's joint, first making that and those of its ancestors if need be.
func (r *rig) add(node int) int {
	var missing []int
	for i := node; i != None && r.jointOf[i] == 0; i = r.model.Nodes[i].Parent {
		missing = append(missing, i)
	}
	for _, i := range slices.Backward(missing) {
		n := &r.model.Nodes[i]
		joint := gfx.Joint{
			Position:    n.Pose.Position,
			Rotation:    n.Pose.Rotation,
			Scale:       cmp.Or(n.Pose.Scale, vec.Vec3{X: 1e-20}), // A zero scale would mean the default.
			InverseBind: vec.IdentityAffine(),
		}
		if n.Parent != None {
			joint.Parent = r.jointOf[n.Parent]
		}
		r.jointOf[i] = len(r.joints)
		r.joints = append(r.joints, joint)
	}
	return r.jointOf[node]
}

// bake returns the skeleton of the joints that have been asked for.
func (r *rig) bake() (*gfx.Skeleton, error) {
	clips := make([]gfx.Clip, len(r.model.Clips))
	for i, from := range r.model.Clips {
		clips[i].Name = from.Name
		var end float32
		for _, track := range from.Tracks {
			end = max(end, track.Times[len(track.Times)-1])
			track.Joint = r.jointOf[track.Joint]
			if track.Joint != 0 {
				clips[i].Tracks = append(clips[i].Tracks, track)
			}
		}
		// The tracks that move no vertex are left out, but still count towards the clip's length.
		clips[i].Tracks = append(clips[i].Tracks, gfx.Track{Times: []float32{end}})
	}
	return gfx.NewSkeleton(r.joints, clips...)
}
