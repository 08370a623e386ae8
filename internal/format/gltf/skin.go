package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

// influences reads which joints move each vertex of a primitive, or returns nil if none does or after an error. Of more
// than four, it keeps the strongest.
func (r *reader) influences(from vertexSource) (all []gfx.Influence) {
	dropped := false
	for set := 0; len(r.Skins) > 0 && r.err == nil; set++ {
		jointsName, weightsName := fmt.Sprint("JOINTS_", set), fmt.Sprint("WEIGHTS_", set)
		jointsAt, hasJoints := from.Attributes[jointsName]
		weightsAt, hasWeights := from.Attributes[weightsName]
		if hasJoints != hasWeights {
			r.fail("it has only one of %s and %s", jointsName, weightsName)
		}
		if !hasJoints || !hasWeights {
			break
		}
		joints, _ := r.attributeValues(from, jointsName, jointsAt, 4)
		weights, _ := r.attributeValues(from, weightsName, weightsAt, 4)
		if all == nil {
			all = make([]gfx.Influence, len(weights)/4)
		}
		for i, weight := range weights {
			in := &all[i/4]
			dropped = dropped || weight > 0 && slices.Min(in.Weights[:]) > 0
			r.addInfluence(in, from.used.element(i/4), joints[i], weight)
		}
	}
	if r.err != nil {
		return nil
	}
	isLoose := func(in gfx.Influence) bool { return in.Weights == [4]float32{} }
	if i := slices.IndexFunc(all, isLoose); i >= 0 {
		r.warn("vertex %d has no weight on any joint, so it follows the skin's first", from.used.element(i))
	}
	if dropped {
		r.warn("some vertices follow over four joints, and keep the four strongest")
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
	const consequence = "its meshes are not skinned, and stay at rest"
	skins := make([]*importer.Skin, len(r.Skins))
	for i := range skins {
		r.enter("skins", i)
		r.attempt(consequence, func() { skins[i] = r.skin(i) })
	}
	needed := make([]int, len(r.model.Influences)) // by mesh: how many joints a skin must have
	for i, influences := range r.model.Influences {
		for _, in := range influences {
			needed[i] = max(needed[i], int(slices.Max(in.Joints[:]))+1)
		}
	}
	for i, from := range r.Nodes {
		if r.placed[i] != importer.None && from.Skin != nil {
			r.enter("nodes", i)
			r.attempt(consequence, func() { r.attachSkin(i, skins, needed) })
		}
	}
	r.where = ""
	for _, name := range r.model.RestSkins() {
		r.warn("the skinned node %.60q is flat, too large or too far out to be posed, so it is placed unskinned", name)
	}
}

// attachSkin gives a node the skin that it names, if that is sound and suits its mesh.
func (r *reader) attachSkin(node int, skins []*importer.Skin, needed []int) {
	var index *whole
	r.decode("skin", r.Nodes[node].Skin, &index)
	if index == nil || r.err != nil {
		return
	}
	skin := *pick(r, "skins", skins, *index)
	if skin == nil || !r.spend(len(skin.Joints)) {
		return
	}
	if slices.Contains(skin.Joints, importer.None) {
		r.fail("skins[%d] has joints outside the scene", *index)
	}
	n := &r.model.Nodes[r.placed[node]]
	for _, part := range n.Parts {
		if needed[part.Mesh] > len(skin.Joints) {
			r.fail("its mesh follows joint %d, and skins[%d] has %d joints",
				needed[part.Mesh]-1, *index, len(skin.Joints))
		}
	}
	if r.err == nil {
		n.Skin = skin
		r.warnOfUnboundPrimitives(r.Nodes[node].Mesh)
	}
}

func (r *reader) warnOfUnboundPrimitives(mesh *whole) {
	isUnbound := func(p primitive) bool {
		_, bound := p.Attributes["JOINTS_0"]
		return !bound
	}
	if mesh != nil && slices.ContainsFunc(r.Meshes[*mesh].Primitives, isUnbound) {
		r.warn("it has a skin and a primitive with no JOINTS_0, which follows the node instead")
	}
}

// skin returns nil after an error.
func (r *reader) skin(i int) *importer.Skin {
	var from skin
	r.decode("it", r.Skins[i], &from)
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
	if r.err != nil {
		return nil
	}
	return skin
}
