package visibility

import (
	"fmt"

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
		k.view = k.automaticView(w)
		k.viewing = true
	}
	if k.view.Aspect = 16.0 / 9; k.target.List != nil {
		k.view.Aspect = k.target.List.Aspect()
	}
	return err
}

// automaticView returns the view of a world with no camera.
func (k *culler) automaticView(w *jobs.Worker) gfx.View {
	if k.target.isHolding() {
		return *k.target.HeldView
	}
	all := k.measureAll(w)
	if k.target.HeldView == nil || !all.some {
		return all.survey(k.target.List.Aspect())
	}
	*k.target.HeldView = all.surveyWithMargin(k.target.List.Aspect())
	return *k.target.HeldView
}

// measureAll returns a box around all that can be seen.
func (k *culler) measureAll(w *jobs.Worker) extent {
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
	return all
}

// allowForRounding widens a view that is far from the origin. The planes of a frustum are rounded there by more than
// the size of a small part, which must not be culled while it is in the picture.
func allowForRounding(view gfx.View) gfx.View {
	const near = 2048 // Within this distance the error is below a thousandth.
	distance := view.Position.Length()
	if distance <= near {
		return view
	}
	margin := distance * 0x1p-21
	camera := &view.Camera
	if camera.Projection != gfx.Perspective {
		camera.Height += 2 * margin / min(1, view.Aspect)
		camera.Near -= margin
		camera.Far += margin
		return view
	}
	sin, _ := vec.SinCos(camera.FOV / 2)
	back := margin / sin / min(1, view.Aspect)
	view.Position = view.Position.Add(view.Rotation.Normalize().Rotate(vec.Vec3{Z: back}))
	camera.Far += back + margin
	return view
}
