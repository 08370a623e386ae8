package scenario

import (
	"fmt"
	"slices"

	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

type flockParams struct {
	Density float32 `help:"boids per unit of volume; gives the default size" branch:"no"`
	flock.Settings
}

// Flock returns the standard flock.
func Flock() *skein.Scenario {
	defaults := flockParams{Density: 4, Settings: flock.Module.Defaults()}
	defaults.Size = flock.Box{}
	return skein.Define(skein.Recipe[flockParams]{
		Name:            "flock",
		Description:     "boids with exact neighbourhoods in a periodic box",
		Params:          defaults,
		Setup:           setUpFlock,
		BytesPerEntity:  300,
		Columns:         []string{"x", "y", "vx", "vy"},
		OptionalColumns: []string{"z", "vz"},
	})
}

func setUpFlock(stage *skein.Stage, p *flockParams) error {
	if p.Density <= 0 {
		return fmt.Errorf("density is %v, and must be above 0", p.Density)
	}
	table := stage.Loaded()
	if table != nil {
		if err := fitBox(stage, p); err != nil {
			return err
		}
	} else if p.Size == (flock.Box{}) {
		p.Size = flock.BoxFor(stage.Entities(), p.Density, p.Radius, false)
	}
	visibility.Module.Use(stage.Schedule())
	f, err := flock.Module.Install(stage.Schedule(), p.Settings)
	if err != nil {
		return err
	}
	looks := boidAppearance(stage, p.Settings)
	boids := f.Spawn(stage.Entities(), looks...)
	addDusk(stage, f)
	if table != nil {
		if err := placeLoaded(stage, f, boids); err != nil {
			return err
		}
	}
	stage.AddMetric("neighbours", f.Neighbours)
	stage.AddMetric("candidates", f.Candidates)
	stage.AddMetric("order", f.Order)
	stage.OnResize(func(n int) error {
		boids := stage.Movers()
		stage.World().DespawnBatch(boids[min(n, len(boids)):])
		f.Spawn(max(0, n-len(boids)), looks...)
		return nil
	})
	return nil
}

// placeLoaded gives the boids the positions and velocities of the loaded table, brought into the box.
func placeLoaded(stage *skein.Stage, f *flock.Flock, boids []soa.Entity) error {
	table := stage.Loaded()
	settings := f.Settings.Get()
	positions, velocities := table.Vec3s(""), table.Vec3s("v")
	origin, _, _ := table.Box()
	if settings.Size.Z == 0 {
		origin.Z = 0
	}
	if origin != (vec.Vec3{}) {
		stage.Log().Warn(fmt.Sprintf("%s: its box begins at %v, so all positions were moved to have it begin at 0",
			table.Name(), origin))
	}
	box := transform.BoxOf(stage.Schedule())
	outside := 0
	for i, e := range boids {
		position, velocity := positions.At(i).Sub(origin), velocities.At(i)
		if velocity.LengthSquared() > 1e30 {
			return fmt.Errorf("%s: boid %d has the velocity %v; keep speeds below 1e15", table.Name(), i+1, velocity)
		}
		inside := box.Confined(position)
		if inside != position && !onWall(box, position) {
			outside++
		}
		f.Position.Set(e, inside)
		f.Velocity.Set(e, velocity)
	}
	if outside > 0 {
		size, _ := settings.Size.MarshalText()
		how := "wrapped"
		if settings.Boundary == flock.Reflect {
			how = "mirrored"
		}
		stage.Log().Warn(fmt.Sprintf("%s: %d of %d boids lay outside the box, from 0 to %s, and were %s into it; "+
			"give its sides with --set size=X,Y,Z", table.Name(), outside, len(boids), size, how))
	}
	return nil
}

// onWall reports whether a position is in a box with walls, or exactly on one of those.
func onWall(box transform.Box, p vec.Vec3) bool {
	return box.ReflectX && min(p.X, p.Y, p.Z) >= 0 && p.X <= box.Size.X && p.Y <= box.Size.Y && p.Z <= box.Size.Z
}

// fitBox settles the size of the box for a loaded flock.
func fitBox(stage *skein.Stage, p *flockParams) error {
	table := stage.Loaded()
	n := stage.Entities()
	z, hasZ := table.Column("z")
	vz, hasVZ := table.Column("vz")
	nonzero := func(x float32) bool { return x != 0 }
	level := !slices.ContainsFunc(z, nonzero) && !slices.ContainsFunc(vz, nonzero)
	if lo, hi, stated := table.Box(); stated && p.Size == (flock.Box{}) {
		p.Size = flock.Box(hi.Sub(lo))
		if level && lo.Z < 0 { // as LAMMPS gives a flat world
			p.Size.Z = 0
		}
	}
	switch {
	case hasZ != hasVZ:
		missing := "z"
		if hasZ {
			missing = "vz"
		}
		return fmt.Errorf("%s: the header has no column %s; give both z and vz, or neither for a flat world",
			table.Name(), missing)
	case p.Size == flock.Box{}:
		p.Size = flock.BoxFor(n, p.Density, p.Radius, !hasZ)
		// The dump of a flat flock has z and vz too, and must load as what it was.
		square := flock.BoxFor(n, p.Density, p.Radius, true)
		if hasZ && level && !holds(p.Size, table.Vec3s("")) && holds(square, table.Vec3s("")) {
			stage.Log().Warn(table.Name() +
				": every z and vz is 0, so the world is flat; --set size=X,Y,Z makes it a box")
			p.Size = square
		}
	case !hasZ:
		p.Size.Z = 0
	case p.Size.Z == 0 && !level:
		return fmt.Errorf("%s has boids whose z or vz is not 0, and the size is flat; give it a z", table.Name())
	}
	return nil
}

// holds reports whether all the positions are inside the box.
func holds(box flock.Box, positions vec.Vec3s) bool {
	for i := range positions.Len() {
		if box.Wrap(positions.At(i)) != positions.At(i) {
			return false
		}
	}
	return true
}
