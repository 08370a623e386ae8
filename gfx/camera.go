package gfx

import (
	"fmt"
	"math"

	"github.com/skein/skein/vec"
)

// Projection is how a [Camera] flattens space.
type Projection uint8

// The projections.
const (
	Perspective Projection = iota
	Orthographic
)

// EnumNames names the projections for tools.
func (Projection) EnumNames() []string { return []string{"perspective", "orthographic"} }

// Camera is a lens that looks along -Z, with +Y up.
type Camera struct {
	Projection Projection
	FOV        float32 // with Perspective: the vertical field of view, in radians
	Height     float32 // with Orthographic: that of the view, in the world's units
	Near, Far  float32
	Priority   int32 // of several cameras, the highest is used
}

// Check says why the camera cannot see, if it cannot.
func (c Camera) Check() error {
	switch usable := c.Near < c.Far; {
	case !usable:
		return fmt.Errorf("its Near is %v and Far is %v; make Far the greater", c.Near, c.Far)
	case c.Projection == Perspective && (c.FOV <= 0 || c.FOV >= math.Pi || c.Near <= 0):
		return fmt.Errorf("its FOV is %v and Near is %v; give an angle in radians below π, and a Near above 0", c.FOV, c.Near)
	case c.Projection != Perspective && c.Height <= 0:
		return fmt.Errorf("its Height is %v; make it above 0", c.Height)
	}
	return nil
}

// View is a camera in the world.
type View struct {
	Camera   Camera
	Position vec.Vec3
	Rotation vec.Quat
	Aspect   float32 // width over height
}

// half returns half the size of what is seen at a distance.
func (v View) half(distance float32) vec.Vec2 {
	height := v.Camera.Height / 2
	if v.Camera.Projection == Perspective {
		sin, cos := vec.SinCos(v.Camera.FOV / 2)
		height = distance * sin / cos
	}
	return vec.Vec2{X: height * v.Aspect, Y: height}
}

// Unproject returns the point that lies at a distance in front of the camera and is seen
// at a place in the picture, from 0, 0 at its top left to 1, 1 at its bottom right.
func (v View) Unproject(place vec.Vec2, distance float32) vec.Vec3 {
	at := place.Sub(vec.Vec2{X: 0.5, Y: 0.5}).Mul(v.half(distance)).Scale(2)
	return v.Position.Add(v.Rotation.Rotate(vec.Vec3{X: at.X, Y: -at.Y, Z: -distance}))
}

// Project undoes [View.Unproject].
func (v View) Project(point vec.Vec3) (place vec.Vec2, distance float32) {
	p := v.Rotation.Inverse().Rotate(point.Sub(v.Position))
	half := v.half(-p.Z)
	return vec.Vec2{X: 0.5 + p.X/half.X/2, Y: 0.5 - p.Y/half.Y/2}, -p.Z
}
