package visibility

import (
	"image/color"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// Cull is the name of the frame system that finds what is in view. Systems that read
// [Visibility.Visible] must be ordered after it.
const Cull = "visibility.cull"

// Module installs cameras, lights and culling.
var Module = systems.NewModule("visibility", struct{}{}, install)

// Renderable is what an entity looks like.
type Renderable struct {
	Mesh     asset.Ref[gfx.Mesh]
	Material asset.Ref[gfx.Material]
}

// Visibility is the components of all that is seen.
type Visibility struct {
	transform.Poses
	Renderable soa.Component[Renderable, []Renderable]
	Tint       soa.Component[color.NRGBA, []color.NRGBA] // multiplies the material's colour
	Hidden     soa.Component[struct{}, struct{}]         // it is not drawn, and if a light does not shine
	Radius     soa.Component[float32, []float32]         // of a sphere around all of the entity, in its own space
	Center     soa.Component[vec.Vec3, []vec.Vec3]       // of that sphere, if it is not the origin
	Static     soa.Component[struct{}, struct{}]         // it seldom moves, and is never blended

	// Model is drawn in place of the mesh of a Renderable, which the entity then needs only to give a material to the
	// parts that have none.
	Model soa.Component[asset.Ref[gfx.Model], []asset.Ref[gfx.Model]]

	// Heading is where a point faces, in place of its velocity. With it, a unit can stop and still face its enemy.
	Heading soa.Component[vec.Vec3, vec.Vec3s]

	// With no camera, a picture shows everything; with no light, one shines from the camera.
	Camera soa.Component[gfx.Camera, []gfx.Camera]
	Light  soa.Component[gfx.Light, []gfx.Light]

	Environment soa.Singleton[gfx.Environment]

	playback soa.Component[animation.Playback, []animation.Playback]
	schedule *systems.Schedule // the one that it is installed in
	culler   culler            // the system Cull

	// target is for SetTarget, while no system runs. Systems reach the same Target
	// through drawList, and so cannot use it without declaring it.
	target   *Target
	drawList soa.Singleton[*Target]
}

var defaultEnvironment = gfx.Environment{
	Zenith:  gfx.Hex(0x1b2433),
	Horizon: gfx.Hex(0x46505e),
	Nadir:   gfx.Hex(0x15181d),
	Ambient: gfx.Color{R: 0.25, G: 0.27, B: 0.3, A: 1},
}

func install(s *systems.Schedule, _ struct{}) (*Visibility, error) {
	w := s.World()
	v := &Visibility{
		Poses:       transform.Placing.Use(s),
		Renderable:  soa.Whole[Renderable](w, "renderable"),
		Tint:        soa.Whole[color.NRGBA](w, "tint"),
		Hidden:      soa.Tag(w, "hidden"),
		Radius:      soa.Whole[float32](w, "bounds radius"),
		Center:      soa.Whole[vec.Vec3](w, "bounds center"),
		Static:      soa.Tag(w, "static"),
		Camera:      soa.Whole[gfx.Camera](w, "camera"),
		Light:       soa.Whole[gfx.Light](w, "light"),
		Environment: soa.NewSingleton(w, "environment", defaultEnvironment),
		Model:       soa.Whole[asset.Ref[gfx.Model]](w, "visibility.model"),
		Heading:     soa.Split[vec.Vec3, vec.Vec3s](w, "visibility.heading"),
		playback:    animation.Of(w).Playback,
		schedule:    s,
	}
	// The singleton holds a pointer that is never set, so World.Reset and World.Restore leave the target alone.
	v.drawList = soa.NewSingleton(w, "draw list", new(Target), soa.Presentation, soa.Hidden)
	v.target = v.drawList.Get()
	v.Renderable.SetDefault(Renderable{Mesh: gfx.Cube})
	v.Tint.SetDefault(untinted)
	v.Radius.SetDefault(1)
	v.Camera.SetDefault(gfx.Camera{FOV: 1, Height: 10, Near: 0.1, Far: 1000})
	v.Light.SetDefault(gfx.Light{Color: gfx.White, Inner: 0.4, Outer: 0.6})
	gfx.Register(s.Assets())
	access := w.NewAccess()
	v.culler.init(access, v)
	s.Run(Cull, access, v.culler.run).In(systems.Frame).Late()
	return v, nil
}

// Target says where frames go. With the zero Target they only cull, at an aspect of 16/9.
type Target struct {
	List    *gfx.DrawList    // is filled by each frame; reset it before
	View    *gfx.View        // if set, is used in place of the world's camera
	Frustum *spatial.Frustum // if set, culls in place of the view's own

	// HeldView, if set, holds the view of a world with no camera still, where it would otherwise follow the entities.
	// If it points to a zero View, the first frame that has anything to show fills that in, and later frames use it. An
	// App sets it through its HoldView.
	HeldView *gfx.View
}

// isHolding reports whether there is a held view, and it has been filled in.
func (t *Target) isHolding() bool { return t.HeldView != nil && *t.HeldView != gfx.View{} }

// SetTarget changes the target between frames, and returns the old one. An App with a
// window, or taking a screenshot, does so itself.
func (v *Visibility) SetTarget(t Target) (old Target) {
	old = *v.target
	*v.target = t
	return old
}

// Draw adds a frame system that adds to the draw list, whenever there is one. By then the
// list has its view. The system may read whatever was made from access, which may be nil.
func (v *Visibility) Draw(
	name string, access *soa.Access, draw func(ctx systems.Context, list *gfx.DrawList),
) *systems.System {
	if access == nil {
		access = v.schedule.World().NewAccess()
	}
	target := soa.WriteSingleton(access, v.drawList)
	hasList := func(systems.Context) bool { return target.Get().List != nil }
	run := func(ctx systems.Context) error {
		draw(ctx, target.Get().List)
		return nil
	}
	return v.schedule.Run(name, access, run).In(systems.Frame).Late().After(Cull).If(hasList)
}

// View returns the view of the last frame, or false if it had none.
func (v *Visibility) View() (gfx.View, bool) { return v.culler.view, v.culler.viewing }

// Visible returns the entities in view in the last frame. Their order does not depend on
// the workers. Do not modify the slice, or keep it past the next frame.
func (v *Visibility) Visible() []soa.Entity { return v.culler.visible }

// Frustum returns what a view can see.
func Frustum(v gfx.View) spatial.Frustum {
	c := v.Camera
	if c.Projection == gfx.Perspective {
		return spatial.Perspective(v.Position, v.Rotation, c.FOV, v.Aspect, c.Near, c.Far)
	}
	return spatial.Orthographic(v.Position, v.Rotation, c.Height, v.Aspect, c.Near, c.Far)
}
