package visibility

import (
	"fmt"
	"math"

	"github.com/skein/skein/spatial"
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

// Camera looks along its entity's -Z, with +Y up. The entity's scale has no effect.
type Camera struct {
	Projection Projection
	FOV        float32 // with Perspective: the vertical field of view, in radians
	Height     float32 // with Orthographic: that of the view, in the world's units
	Near, Far  float32
	Priority   int32 // of several cameras, the highest is used
}

func (c Camera) check() error {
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

// View is the camera in use, where this frame has it.
type View struct {
	Camera   Camera
	Position vec.Vec3
	Rotation vec.Quat
	Aspect   float32 // width over height
}

// Frustum returns what the view can see.
func (v View) Frustum() spatial.Frustum {
	c := v.Camera
	if c.Projection == Perspective {
		return spatial.Perspective(v.Position, v.Rotation, c.FOV, v.Aspect, c.Near, c.Far)
	}
	return spatial.Orthographic(v.Position, v.Rotation, c.Height, v.Aspect, c.Near, c.Far)
}
