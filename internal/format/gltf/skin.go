package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

// influences reads which joints move each vertex of a primitive, or returns nil if none does. Of more than four, it
// keeps the strongest.
func (r *reader) influences(p *primitive, vertices int) (all []gfx.Influence) {
	for set := 0; len(r.Skins) > 0 && r.err == nil; set++ {
		jointsName, weightsName := fmt.Sprint("JOINTS_", set), fmt.Sprint("WEIGHTS_", set)
		jointsAt, hasJoints := p.Attributes[jointsName]
		weightsAt, hasWeights := p.Attributes[weightsName]
		if hasJoints != hasWeights {
			r.fail("it has only one of %s and %s", jointsName, weightsName)
		}
		if !hasJoints || !hasWeights {
			break
		}
		joints, _ := r.read(jointsName, jointsAt, 4)
		weights, _ := r.read(weightsName, weightsAt, 4)
		if len(joints) != 4*vertices || len(weights) != 4*vertices {
			r.fail("%s has %d elements and %s has %d, and POSITION has %d",
				jointsName, len(joints)/4, weightsName, len(weights)/4, vertices)
			return nil
		}
		if all == nil {
			all = make([]gfx.Influence, vertices)
		}
		for i, joint := range joints {
			r.addInfluence(&all[i/4], i/4, joint, weights[i])
		}
	}
	return all
}

// addInfluence puts a joint in the place of a vertex's weakest, if it is stronger.
func (r *reader) addInfluence(in *gfx.Influence, vertex int, joint, weight float64) {
	if usable := weight >= 0 && weight < 1e30; !usable {
		r.fail("vertex %d has the weight %v; weights must be finite, and not below 0", vertex, weight)
	}
	if usable := joint >= 0 && joint <= math.MaxUint16 && joint == math.Trunc(joint); !usable {
		r.fail("vertex %d has the joint %v, which is no index", vertex, joint)
	}
	weakest := slices.Index(in.Weights[:], slices.Min(in.Weights[:]))
	if r.err == nil && float32(weight) > in.Weights[weakest] {
		in.Joints[weakest] = uint16(joint)
		in.Weights[weakest] = float32(weight)
	}
}

// readSkins gives the nodes of the scene their skins.
func (r *reader) readSkins() {
	if len(r.Skins) == 0 {
		return
	}
	skins := make([]*importer.Skin, len(r.Skins))
	for i := 0; i < len(skins) && r.err == nil; i++ {
		skins[i] = r.skin(i)
	}
	needed := make([]int, len(r.model.Influences)) // by mesh: how many joints a skin must have
	for i, influences := range r.model.Influences {
		for _, in := range influences {
			needed[i] = max(needed[i], int(slices.Max(in.Joints[:]))+1)
		}
	}
	for i, from := range r.Nodes {
		if from.Skin == nil || r.placed[i] == importer.None {
			continue
		}
		r.enter("nodes", i)
		n := &r.model.Nodes[r.placed[i]]
		n.Skin = *pick(r, "skins", skins, *from.Skin)
		for _, part := range n.Parts {
			if n.Skin != nil && needed[part.Mesh] > len(n.Skin.Joints) {
				r.fail("its mesh follows joint %d, and skins[%d] has %d joints",
					needed[part.Mesh]-1, *from.Skin, len(n.Skin.Joints))
			}
		}
	}
	if r.err == nil {
		r.model.RestSkins()
	}
}

// skin returns nil for one whose joints are not all in the scene.
func (r *reader) skin(i int) *importer.Skin {
	r.enter("skins", i)
	from := &r.Skins[i]
	if len(from.Joints) == 0 {
		r.fail("it has no joints")
	}
	skin := &importer.Skin{InverseBinds: slices.Repeat([]vec.Affine{vec.IdentityAffine()}, len(from.Joints))}
	for _, joint := range from.Joints {
		skin.Joints = append(skin.Joints, *pick(r, "nodes", r.placed, joint))
	}
	if from.InverseBindMatrices != nil {
		const size = 16
		values := r.readFinite("inverseBindMatrices", *from.InverseBindMatrices, size)
		if len(values) < size*len(from.Joints) {
			r.fail("it has %d inverseBindMatrices for %d joints", len(values)/size, len(from.Joints))
			return nil
		}
		for j := range skin.InverseBinds {
			m := values[size*j:]
			skin.InverseBinds[j] = vec.Affine{X: vec3(m), Y: vec3(m[4:]), Z: vec3(m[8:]), Origin: vec3(m[12:])}
		}
	}
	if !slices.Contains(skin.Joints, importer.None) {
		return skin
	}
	if slices.ContainsFunc(skin.Joints, func(node int) bool { return node != importer.None }) {
		r.Warn("a skin has joints outside the scene, so its meshes are not skinned")
	}
	return nil
}

// readFinite is like read, for numbers that must fit a float32.
func (r *reader) readFinite(name string, i whole, width int) []float64 {
	values, _ := r.read(name, i, width)
	for j, x := range values {
		if usable := math.Abs(x) <= math.MaxFloat32; !usable {
			r.fail("element %d of %s has %v, which is not finite", j/width, name, x)
			return nil
		}
	}
	return values
}
