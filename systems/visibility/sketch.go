package visibility

import (
	"cmp"
	"image/color"
	"reflect"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/schema/vector"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// Sketch shows a world that lacks [Module], and leaves it as it is. Whatever has a position
// is a small shape that points along its velocity, in a colour for that direction.
// Those may be the program's own components, with fields x, y and perhaps z.
type Sketch struct {
	schedule *systems.Schedule
	gather   func()     // adds a point for each entity; nil until the world has positions
	placed   *soa.Query // those entities, in the order of their points
	points   []gfx.Point
	owners   []soa.Entity // of the points; only for a list that asks
	extent   extent       // of all that it has seen, so that the view never shrinks
	held     extent       // what a target's held view was fitted to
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
	if s.gather == nil {
		s.gather = s.newGatherer()
	}
	if s.gather != nil {
		s.gather()
	}
	list := t.List
	var shown extent
	list.View, shown = s.automaticView(t)
	s.scalePoints(shown.diagonal())
	list.Environment = defaultEnvironment
	if list.View.Camera.Projection == gfx.Orthographic {
		list.Environment.Up = vec.Vec3{Z: 1}
		s.layRestingPointsFlat()
	}
	if t.View != nil {
		list.View = *t.View
	}
	list.View.Aspect = list.Aspect()
	run := gfx.Run{Mesh: gfx.Bird, Material: sketched, Points: s.points}
	if list.Identify && s.placed != nil {
		s.owners = s.placed.AppendEntities(s.owners[:0])
		run.Entities = s.owners
	}
	list.Runs = append(list.Runs, run)
	addHeadlight(list)
}

// automaticView returns the view that the sketch chooses, and the box that it was fitted to.
func (s *Sketch) automaticView(t Target) (gfx.View, extent) {
	if t.HeldView != nil && !t.isHolding() && s.extent.some {
		s.held = s.expectedExtent()
		*t.HeldView = s.held.surveyWithMargin(t.List.Aspect())
	}
	if t.isHolding() {
		return *t.HeldView, cmp.Or(s.held, s.extent) // the caller may have filled the view in
	}
	return s.extent.survey(t.List.Aspect()), s.extent
}

// expectedExtent returns the box to hold a view on. Entities that all start at one point say nothing of the world's
// size, so then it takes in where their velocities lead.
func (s *Sketch) expectedExtent() extent {
	const seconds = 10 // the length of a default run
	expected := s.extent
	if expected.lo == expected.hi {
		for _, p := range s.points {
			expected.addSphere(p.Position.Add(p.Heading.Scale(seconds)), 0)
		}
	}
	return expected
}

// newGatherer returns nil if the world has no positions.
func (s *Sketch) newGatherer() func() {
	w := s.schedule.World()
	position, placed := vector.Find(w, "position")
	velocity, moves := vector.Find(w, "velocity")
	if !placed {
		return nil
	}
	q := new(soa.Query).With(position.Schema)
	s.placed = q
	if isStandard(position) && (velocity.Schema == soa.Schema{} || isStandard(velocity)) {
		m := transform.MotionOf(w)
		positions, velocities := soa.Read(q, m.Position), soa.ReadOptional(q, m.Velocity)
		return func() {
			for c := range q.Chunks() {
				s.addChunk(positions.In(c), velocities.In(c))
			}
		}
	}
	return func() {
		for row := range q.Rows() {
			e := row.Entity()
			if moves && velocity.Has(e) {
				s.addMover(position.Get(e), velocity.Get(e))
			} else {
				s.add(gfx.Point{Position: position.Get(e), Tint: untinted})
			}
		}
	}
}

// isStandard reports whether a component is as [transform.MotionOf] registers it, and so can be read by columns.
func isStandard(c vector.Component) bool {
	return c.Storage() == soa.InSplit && c.Root().Type() == reflect.TypeFor[vec.Vec3]() && !c.Is(soa.Presentation)
}

func (s *Sketch) addChunk(positions, velocities vec.Vec3s) {
	for i := range positions.Len() {
		if velocities.X != nil {
			s.addMover(positions.At(i), velocities.At(i))
		} else {
			s.add(gfx.Point{Position: positions.At(i), Tint: untinted})
		}
	}
}

func (s *Sketch) addMover(position, velocity vec.Vec3) {
	level := func(x float32) uint8 { return uint8(170 + vec.ToInt32(85*x)) }
	unit := velocity.Normalize()
	tint := color.NRGBA{R: level(unit.X), G: level(unit.Y), B: level(-unit.X), A: untinted.A}
	s.add(gfx.Point{Position: position, Heading: velocity, Tint: tint})
}

func (s *Sketch) add(point gfx.Point) {
	s.extent.addSphere(point.Position, 0)
	s.points = append(s.points, point)
}

// scalePoints sizes the shapes to suit how many there are, and the diagonal of the box that is shown.
func (s *Sketch) scalePoints(diagonal float32) {
	scale := max(diagonal, 1e-3) / max(30, vec.Sqrt(float32(len(s.points))))
	for i := range s.points {
		s.points[i].Scale = scale
	}
}

// layRestingPointsFlat turns the shapes that have no heading, which a view from above would see edge on.
func (s *Sketch) layRestingPointsFlat() {
	for i := range s.points {
		if s.points[i].Heading == origin {
			s.points[i].Heading = vec.Vec3{Y: 1}
		}
	}
}
