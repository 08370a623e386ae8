package visibility

import (
	"slices"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

// scenery keeps the static entities in a grid, until one of them changes.
type scenery struct {
	all, changed *soa.Query
	bounds       bounds
	count        int
	grid         *spatial.Grid
	entities     []soa.Entity // by their index in the grid
	spheres      spheres
	scratch      spheres
	found        []int32
}

func (s *scenery) init(access *soa.Access, v *Visibility) {
	s.all, s.count, s.grid = access.Query().With(v.Static), -1, spatial.NewGrid(spatial.Config{})
	s.changed = access.Query().With(v.Static, v.Position, v.Radius).Changed(v.Position, v.Matrix, v.Radius, v.Center)
	s.bounds = readBounds(s.all, v)
}

func (s *scenery) appendVisible(w *jobs.Worker, visible []soa.Entity, f *spatial.Frustum) []soa.Entity {
	stale := s.all.Count() != s.count
	for range s.changed.Chunks() {
		stale = true
	}
	if stale {
		s.rebuild(w)
	}
	s.found = s.grid.Cull(s.found[:0], f)
	for _, i := range s.found {
		visible = append(visible, s.entities[i])
	}
	return visible
}

func (s *scenery) rebuild(w *jobs.Worker) {
	s.count, s.entities = s.all.Count(), s.entities[:0]
	s.spheres.reset()
	for c := range s.all.Chunks() {
		chunk := s.bounds.in(c, false, &s.scratch)
		for i, e := range c.Entities() {
			if center := chunk.centers.At(i); center.Sub(center) == (vec.Vec3{}) {
				s.entities = append(s.entities, e)
				s.spheres.add(center, chunk.radii[i])
			}
		}
	}
	s.found = slices.Grow(s.found[:0], len(s.entities)+16)
	_ = s.grid.BuildSpheres(w, s.spheres.centers, s.spheres.radii) // centres that are not finite were left out
}
