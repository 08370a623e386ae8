package transform

import (
	"fmt"
	"math"

	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// Box is a region to keep entities in. See [Confine].
type Box struct {
	// Size gives the sides. Each axis runs from 0 up to but not including its side, and a
	// side of 0 leaves the axis open.
	Size vec.Vec3

	// An axis wraps unless it is set to reflect. What leaves a wrapping axis at one end enters
	// at the other. What leaves a reflecting one is mirrored back, and that part of its
	// velocity changes sign at each wall that it meets.
	ReflectX, ReflectY, ReflectZ bool
}

// declaredBox holds the argument of [DeclareBox] for a schedule.
var declaredBox = systems.NewModule("transform.box", struct{}{},
	func(*systems.Schedule, struct{}) (*func() Box, error) { return new(func() Box), nil })

// DeclareBox says which box a schedule's entities are kept in, so that files such as XYZ can record it. [Confine] calls
// it; a system that uses a [Confiner] does so itself, during set-up. Only the first call counts. The function returns
// the box as it is now, and is called between steps.
func DeclareBox(s *systems.Schedule, box func() Box) {
	if declared := declaredBox.Use(s); *declared == nil {
		*declared = box
	}
}

// BoxOf returns the box that [DeclareBox] was given, or else one that is open on all axes. Call it between steps.
func BoxOf(s *systems.Schedule) Box {
	if declared, ok := declaredBox.Installed(s); ok {
		return (*declared)()
	}
	return Box{}
}

// maxSide keeps the period of a reflection, which is twice the side, finite.
const maxSide = math.MaxFloat32 / 2

// Period returns the sides of the axes that wrap, and 0 for the others. It is the period to
// give to a neighbour index over the same entities.
func (b Box) Period() vec.Vec3 {
	period := b.Size
	if b.ReflectX {
		period.X = 0
	}
	if b.ReflectY {
		period.Y = 0
	}
	if b.ReflectZ {
		period.Z = 0
	}
	return period
}

// Confined returns where [Confine] would put an entity that is at p.
func (b Box) Confined(p vec.Vec3) vec.Vec3 {
	inside := components(wrap(p, b.Period()))
	for axis, side := range components(b.Size) {
		if b.reflects()[axis] && side > 0 {
			inside[axis], _ = mirror(inside[axis], side)
		}
	}
	return vec.Vec3{X: inside[0], Y: inside[1], Z: inside[2]}
}

func (b Box) reflects() [3]bool { return [3]bool{b.ReflectX, b.ReflectY, b.ReflectZ} }

func (b Box) mustBeValid() {
	for axis, side := range components(b.Size) {
		if valid := side >= 0 && side <= maxSide; !valid {
			panic(fmt.Sprintf("transform: the box's size is %v on %c; "+
				"give a positive side of at most %.2g, or 0 to leave the axis open", side, "xyz"[axis], maxSide))
		}
	}
}

// wrap moves p into [0, period) on each axis that has a period.
func wrap(p, period vec.Vec3) vec.Vec3 {
	if period.X > 0 {
		p.X = vec.Wrap(p.X, period.X)
	}
	if period.Y > 0 {
		p.Y = vec.Wrap(p.Y, period.Y)
	}
	if period.Z > 0 {
		p.Z = vec.Wrap(p.Z, period.Z)
	}
	return p
}

// mirror reflects x into [0, side), as often as that takes, and reports whether that was an
// odd number of times.
func mirror(x, side float32) (inside float32, reversed bool) {
	if x < 0 {
		x = -x
		reversed = true
	}
	// A reflection at each wall adds up to a shift by twice the side.
	x = vec.Wrap(x, side+side)
	if x >= side {
		// The far wall is its own mirror image, and is not part of the box.
		x = min(side+side-x, math.Nextafter32(side, 0))
		reversed = !reversed
	}
	return x, reversed
}
