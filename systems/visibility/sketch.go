package visibility

import (
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// Sketch shows a world that lacks [Module], and leaves it as it is. Whatever has a position
// is a small shape that points along its velocity, in a colour for that direction.
type Sketch struct {
	schedule *systems.Schedule
	query    *soa.Query
	position soa.Column[vec.Vec3, vec.Vec3s]
	velocity soa.Column[vec.Vec3, vec.Vec3s]
	points   []gfx.Point
	extent   extent // of all that it has seen, so that the view holds still
}

var sketched = gfx.Materials.Named("sketch")

// NewSketch returns a sketch of a schedule's world.
func NewSketch(s *systems.Schedule) *Sketch {
	gfx.Materials.MustAdd(s.Assets(), "sketch", &gfx.Material{TwoSided: true, Translucency: 1})
	return &Sketch{schedule: s}
}

// Fill fills a target's list, between frames.
func (s *Sketch) Fill(t Target) {
	s.points = s.points[:0]
	if _, placed := s.schedule.World().Schema("position"); placed && s.query == nil {
		m := transform.MotionOf(s.schedule.World())
		s.query = new(soa.Query)
		s.position, s.velocity = soa.Read(s.query, m.Position), soa.ReadOptional(s.query, m.Velocity)
	}
	if s.query != nil {
		s.addPoints()
	}
	list := t.List
	if list.View, list.Environment = s.extent.survey(list.Aspect()), defaultEnvironment; list.View.Camera.Projection == gfx.Orthographic {
		list.Environment.Up = vec.Vec3{Z: 1}
	}
	if t.View != nil {
		list.View = *t.View
	}
	list.View.Aspect = list.Aspect()
	list.Runs = append(list.Runs, gfx.Run{Mesh: gfx.Bird, Material: sketched, Points: s.points})
	addHeadlight(list)
}

func (s *Sketch) addPoints() {
	for c := range s.query.Chunks() {
		s.extent.add(spheres{centers: s.position.In(c)})
	}
	scale := max(s.extent.hi.Sub(s.extent.lo).Length(), 1e-3) / max(30, vec.Sqrt(float32(s.query.Count())))
	for c := range s.query.Chunks() {
		positions, velocities := s.position.In(c), s.velocity.In(c)
		for i := range c.Len() {
			point := gfx.Point{Position: positions.At(i), Scale: scale, Tint: untinted}
			if velocities.X != nil {
				point.Heading = velocities.At(i)
				level := func(x float32) uint8 { return uint8(170 + vec.ToInt32(85*x)) }
				unit := point.Heading.Normalize()
				point.Tint.R, point.Tint.G, point.Tint.B = level(unit.X), level(unit.Y), level(-unit.X)
			}
			s.points = append(s.points, point)
		}
	}
}
