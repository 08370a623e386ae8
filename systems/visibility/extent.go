package visibility

import (
	"cmp"
	"math"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// An extent is a box around some spheres.
type extent struct {
	anchor vec.Vec3 // the centre of the first sphere
	lo, hi vec.Vec3 // from the anchor, so that a small box far from the origin is not rounded
	some   bool
}

// add takes spheres whose radii may be nil.
func (e *extent) add(s spheres) {
	for i := range s.centers.Len() {
		var radius float32
		if s.radii != nil {
			radius = s.radii[i]
		}
		e.addSphere(s.centers.At(i), radius)
	}
}

// addSphere leaves out a sphere that is not finite.
func (e *extent) addSphere(center vec.Vec3, radius float32) {
	reach := vec.Vec3{X: radius, Y: radius, Z: radius}
	switch usable := center.LengthSquared()+reach.LengthSquared() < 5e29; {
	case usable && e.some:
		offset := center.Sub(e.anchor)
		lo, hi := offset.Sub(reach), offset.Add(reach)
		e.lo = vec.Vec3{X: min(e.lo.X, lo.X), Y: min(e.lo.Y, lo.Y), Z: min(e.lo.Z, lo.Z)}
		e.hi = vec.Vec3{X: max(e.hi.X, hi.X), Y: max(e.hi.Y, hi.Y), Z: max(e.hi.Z, hi.Z)}
	case usable:
		*e = extent{anchor: center, lo: reach.Scale(-1), hi: reach, some: true}
	}
}

// middle returns the box's centre, from the anchor.
func (e *extent) middle() vec.Vec3 { return e.lo.Lerp(e.hi, 0.5) }

// aim puts a view at some offset from the box's centre, and turns it there. Far from the origin its position is
// rounded well off that line, so it turns from where it has landed.
func (e *extent) aim(view *gfx.View, offset vec.Vec3) {
	view.Position = e.anchor.Add(e.middle().Add(offset))
	ahead := e.anchor.Sub(view.Position).Add(e.middle())
	view.Rotation = vec.LookAlong(ahead.Normalize(), vec.Vec3{Y: 1})
}

// fromAbove is the direction from a box to the camera that surveys it.
var fromAbove = vec.Vec3{X: 0.35, Y: 0.35, Z: 1}.Normalize()

// survey returns a view of all the box: from the front and above, or if it is flat straight on.
func (e *extent) survey(aspect float32) gfx.View {
	const fov = math.Pi / 4
	size, center := e.hi.Sub(e.lo), e.anchor.Add(e.middle())
	side := max(size.X, size.Y, size.Z, center.Length()*0x1p-23) // A float32 can place the camera no closer.
	if size == origin {
		side = cmp.Or(center.Length()*1e-4, 1)
	}
	if flat := size.Z <= min(size.X, size.Y)/16; flat && size != origin {
		height := 1.05 * max(size.Y, size.X/aspect)
		camera := gfx.Camera{Projection: gfx.Orthographic, Height: height, Near: 0, Far: 2 * side}
		return gfx.View{Camera: camera, Position: center.Add(vec.Vec3{Z: side}), Rotation: vec.IdentityQuat()}
	}
	distance := 1.5 * side / min(1, aspect)
	view := gfx.View{Camera: gfx.Camera{FOV: fov, Near: distance / 200, Far: 10 * distance}}
	e.aim(&view, fromAbove.Scale(distance))
	return view
}

// surveyWithMargin is like survey, for a view that will stay as it is while things move.
func (e *extent) surveyWithMargin(aspect float32) gfx.View {
	const (
		margin = 0.15 // on each side, as a part of the box's size
		deeper = 20   // depth costs no room in the picture, so it can be generous
	)
	extra := e.hi.Sub(e.lo).Scale(margin)
	wider := extent{anchor: e.anchor, lo: e.lo.Sub(extra), hi: e.hi.Add(extra), some: e.some}
	view := wider.survey(aspect)
	view.Camera.Far *= deeper
	if view.Camera.Projection == gfx.Orthographic {
		view.Camera.Near = -view.Camera.Far
		return view
	}

	// A survey is close enough to cut off the near corners of a cube, so step back until a sphere around it fits.
	sin, _ := vec.SinCos(view.Camera.FOV / 2)
	surveyed := view.Position.Sub(e.anchor).Sub(e.middle()).Length()
	e.aim(&view, fromAbove.Scale(max(surveyed, e.diagonal()/2/sin/min(1, aspect))))
	return view
}

// diagonal returns the distance between the box's opposite corners.
func (e *extent) diagonal() float32 { return e.hi.Sub(e.lo).Length() }
