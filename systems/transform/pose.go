package transform

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// The names of the systems of [Placing].
const (
	Remember  = "transform.remember"  // first in a step: keeps the poses to blend from
	Sync      = "transform.sync"      // late in a step, before Propagate: applies the commands so far
	Propagate = "transform.propagate" // last in a step, after its commands: makes the matrices
	Blend     = "transform.blend"     // first in a frame: makes the poses to draw
)

// orphansSystem runs straight after Sync, and keeps the children of dead parents in place.
const orphansSystem = "transform.orphans"

// Poses is the components that place an entity, beyond its position. An entity with a
// parent has its position, rotation and scale in the parent's space.
type Poses struct {
	Motion
	Rotation soa.Component[vec.Quat, vec.Quats]
	Scale    soa.Component[vec.Vec3, vec.Vec3s]

	// Matrix takes the entity's space to the world's, as of the end of the last step.
	Matrix soa.Component[vec.Affine, []vec.Affine]

	// Parent has an effect only on an entity with a Matrix, and while the parent is alive
	// and has a position. A cycle of parents fails the step.
	//
	// A child outlives its parent, and stays where its Matrix last had it: late in the step,
	// that becomes its own pose, and its Parent the zero Entity.
	Parent soa.Component[soa.Entity, []soa.Entity]

	// Children is the index of Parent: its sources are an entity's children. Set its policy to
	// [soa.DespawnSource] to have children die with their parents. Under [soa.RemoveLink], a child
	// keeps its local pose, which then counts from the world's origin.
	Children soa.Relation

	// Give an entity one of these, at its zero value, to have it drawn between steps.
	// The children of a blended entity should be blended too.
	DrawnPoint soa.Component[DrawnPoint, DrawnPoints]
	DrawnPose  soa.Component[DrawnPose, DrawnPoses]

	world *soa.World
}

// PosesOf returns a world's components of place, registering them if need be.
func PosesOf(w *soa.World) Poses {
	p := Poses{
		Motion:     MotionOf(w),
		Rotation:   soa.Split[vec.Quat, vec.Quats](w, "rotation"),
		Scale:      soa.Split[vec.Vec3, vec.Vec3s](w, "scale"),
		Matrix:     soa.Whole[vec.Affine](w, "matrix", soa.Hidden),
		Parent:     soa.Whole[soa.Entity](w, "parent"),
		DrawnPoint: soa.Split[DrawnPoint, DrawnPoints](w, "drawn point", soa.Presentation, soa.Hidden),
		DrawnPose:  soa.Split[DrawnPose, DrawnPoses](w, "drawn pose", soa.Presentation, soa.Hidden),
		world:      w,
	}
	p.Children = soa.NewRelation(p.Parent)
	return p
}

// Placing is the module that keeps matrices and drawn poses up to date.
var Placing = systems.NewModule("transform", struct{}{}, installPlacing)

func installPlacing(s *systems.Schedule, _ struct{}) (Poses, error) {
	p := PosesOf(s.World())
	p.Rotation.SetDefault(vec.IdentityQuat())
	p.Scale.SetDefault(vec.Vec3{X: 1, Y: 1, Z: 1})
	addRemembering(s, p)
	for _, phase := range []systems.Phase{systems.Start, systems.Fixed, systems.Edit} {
		suffix := ""
		if phase != systems.Fixed {
			suffix = " (" + phase.String() + ")"
		}
		s.Sync(Sync+suffix).In(phase).Late().Then(orphansSystem+suffix, p.releaseOrphans)
		addPropagation(s, p, Propagate+suffix).In(phase).Late()
	}
	addBlending(s, p)
	return p, nil
}

// Pose is a position, a rotation and a scale.
type Pose struct {
	Position vec.Vec3
	Rotation vec.Quat
	Scale    vec.Vec3
}

// At returns the pose at a position, with no rotation and a scale of 1.
func At(position vec.Vec3) Pose {
	return Pose{position, vec.IdentityQuat(), vec.Vec3{X: 1, Y: 1, Z: 1}}
}

// Matrix returns the transform that scales, rotates and moves.
func (p Pose) Matrix() vec.Affine { return vec.Compose(p.Position, p.Rotation, p.Scale) }

// Spawn makes an entity with a pose, a matrix and any other components.
func (p Poses) Spawn(pose Pose, others ...soa.Value) soa.Entity {
	values := [16]soa.Value{p.Position.With(pose.Position), p.Rotation.With(pose.Rotation), p.Scale.With(pose.Scale), p.Matrix.With(pose.Matrix())}
	return p.world.Spawn(append(values[:4], others...)...)
}

// Local returns e's own pose, with the parts of [At] for those that it lacks.
func (p Poses) Local(e soa.Entity) Pose {
	position, _ := p.Position.Get(e)
	pose := At(position)
	if rotation, ok := p.Rotation.Get(e); ok {
		pose.Rotation = rotation
	}
	if scale, ok := p.Scale.Get(e); ok {
		pose.Scale = scale
	}
	return pose
}
