package visibility

import (
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
)

// A culler is the system Cull.
type culler struct {
	schedule    *systems.Schedule              // gives the simulation's time
	drawList    soa.Singleton[*Target]         // gives the target
	environment soa.Singleton[gfx.Environment] // is copied to the draw list
	cameras     placed[gfx.Camera]             // all of them
	lights      placed[gfx.Light]              // those that are not hidden

	// These describe the latest frame.
	target  Target          // where it went
	view    gfx.View        // what it showed, if viewing
	viewing bool            // it had a camera, or a view from elsewhere
	frustum spatial.Frustum // what it culled with
	gauge   gauge           // what measured sizes on the screen
	clock   clock           // what posed the skinned meshes
	seconds float64         // the lengths of all frames up to it

	moving  *soa.Query                        // the entities that are not static
	things  things                            // their columns
	shares  []share                           // by chunk
	visit   func(w *jobs.Worker, c soa.Chunk) // cullChunk, bound once so that a frame does not allocate
	scratch jobs.Scratch[workspace]           // for the jobs that run it
	scenery scenery                           // the entities that are static

	// Each chunk has its own part of these, with room for all its rows.
	found     []soa.Entity
	instances []gfx.Instance
	points    []gfx.Point
	owners    []soa.Entity // found, in the order of the runs; only for a list that asks

	visible []soa.Entity                     // what was found, with the gaps closed
	join    func(w *jobs.Worker, lo, hi int) // closeGaps, bound like visit

	seen, culled *profiler.Counter // count entities
}

// A share is what one chunk adds to the frame.
type share struct {
	lo, hi int       // in found
	at     int       // in visible
	slot   int       // in the instances or the points
	runs   []gfx.Run // for the draw list

	poses []gfx.Pose // of the runs; empty until the chunk shows a skinned mesh
}

// A workspace is the memory for culling one chunk.
type workspace struct {
	spheres
	rows []int32
	grouper
}

func (ws *workspace) init() {
	const room = chunkRows + 16
	ws.rows = make([]int32, 0, room)
	ws.groupOf = make([]int32, 0, room)
	ws.sorted = make([]int32, 0, room)
	for range room {
		ws.add(origin, 0)
	}
}

func (k *culler) init(access *soa.Access, v *Visibility) {
	k.schedule = v.schedule
	k.drawList = soa.WriteSingleton(access, v.drawList)
	k.environment = soa.ReadSingleton(access, v.Environment)
	k.cameras = newPlaced(access.Query(), v.Poses, v.Camera)
	k.lights = newPlaced(access.Query().Without(v.Hidden), v.Poses, v.Light)
	k.moving = access.Query().Without(v.Static)
	k.things = readThings(k.moving, v)
	k.visit = k.cullChunk
	k.join = k.closeGaps
	k.scratch.Init = (*workspace).init
	k.seen = v.schedule.Profiler().Counter("visible")
	k.culled = v.schedule.Profiler().Counter("culled")
	k.scenery.init(access, v)
}

func (k *culler) run(ctx systems.Context) error {
	k.target = *k.drawList.Get()
	k.visible = k.visible[:0]
	k.seconds += float64(ctx.Dt())
	if err := k.findView(ctx.Worker()); err != nil || !k.viewing {
		return err
	}
	k.frustum = Frustum(allowForRounding(k.view))
	if k.target.Frustum != nil {
		k.frustum = *k.target.Frustum
	}
	if k.target.List != nil {
		k.gauge = newGauge(k.view, k.target.List.Viewport.Dy())
		k.clock = newClock(k.schedule, ctx.Alpha())
	}
	k.scenery.update(ctx.Worker())
	total := k.divide()
	k.moving.Each(ctx.Worker(), k.visit)

	// The shares are joined in the order of the chunks, so the result does not depend on the workers.
	list := k.target.List
	for i := range k.shares {
		s := &k.shares[i]
		s.at = len(k.visible)
		k.visible = k.visible[:s.at+s.hi-s.lo]
		if list != nil {
			list.Runs = append(list.Runs, s.runs...)
		}
	}
	ctx.Worker().For(len(k.shares), k.join)
	k.visible = k.scenery.cull(k.visible, &k.frustum)
	if list != nil {
		k.scenery.draw(list, &k.gauge, &k.clock)
		list.View = k.view
		list.Environment = k.environment.Get()
		list.Time = float32(k.seconds)
		k.addLights(list)
	}
	ctx.Count(total)
	k.seen.Add(len(k.visible))
	k.culled.Add(total - len(k.visible))
	return nil
}

// divide gives each chunk its share, and returns how many entities could be seen.
func (k *culler) divide() (total int) {
	var instances, points int
	k.shares = k.shares[:0]
	for c := range k.moving.Chunks() {
		k.shares = slices.Grow(k.shares, 1)[:len(k.shares)+1]
		filled := &points
		if k.things.posed(c) {
			filled = &instances
		}
		s := &k.shares[c.Index()]
		*s = share{lo: total, hi: total, slot: *filled, runs: s.runs[:0], poses: s.poses}
		if k.things.bounded(c) {
			total += c.Len()
			*filled += c.Len()
		}
	}
	k.found = slices.Grow(k.found[:0], total)[:total]
	if k.target.List != nil && k.target.List.Identify {
		k.owners = slices.Grow(k.owners[:0], total)[:total]
	}
	total += len(k.scenery.entities)
	k.visible = slices.Grow(k.visible, total)
	if k.target.List != nil {
		k.instances = slices.Grow(k.instances[:0], instances)[:instances]
		k.points = slices.Grow(k.points[:0], points)[:points]
	}
	return total
}

// closeGaps copies what the chunks numbered [lo, hi) have found to its place in visible.
func (k *culler) closeGaps(_ *jobs.Worker, lo, hi int) {
	for _, s := range k.shares[lo:hi] {
		copy(k.visible[s.at:], k.found[s.lo:s.hi])
	}
}

// cullChunk fills in one chunk's share.
func (k *culler) cullChunk(w *jobs.Worker, c soa.Chunk) {
	if !k.things.bounded(c) {
		return
	}
	ws := k.scratch.Get(w)
	defer k.scratch.Put(w, ws)
	b := k.things.in(c, true)
	s := &k.shares[c.Index()]
	balls := b.spheres(&ws.spheres)
	ws.rows = k.frustum.Cull(ws.rows[:0], balls.centers, balls.radii)
	s.hi = s.lo + len(ws.rows)
	out := k.found[s.lo:s.hi]
	entities := c.Entities()
	for i, row := range ws.rows {
		out[i] = entities[row]
	}
	if k.target.List != nil && b.drawn() && len(ws.rows) > 0 {
		k.drawChunk(s, &b, ws, balls)
	}
}

// drawChunk makes the runs of a chunk whose rows in view are in ws.
func (k *culler) drawChunk(s *share, b *batch, ws *workspace, balls spheres) {
	rows := ws.group(ws.rows, b, balls, &k.gauge)
	var all gfx.Run
	if b.matrices != nil {
		all.Instances = k.instances[s.slot:][:len(rows)]
		b.fillInstances(all.Instances, rows)
	} else {
		all.Points = k.points[s.slot:][:len(rows)]
		for _, g := range ws.groups {
			b.fillPoints(all.Points[g.start:g.end], rows[g.start:g.end])
		}
	}
	if k.target.List.Identify {
		all.Entities = k.owners[s.lo:s.hi]
		b.fillOwners(all.Entities, rows)
	}
	if ws.skinned {
		s.poses = grow.Scratch(s.poses, len(b.entities))
		all.Poses = s.poses
		k.clock.fillPoses(all.Poses, rows, ws.groups, b)
	}
	s.runs = ws.appendRuns(s.runs, &all)
}
