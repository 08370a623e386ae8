package visibility

import (
	"image/color"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// scenery keeps the static entities in a grid, until one of them or an asset changes.
type scenery struct {
	all, changed *soa.Query
	things       things
	playback     soa.Lookup[animation.Playback]
	count        int
	generation   uint64
	grid         *spatial.Grid

	// By their index in the grid.
	entities []soa.Entity
	spheres  spheres
	looks    []Renderable
	models   []asset.Ref[gfx.Model]
	matrices []vec.Affine
	tints    []color.NRGBA

	scratch   spheres
	found     []int32
	grouper   grouper
	instances []gfx.Instance
	poses     []gfx.Pose   // of the instances; only if some are skinned
	owners    []soa.Entity // of the instances; only for a list that asks
}

func (s *scenery) init(access *soa.Access, v *Visibility) {
	s.all, s.count, s.grid = access.Query().With(v.Static), -1, spatial.NewGrid(spatial.Config{})
	s.changed = access.Query().With(v.Static, v.Position).
		Changed(v.Position, v.Matrix, v.Radius, v.Center, v.Renderable, v.Model, v.Tint)
	s.playback = soa.ReadLookup(access, v.playback)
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
	s.models = s.models[:0]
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
	var memo boundsMemo
	for i, e := range c.Entities() {
		center := balls.centers.At(i)
		if center.Sub(center) != origin {
			continue
		}
		var matrix vec.Affine
		switch {
		case !b.drawn():
		case b.matrices != nil:
			matrix = b.matrices[i]
		default:
			pose := transform.At(center)
			pose.Scale = pose.Scale.Scale(balls.radii[i] * memo.of(&b, i).perReach())
			matrix = pose.Matrix()
		}
		look := b.look(i)
		s.entities = append(s.entities, e)
		s.looks = append(s.looks, look.Renderable)
		s.models = append(s.models, look.model)
		s.matrices = append(s.matrices, matrix)
		s.tints = append(s.tints, b.tint(int32(i)))
		s.spheres.add(center, balls.radii[i])
	}
}

// cull appends what is in view to visible.
func (s *scenery) cull(visible []soa.Entity, f *spatial.Frustum) []soa.Entity {
	s.found = s.grid.Cull(s.found[:0], f)
	for _, i := range s.found {
		visible = append(visible, s.entities[i])
	}
	return visible
}

// draw adds what cull has found to a list.
func (s *scenery) draw(list *gfx.DrawList, gauge *gauge, clock *clock) {
	if len(s.found) == 0 {
		return
	}
	slices.Sort(s.found) // what lies in one plane must not flicker as the camera moves
	b := batch{
		store:    s.things.store,
		entities: s.entities,
		matrices: s.matrices,
		looks:    s.looks,
		models:   s.models,
		tints:    s.tints,
	}
	rows := s.grouper.group(s.found, &b, s.spheres, gauge)
	all := gfx.Run{Instances: s.instances[:len(rows)]}
	b.fillInstances(all.Instances, rows)
	if list.Identify {
		s.owners = slices.Grow(s.owners[:0], len(s.entities))
		all.Entities = s.owners[:len(rows)]
		b.fillOwners(all.Entities, rows)
	}
	if s.grouper.skinned {
		s.poses = grow.Scratch(s.poses, len(s.entities))
		all.Poses = s.poses
		s.fillPoses(rows, clock)
	}
	list.Runs = s.grouper.appendRuns(list.Runs, &all)
}

// fillPoses looks each playback up. They change in every step, so to keep copies would rebuild the grid as often.
func (s *scenery) fillPoses(rows []int32, clock *clock) {
	for _, g := range s.grouper.groups {
		for i := g.start; i < g.end && g.skinned; i++ {
			e := s.entities[rows[i]]
			if playback, ok := s.playback.Get(e); ok {
				clock.play(&s.poses[i], &playback, e)
			} else {
				clock.idle(&s.poses[i], g.idle, e)
			}
		}
	}
}
