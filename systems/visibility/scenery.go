package visibility

import (
	"image/color"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// scenery keeps the static entities in a grid, until one of them or an asset changes.
type scenery struct {
	all, changed *soa.Query
	things       things
	count        int
	generation   uint64
	grid         *spatial.Grid

	// By their index in the grid.
	entities []soa.Entity
	spheres  spheres
	looks    []Renderable
	matrices []vec.Affine
	tints    []color.NRGBA

	scratch   spheres
	found     []int32
	grouper   grouper
	instances []gfx.Instance
	owners    []soa.Entity // of the instances; only for a list that asks
}

func (s *scenery) init(access *soa.Access, v *Visibility) {
	s.all, s.count, s.grid = access.Query().With(v.Static), -1, spatial.NewGrid(spatial.Config{})
	s.changed = access.Query().With(v.Static, v.Position).Changed(v.Position, v.Matrix, v.Radius, v.Center, v.Renderable, v.Tint)
	s.things = readThings(s.all, v)
}

func (s *scenery) update(w *jobs.Worker) {
	stale := s.all.Count() != s.count || s.things.store.Generation() != s.generation
	for range s.changed.Chunks() {
		stale = true
	}
	if !stale {
		return
	}
	s.count, s.generation = s.all.Count(), s.things.store.Generation()
	s.entities, s.looks, s.matrices, s.tints = s.entities[:0], s.looks[:0], s.matrices[:0], s.tints[:0]
	s.spheres.reset()
	for c := range s.all.Chunks() {
		if s.things.bounded(c) {
			s.add(c)
		}
	}
	s.found, s.instances = slices.Grow(s.found[:0], len(s.entities)+16), slices.Grow(s.instances[:0], len(s.entities))
	_ = s.grid.BuildSpheres(w, s.spheres.centers, s.spheres.radii) // centres that are not finite were left out
}

func (s *scenery) add(c soa.Chunk) {
	b := s.things.in(c, false)
	balls := b.spheres(&s.scratch)
	for i, e := range c.Entities() {
		center := balls.centers.At(i)
		if center.Sub(center) != origin {
			continue
		}
		var look Renderable
		var matrix vec.Affine
		switch {
		case b.looks == nil:
		case b.matrices != nil:
			look, matrix = b.looks[i], b.matrices[i]
		default:
			pose := transform.At(center)
			pose.Scale = pose.Scale.Scale(balls.radii[i] / b.reach(i))
			look, matrix = b.looks[i], pose.Matrix()
		}
		s.entities, s.looks, s.matrices = append(s.entities, e), append(s.looks, look), append(s.matrices, matrix)
		s.tints = append(s.tints, b.tint(int32(i)))
		s.spheres.add(center, balls.radii[i])
	}
}

// cull appends what is in view to visible, and to list unless that is nil.
func (s *scenery) cull(visible []soa.Entity, f *spatial.Frustum, list *gfx.DrawList) []soa.Entity {
	s.found = s.grid.Cull(s.found[:0], f)
	for _, i := range s.found {
		visible = append(visible, s.entities[i])
	}
	if list != nil && len(s.found) > 0 {
		slices.Sort(s.found) // what lies in one plane must not flicker as the camera moves
		s.grouper.group(s.found, s.looks, s.matrices)
		s.instances = s.instances[:len(s.found)]
		for i, index := range s.found {
			s.instances[s.grouper.slots[i]] = gfx.Instance{Matrix: s.matrices[index], Tint: s.tints[index]}
		}
		var owners []soa.Entity
		if list.Identify {
			s.owners = slices.Grow(s.owners[:0], len(s.entities))
			owners = s.grouper.arrange(s.owners[:len(s.found)], s.found, s.entities)
		}
		list.Runs = s.grouper.appendRuns(list.Runs, s.instances, nil, owners)
	}
	return visible
}
