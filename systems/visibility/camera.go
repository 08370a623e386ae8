package visibility

import (
	"fmt"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/jobs"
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
