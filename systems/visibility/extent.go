package visibility

import (
	"cmp"
	"math"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// An extent is a box around some spheres.
type extent struct {
	lo, hi vec.Vec3
	some   bool
}

// add takes spheres whose radii may be nil.
func (e *extent) add(s spheres) {
	for i := range s.centers.Len() {
		var reach vec.Vec3
		if s.radii != nil {
			reach = vec.Vec3{X: 1, Y: 1, Z: 1}.Scale(s.radii[i])
		}
		e.addBox(s.centers.At(i).Sub(reach), s.centers.At(i).Add(reach))
	}
}

// addBox leaves out a box that is not finite.
func (e *extent) addBox(lo, hi vec.Vec3) {
	switch usable := lo.LengthSquared()+hi.LengthSquared() < 1e30; {
	case usable && e.some:
		e.lo = vec.Vec3{X: min(e.lo.X, lo.X), Y: min(e.lo.Y, lo.Y), Z: min(e.lo.Z, lo.Z)}
		e.hi = vec.Vec3{X: max(e.hi.X, hi.X), Y: max(e.hi.Y, hi.Y), Z: max(e.hi.Z, hi.Z)}
	case usable:
		*e = extent{lo: lo, hi: hi, some: true}
	}
}

// survey returns a view of all the box: from the front and above, or if it is flat straight on.
func (e *extent) survey(aspect float32) gfx.View {
	const fov = math.Pi / 4
	size, center := e.hi.Sub(e.lo), e.lo.Lerp(e.hi, 0.5)
	side := max(size.X, size.Y, size.Z, center.Length()*0x1p-23) // A float32 can place the camera no closer.
	if size == origin {
		side = cmp.Or(center.Length()*1e-4, 1)
	}
	if flat := size.Z <= min(size.X, size.Y)/16; flat && size != origin {
		height := 1.05 * max(size.Y, size.X/aspect)
		camera := gfx.Camera{Projection: gfx.Orthographic, Height: height, Near: 0, Far: 2 * side}
		return gfx.View{Camera: camera, Position: center.Add(vec.Vec3{Z: side}), Rotation: vec.IdentityQuat()}
	}
	distance, from := 1.5*side/min(1, aspect), vec.Vec3{X: 0.35, Y: 0.35, Z: 1}.Normalize()
	camera := gfx.Camera{FOV: fov, Near: distance / 200, Far: 10 * distance}
	position := center.Add(from.Scale(distance))
	ahead := center.Sub(position).Normalize() // Far from the origin, the position is rounded well off its line.
	return gfx.View{Camera: camera, Position: position, Rotation: vec.LookAlong(ahead, vec.Vec3{Y: 1})}
}

// surveyWithMargin is like survey, for a view that will stay as it is while things move.
func (e *extent) surveyWithMargin(aspect float32) gfx.View {
	const (
		margin = 0.15 // on each side, as a part of the box's size
		deeper = 20   // depth costs no room in the picture, so it can be generous
	)
	extra := e.hi.Sub(e.lo).Scale(margin)
	wider := extent{lo: e.lo.Sub(extra), hi: e.hi.Add(extra), some: e.some}
	view := wider.survey(aspect)
	view.Camera.Far *= deeper
	if view.Camera.Projection == gfx.Orthographic {
		view.Camera.Near = -view.Camera.Far
		return view
	}

	// A survey is close enough to cut off the near corners of a cube, so step back until a sphere around it fits.
	sin, _ := vec.SinCos(view.Camera.FOV / 2)
	center := e.lo.Lerp(e.hi, 0.5)
	back := view.Position.Sub(center)
	distance := max(back.Length(), e.diagonal()/2/sin/min(1, aspect))
	view.Position = center.Add(back.Normalize().Scale(distance))
	return view
}

// diagonal returns the distance between the box's opposite corners.
func (e *extent) diagonal() float32 { return e.hi.Sub(e.lo).Length() }
