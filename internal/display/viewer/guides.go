package viewer

import (
	"image/color"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// outline draws the edges of what a view sees.
func outline(list *gfx.DrawList, view gfx.View, c color.NRGBA) {
	depths := [2]float32{view.Camera.Near, view.Camera.Far}
	var corners [8]vec.Vec3
	for i := range corners { // bits 0, 1 and 2 choose right, bottom and far
		corners[i] = view.Unproject(vec.Vec2{X: float32(i & 1), Y: float32(i >> 1 & 1)}, depths[i>>2])
	}
	list.Box(corners, c)
}

// Ground draws squares on the plane through the origin, of a size that suits the view.
func Ground(list *gfx.DrawList) {
	const (
		lines = 30 // on each side of the eye
		ln10  = 2.302585
	)
	eye := list.View.Position
	xAxis, zAxis := vec.Vec3{X: 1}, vec.Vec3{Z: 1}
	height := vec.Abs(eye.Y)
	if list.Environment.Up.Z != 0 { // a flat world lies in x and y
		zAxis = vec.Vec3{Y: 1}
		height = max(list.View.Camera.Height/2, 1e-3)
	}
	side := vec.Exp(ln10 * vec.Floor(vec.Log(max(height, 2)/2)/ln10+0.3)) // a power of ten

	// These count in squares.
	at := func(x, z float32) vec.Vec3 { return xAxis.Scale(x * side).Add(zAxis.Scale(z * side)) }
	x, z := vec.Floor(eye.Dot(xAxis)/side), vec.Floor(eye.Dot(zAxis)/side)
	for offset := float32(-lines); offset <= lines; offset++ {
		list.Line(at(x-lines, z+offset), at(x+lines, z+offset), groundColor(z+offset, offset, 0xc05050))
		list.Line(at(x+offset, z-lines), at(x+offset, z+lines), groundColor(x+offset, offset, 0x5078d0))
	}
}

// groundColor gives a line through the origin the colour of its axis, and fades the others away from the eye.
func groundColor(fromOrigin, fromEye float32, axisColor uint32) color.NRGBA {
	if fromOrigin == 0 {
		return gfx.Tint(axisColor)
	}
	return color.NRGBA{R: 200, G: 205, B: 215, A: uint8(40 - vec.Abs(fromEye))}
}
