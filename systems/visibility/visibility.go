package visibility

import (
	"fmt"
	"slices"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// Cull is the name of the frame system that fills the list. Systems that read the list
// must be ordered after it.
const Cull = "visibility.cull"

// Module installs cameras and culling.
var Module = systems.NewModule("visibility", struct{}{}, install)

// Visibility is the components of cameras and bounds, and the list that they lead to.
type Visibility struct {
	transform.Poses
	Camera soa.Component[Camera, []Camera]
	Radius soa.Component[float32, []float32]   // of a sphere around all of the entity, in its own space
	Center soa.Component[vec.Vec3, []vec.Vec3] // of that sphere, if it is not the origin
	Static soa.Component[struct{}, struct{}]   // it seldom moves, and is never blended

	view    View
	viewing bool
	frustum spatial.Frustum
	visible []soa.Entity
	counter *profiler.Counter

	cameras      *soa.Query
	camera       soa.Column[Camera, []Camera]
	cameraPlaces places

	moving       *soa.Query
	movingBounds bounds
	kept         []span // by chunk: the part of visible that it has filled
	visit        func(w *jobs.Worker, c soa.Chunk)
	scratch      jobs.Scratch[workspace]
	scenery      scenery
}

type span struct{ lo, hi int }

type workspace struct {
	spheres
	rows []int32
}

func (ws *workspace) init() {
	const room = 2048 + 16
	ws.rows = make([]int32, 0, room)
	for range room {
		ws.add(vec.Vec3{}, 0)
	}
}

func install(s *systems.Schedule, _ struct{}) (*Visibility, error) {
	w := s.World()
	access := w.NewAccess()
	v := &Visibility{
		Poses: transform.Placing.Use(s), Camera: soa.Whole[Camera](w, "camera"), Radius: soa.Whole[float32](w, "bounds radius"),
		Center: soa.Whole[vec.Vec3](w, "bounds center"), Static: soa.Tag(w, "static"),
		view: View{Aspect: 16.0 / 9}, counter: s.Profiler().Counter("visible"), cameras: access.Query(), moving: access.Query(),
	}
	v.camera, v.cameraPlaces = soa.Read(v.cameras, v.Camera), readPlaces(v.cameras, v.Poses)
	v.movingBounds, v.visit, v.scratch.Init = readBounds(v.moving.Without(v.Static), v), v.cullChunk, (*workspace).init
	v.scenery.init(access, v)
	s.Run(Cull, access, v.cull).In(systems.Frame).Late()
	return v, nil
}

// SetAspect sets the width of the view over its height, which at first is 16/9.
func (v *Visibility) SetAspect(aspect float32) { v.view.Aspect = aspect }

// View returns the view of the last frame, or false if there was no camera.
func (v *Visibility) View() (View, bool) { return v.view, v.viewing }

// Visible returns the entities in view in the last frame. Their order does not depend on
// the workers. Do not modify the slice, or keep it past the next frame.
func (v *Visibility) Visible() []soa.Entity { return v.visible }

func (v *Visibility) findView() (err error) {
	v.viewing = false
	for c := range v.cameras.Chunks() {
		matrices, points := v.cameraPlaces.in(c, true)
		for i, camera := range v.camera.In(c) {
			if v.viewing && camera.Priority <= v.view.Camera.Priority {
				continue
			}
			if v.viewing, v.view.Camera, err = true, camera, camera.check(); err != nil {
				err = fmt.Errorf("the camera on %v cannot see: %w", c.Entities()[i], err)
			}
			if matrices != nil {
				v.view.Position, v.view.Rotation, _, _ = matrices[i].Decompose()
			} else {
				v.view.Position, v.view.Rotation = points.At(i), vec.IdentityQuat()
			}
		}
	}
	return err
}

func (v *Visibility) cull(ctx systems.Context) error {
	v.visible = v.visible[:0]
	if err := v.findView(); err != nil || !v.viewing {
		return err
	}
	v.frustum, v.kept = v.view.Frustum(), v.kept[:0]
	for c := range v.moving.Chunks() {
		v.kept = append(v.kept, span{lo: c.Offset()})
	}
	total := v.moving.Count() + v.scenery.all.Count()
	v.visible = slices.Grow(v.visible, total)
	v.moving.Each(ctx.Worker(), v.visit)
	for _, s := range v.kept {
		v.visible = append(v.visible, v.visible[s.lo:s.hi]...)
	}
	v.visible = v.scenery.appendVisible(ctx.Worker(), v.visible, &v.frustum)
	ctx.Count(total)
	v.counter.Add(len(v.visible))
	return nil
}

// cullChunk leaves the chunk's visible entities at its own offset, for cull to close up.
func (v *Visibility) cullChunk(w *jobs.Worker, c soa.Chunk) {
	ws := v.scratch.Get(w)
	defer v.scratch.Put(w, ws)
	s, kept := v.movingBounds.in(c, true, &ws.spheres), &v.kept[c.Index()]
	ws.rows = v.frustum.Cull(ws.rows[:0], s.centers, s.radii)
	kept.hi = kept.lo + len(ws.rows)
	out, entities := v.visible[kept.lo:kept.hi], c.Entities()
	for i, row := range ws.rows {
		out[i] = entities[row]
	}
}
