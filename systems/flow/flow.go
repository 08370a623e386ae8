package flow

import (
	"fmt"
	"math"
	"slices"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// The names of the systems.
const (
	Build   = "flow.build"   // brings the flows up to date; systems that change costs should run before it
	Collide = "flow.collide" // keeps agents out of walls; systems that set velocities should run before it
)

// Blocked is the cost of a cell that no path may enter. Any higher cost means the same.
const Blocked = 1e20

// Module installs flow fields, and with them [steer.Module].
var Module = systems.NewModule("flow", Settings{}, install)

// Settings describe the map. Zero fields mean defaults.
type Settings struct {
	Lattice field.Lattice
	Flows   uint8 // how many there are, each with its own goals; the default is 1

	// Clearance widens every obstacle, so that agents of this radius do not touch it. Gaps stay open only if a whole
	// cell is left in them.
	Clearance float32

	// Interval is the number of steps from one look for changes to the next; the default is 1. Raise it if goals or
	// costs change all the time.
	Interval uint32
}

// Goal makes an entity's place a goal of one flow. If that is blocked, as inside a building, the nearest open cells
// are the goal.
type Goal struct {
	Flow   uint8   // which one, counted from 0
	Radius float32 `soa:"range=0..1e9"` // cells whose centres are this near count too, even beyond a wall
}

// Follow makes a steering agent head for the goal of a flow that is cheapest to reach, and stop there.
// With no way to any, it stands still. It never walks into a blocked cell, and leaves one that it finds itself in by
// the shortest way, wherever that leads.
type Follow struct {
	Flow   uint8   // which one, counted from 0
	Within float32 // it stops once its [View.Distance] is no more than this
	Weight float32 // as for the behaviours of package steer
}

// Flows is the components, and the field of costs.
type Flows struct {
	Goal   soa.Component[Goal, []Goal]
	Follow soa.Component[Follow, []Follow]

	// Box is the sides of an obstacle that is centred on its entity, and turns and scales with it.
	// The spheres of [steer.Steering.Obstacle] are obstacles too. On a flat lattice an obstacle
	// blocks the cells of its shadow, at whatever height it is.
	Box soa.Component[vec.Vec3, []vec.Vec3]

	// Collider keeps an entity that follows no flow, such as the player, out of blocked cells too.
	Collider soa.Component[struct{}, struct{}]

	// Cost is what it costs to go one unit of length in each cell: above 0, and at first 1.
	Cost field.Field

	lattice  field.Lattice
	depth    soa.Singleton[[]float32] // see View for these four
	escape   soa.Singleton[[]heading]
	distance soa.Singleton[[]float32]
	heading  soa.Singleton[[]heading]
	digests  soa.Singleton[[]uint64] // of what each flow was built from, and last of what the walls were
}

var infinity = float32(math.Inf(1))

func (s Settings) check() error {
	if err := s.Lattice.Check(); err != nil {
		return err
	}
	if int(s.Flows)*s.Lattice.Len() > field.MaxCells {
		return fmt.Errorf("%d flows of %d cells are over the limit of %d cells in all; use larger cells",
			s.Flows, s.Lattice.Len(), field.MaxCells)
	}
	if !(s.Clearance >= 0 && s.Clearance <= 1e9) { // NaN is outside
		return fmt.Errorf("clearance must be from 0 to 1e9, not %v", s.Clearance)
	}
	return nil
}

func install(schedule *systems.Schedule, settings Settings) (*Flows, error) {
	settings.Flows = max(settings.Flows, 1)
	settings.Interval = max(settings.Interval, 1)
	if err := settings.check(); err != nil {
		return nil, err
	}
	settings.Lattice = settings.Lattice.WithDefaults()
	steering := steer.Module.Use(schedule)
	poses := transform.Placing.Use(schedule)

	w := schedule.World()
	cells, flows := settings.Lattice.Len(), int(settings.Flows)
	derived := []soa.Option{soa.Hidden, soa.Derived}
	f := &Flows{
		Goal:     soa.Whole[Goal](w, "flow.goal"),
		Follow:   soa.Whole[Follow](w, "flow.follow"),
		Box:      soa.Whole[vec.Vec3](w, "flow.box").SetDefault(vec.Vec3{X: 1, Y: 1, Z: 1}),
		Collider: soa.Tag(w, "flow.collider"),
		Cost:     field.New(w, "flow.cost", settings.Lattice, 1),
		lattice:  settings.Lattice,
		depth:    soa.NewSingleton(w, "flow.depth", make([]float32, cells), derived...),
		escape:   soa.NewSingleton(w, "flow.escape", make([]heading, cells), derived...),
		distance: soa.NewSingleton(w, "flow.distance", slices.Repeat([]float32{infinity}, flows*cells), derived...),
		heading:  soa.NewSingleton(w, "flow.heading", make([]heading, flows*cells), derived...),
		digests:  soa.NewSingleton(w, "flow.digests", make([]uint64, flows+1), derived...),
	}
	b := newBuilder(w.NewAccess(), f, settings, steering, poses)
	schedule.Run(Build, b.access, b.run)
	f.addFollowing(schedule, steering)
	return f, nil
}
