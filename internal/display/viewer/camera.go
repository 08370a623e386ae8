package viewer

import (
	"cmp"
	"image/color"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// Camera is a view that a person steers. Drags are in heights of the picture.
type Camera struct {
	gfx.View
	Distance float32 // to the point that it orbits
	Up       vec.Vec3
}

var forward = vec.Vec3{Z: -1}

// Adopt takes over the view of a list, around the middle of what that shows.
func (c *Camera) Adopt(list *gfx.DrawList) {
	c.View, c.Up = list.View, cmp.Or(list.Environment.Up.Normalize(), vec.Vec3{Y: 1})
	var depths []float32
	add := func(p vec.Vec3) {
		if _, depth := c.Project(p); depth > c.Camera.Near {
			depths = append(depths, depth)
		}
	}
	for _, run := range list.Runs {
		for i := 0; i < len(run.Points); i += 64 {
			add(run.Points[i].Position)
		}
		for i := 0; i < len(run.Instances); i += 64 {
			add(run.Instances[i].Matrix.Origin)
		}
	}
	slices.Sort(depths)
	if c.Distance = c.Camera.Near + (c.Camera.Far-c.Camera.Near)/10; depths != nil {
		c.Distance = depths[len(depths)/2]
	}
}

// Flat reports whether the camera looks straight down on a flat world.
func (c *Camera) Flat() bool { return c.Camera.Projection == gfx.Orthographic }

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
	const turn, limit = 3, 0.02
	ahead := c.Rotation.Rotate(forward)
	fromUp := vec.Acos(vec.Clamp(ahead.Dot(c.Up), -1, 1))
	pitch := fromUp - vec.Clamp(fromUp+turn*drag.Y, limit, 3.1416-limit)
	ahead = vec.AxisAngle(c.Up, -turn*drag.X).Mul(vec.AxisAngle(c.Rotation.Rotate(vec.Vec3{X: 1}), pitch)).Rotate(ahead)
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
	if factor := vec.Exp(-0.15 * clicks); c.Flat() {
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

// Outline draws the edges of what a view sees, as far as a distance.
func Outline(list *gfx.DrawList, view gfx.View, distance float32, c color.NRGBA) {
	var corners [8]vec.Vec3
	for i := range corners {
		corners[i] = view.Unproject(vec.Vec2{X: float32(i & 1), Y: float32(i >> 1 & 1)}, [2]float32{view.Camera.Near, distance}[i>>2])
	}
	list.Box(corners, c)
}

// Ground draws squares on the plane through the origin, of a size that suits the view.
func Ground(list *gfx.DrawList) {
	const lines = 30
	x, z, eye := vec.Vec3{X: 1}, vec.Vec3{Z: 1}, list.View.Position
	height := vec.Abs(eye.Y)
	if list.Environment.Up.Z != 0 {
		z, height = vec.Vec3{Y: 1}, max(list.View.Camera.Height/2, 1e-3)
	}
	step := vec.Exp(2.302585 * vec.Floor(vec.Log(max(height, 2)/2)/2.302585+0.3))
	i, j := vec.Floor(eye.Dot(x)/step), vec.Floor(eye.Dot(z)/step)
	for k := float32(-lines); k <= lines; k++ {
		tint := func(n float32, axis uint32) color.NRGBA {
			if n == 0 {
				return gfx.Tint(axis)
			}
			return color.NRGBA{R: 200, G: 205, B: 215, A: uint8(40 - vec.Abs(k))}
		}
		at := func(a, b float32) vec.Vec3 { return x.Scale(a * step).Add(z.Scale(b * step)) }
		list.Line(at(i-lines, j+k), at(i+lines, j+k), tint(j+k, 0xc05050))
		list.Line(at(i+k, j-lines), at(i+k, j+lines), tint(i+k, 0x5078d0))
	}
}
