package visibility

import (
	"fmt"
	"math"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

func (k *culler) findView(w *jobs.Worker) (err error) {
	k.viewing = false
	for c := range k.cameras.query.Chunks() {
		for i, camera := range k.cameras.column.In(c) {
			if k.viewing && camera.Priority <= k.view.Camera.Priority {
				continue
			}
			if k.viewing, k.view.Camera, err = true, camera, camera.Check(); err != nil {
				err = fmt.Errorf("the camera on %v cannot see: %w", c.Entities()[i], err)
			}
			k.view.Position, k.view.Rotation = k.cameras.at(c, i)
		}
	}
	switch {
	case k.target.View != nil:
		k.view, k.viewing, err = *k.target.View, true, nil
	case k.target.List != nil && !k.viewing:
		k.view, k.viewing = k.surveyAll(w), true
	}
	if k.view.Aspect = 16.0 / 9; k.target.List != nil {
		k.view.Aspect = k.target.List.Aspect()
	}
	return err
}

func (k *culler) surveyAll(w *jobs.Worker) gfx.View {
	ws := k.scratch.Get(w)
	defer k.scratch.Put(w, ws)
	var all extent
	k.scenery.update(w)
	all.add(k.scenery.spheres)
	for c := range k.moving.Chunks() {
		if k.things.bounded(c) {
			b := k.things.in(c, true)
			all.add(b.spheres(&ws.spheres))
		}
	}
	return all.survey(k.target.List.Aspect())
}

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
	side := max(size.X, size.Y, size.Z, center.Length()*1e-4)
	if side == 0 {
		side = 1
	}
	if flat := size.Z <= min(size.X, size.Y)/16; flat && size != origin {
		height := 1.05 * max(size.Y, size.X/aspect)
		camera := gfx.Camera{Projection: gfx.Orthographic, Height: height, Near: 0, Far: 2 * side}
		return gfx.View{Camera: camera, Position: center.Add(vec.Vec3{Z: side}), Rotation: vec.IdentityQuat()}
	}
	distance, from := 1.5*side/min(1, aspect), vec.Vec3{X: 0.35, Y: 0.35, Z: 1}.Normalize()
	camera := gfx.Camera{FOV: fov, Near: distance / 200, Far: 10 * distance}
	return gfx.View{Camera: camera, Position: center.Add(from.Scale(distance)), Rotation: vec.LookAlong(from.Scale(-1), vec.Vec3{Y: 1})}
}
