package gfx

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/skein/skein/asset"
)

const (
	modelKind = "model"
	maxLevels = 8
)

// Models is the kind of asset that a [Model] is. No model draws nothing, and a missing one is the missing mesh.
var Models = asset.NewKind(asset.KindConfig[Model]{Name: modelKind, Prepare: (*Model).prepare, Builtin: builtinModels})

func builtinModels() map[string]*Model {
	return map[string]*Model{"": {}, "missing": {Parts: []Part{{Mesh: Meshes.Named("missing")}}}, "bird": birdModel()}
}

// Model is all that one entity draws: any number of meshes with their materials, and simpler ones for when it is small
// on the screen. All the parts share the entity's place, tint and [Pose].
type Model struct {
	Parts  []Part
	Levels []DetailLevel // up to 8, from the largest Below to the smallest
	Facing Facing        // if set, it overrides that of the meshes

	// Idle is what an entity plays if it has no clip of its own. Each starts it at a different moment. It follows the
	// simulation's clock, and is not part of the state.
	Idle asset.Ref[Clip]
}

// Part is one piece of a [Model]. It has either a mesh, or another model.
type Part struct {
	Mesh  asset.Ref[Mesh]
	Model asset.Ref[Model] // stands for that model's Parts alone, which must all be meshes

	// Material is, if it is not set, that of the part that holds this one, or else the entity's own.
	Material asset.Ref[Material]
}

// DetailLevel is a level of detail: what a [Model] draws in place of its parts when it is small on the screen. An
// entity draws the last of its model's levels that it is small enough for.
type DetailLevel struct {
	Below float32 // it applies when the entity's bounding sphere is fewer pixels across than this
	Parts []Part  // with none, the entity is not drawn
}

// Facing is the axis that the front of a mesh looks along. It matters only for a [Point], which turns its front to its
// heading. The top is always +Y.
type Facing uint8

// The facings.
const (
	FacesDefault Facing = iota // for a mesh -Z, and otherwise whatever the mesh says
	FacesMinusZ
	FacesPlusZ // as glTF has it
	FacesMinusX
	FacesPlusX
)

// EnumNames names the facings for tools.
func (Facing) EnumNames() []string { return []string{"default", "-z", "+z", "-x", "+x"} }

var errFacing = errors.New("its Facing has no known value")

func (m *Model) prepare() error {
	if m.Facing > FacesPlusX {
		return errFacing
	}
	if len(m.Levels) > maxLevels {
		return fmt.Errorf("it has %d levels, and the limit is %d", len(m.Levels), maxLevels)
	}
	isAmbiguous := func(p Part) bool { return p.Mesh != asset.Ref[Mesh]{} && p.Model != asset.Ref[Model]{} }
	if i := slices.IndexFunc(m.Parts, isAmbiguous); i >= 0 {
		return fmt.Errorf("part %d has both a mesh and a model; make two parts of it", i)
	}
	ceiling := float32(math.Inf(1))
	for i, level := range m.Levels {
		if usable := level.Below > 0 && level.Below < ceiling; !usable {
			return fmt.Errorf("level %d is for below %v pixels; the sizes must fall, and stay above 0", i, level.Below)
		}
		ceiling = level.Below
		if j := slices.IndexFunc(level.Parts, isAmbiguous); j >= 0 {
			return fmt.Errorf("part %d of level %d has both a mesh and a model; make two parts of it", j, i)
		}
	}
	return nil
}
