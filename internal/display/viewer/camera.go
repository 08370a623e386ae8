package viewer

import (
	"cmp"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// Camera is a view that a person steers. Drags are in heights of the picture.
type Camera struct {
	gfx.View
	Distance float32  // to the point that it orbits
	Up       vec.Vec3 // which it keeps upright
}

var forward = vec.Vec3{Z: -1}

// Adopt takes over the view of a list, around the middle of what that shows.
func (c *Camera) Adopt(list *gfx.DrawList) {
	c.View = list.View
	c.Up = cmp.Or(list.Environment.Up.Normalize(), vec.Vec3{Y: 1})

	const stride = 64 // a sample of the objects is enough for their median depth
	var depths []float32
	add := func(p vec.Vec3) {
		if _, depth := c.Project(p); depth > c.Camera.Near {
			depths = append(depths, depth)
		}
	}
	for _, run := range list.Runs {
		for i := 0; i < len(run.Points); i += stride {
			add(run.Points[i].Position)
		}
		for i := 0; i < len(run.Instances); i += stride {
			add(run.Instances[i].Matrix.Origin)
		}
	}
	if len(depths) == 0 {
		c.Distance = c.Camera.Near + (c.Camera.Far-c.Camera.Near)/10
		return
	}
	slices.Sort(depths)
	c.Distance = depths[len(depths)/2]
}

// Flat reports whether the camera looks straight down on a flat world.
func (c *Camera) Flat() bool { return c.Camera.Projection == gfx.Orthographic }

// pivot returns the point that the camera orbits.
func (c *Camera) pivot() vec.Vec3 {
	return c.Position.Add(c.Rotation.Rotate(forward).Scale(c.Distance))
}

// Focus puts the point that it orbits somewhere, at a distance.
func (c *Camera) Focus(pivot vec.Vec3, distance float32) {
	c.Distance = vec.Clamp(distance, 1e-4, 1e8)
	c.Position = pivot.Sub(c.Rotation.Rotate(forward).Scale(c.Distance))
	if !c.Flat() {
		c.Camera.Near, c.Camera.Far = c.Distance/200, c.Distance*200
	}
}

// Look turns the camera where it stands, and stops short of the poles.
func (c *Camera) Look(drag vec.Vec2) {
	const (
		turn  = 3    // radians for a drag of the picture's height
		limit = 0.02 // radians from a pole
	)
	ahead := c.Rotation.Rotate(forward)
	fromUp := vec.Acos(vec.Clamp(ahead.Dot(c.Up), -1, 1))
	pitch := fromUp - vec.Clamp(fromUp+turn*drag.Y, limit, 3.1416-limit)
	right := c.Rotation.Rotate(vec.Vec3{X: 1})
	ahead = vec.AxisAngle(c.Up, -turn*drag.X).Mul(vec.AxisAngle(right, pitch)).Rotate(ahead)
	c.Rotation = vec.LookAlong(ahead, c.Up)
}

// Orbit swings the camera round its point.
func (c *Camera) Orbit(drag vec.Vec2) {
	pivot := c.pivot()
	c.Look(drag)
	c.Focus(pivot, c.Distance)
}

// Pan slides the camera, so that its point follows the pointer.
func (c *Camera) Pan(drag vec.Vec2) {
	drag.X /= c.Aspect
	c.Position = c.Position.Add(c.Unproject(vec.Vec2{}, c.Distance).Sub(c.Unproject(drag, c.Distance)))
}

// Zoom goes nearer by some clicks of the wheel.
func (c *Camera) Zoom(clicks float32) {
	factor := vec.Exp(-0.15 * clicks)
	if c.Flat() {
		c.Camera.Height = vec.Clamp(c.Camera.Height*factor, 1e-4, 1e9)
	} else {
		c.Focus(c.pivot(), c.Distance*factor)
	}
}

// Fly moves the camera along its own axes, in multiples of its distance.
func (c *Camera) Fly(by vec.Vec3) {
	if c.Flat() {
		c.Pan(vec.Vec2{X: -by.X, Y: -by.Z})
	} else {
		c.Position = c.Position.Add(c.Rotation.Rotate(by).Scale(c.Distance))
	}
}

// Flight returns the velocity, for [Camera.Fly], that the keys that are down ask for.
func Flight(down *[256]bool) vec.Vec3 {
	axis := func(less, more systems.Key) (x float32) {
		if down[less] {
			x--
		}
		if down[more] {
			x++
		}
		return x
	}
	speed := float32(0.6)
	if down[systems.KeyLeftShift] {
		speed += 2
	}
	return vec.Vec3{
		X: axis(systems.KeyA, systems.KeyD),
		Y: axis(systems.KeyQ, systems.KeyE),
		Z: axis(systems.KeyW, systems.KeyS),
	}.Scale(speed)
}
