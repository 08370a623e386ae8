package visibility

import (
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
)

// A culler is the system Cull.
type culler struct {
	target      *Target
	environment soa.Singleton[gfx.Environment]
	cameras     placed[gfx.Camera]
	lights      placed[gfx.Light]
	view        gfx.View
	viewing     bool
	frustum     spatial.Frustum
	seconds     float64

	moving  *soa.Query
	things  things
	shares  []share // by chunk
	visit   func(w *jobs.Worker, c soa.Chunk)
	scratch jobs.Scratch[workspace]
	scenery scenery

	// Each chunk has its own part of these, with room for all its rows.
	found     []soa.Entity
	instances []gfx.Instance
	points    []gfx.Point

	visible []soa.Entity // what was found, with the gaps closed
	join    func(w *jobs.Worker, lo, hi int)

	seen, culled *profiler.Counter
}

// A share is what one chunk adds to the frame.
type share struct {
	lo, hi int // in found
	at     int // in visible
	slot   int // in the instances or the points
	runs   []gfx.Run
}

type workspace struct {
	spheres
	rows []int32
	grouper
}

func (ws *workspace) init() {
	const room = 2048 + 16
	ws.rows, ws.slots = make([]int32, 0, room), make([]int32, 0, room)
	for range room {
		ws.add(origin, 0)
	}
}

func (k *culler) init(access *soa.Access, v *Visibility) {
	soa.WriteSingleton(access, v.list)
	k.target, k.environment = &v.target, soa.ReadSingleton(access, v.Environment)
	k.cameras, k.lights = newPlaced(access.Query(), v.Poses, v.Camera), newPlaced(access.Query().Without(v.Hidden), v.Poses, v.Light)
	k.moving = access.Query().Without(v.Static)
	k.things, k.visit, k.scratch.Init = readThings(k.moving, v), k.cullChunk, (*workspace).init
	k.seen, k.culled = v.schedule.Profiler().Counter("visible"), v.schedule.Profiler().Counter("culled")
	k.join = func(_ *jobs.Worker, lo, hi int) {
		for _, s := range k.shares[lo:hi] {
			copy(k.visible[s.at:], k.found[s.lo:s.hi])
		}
	}
	k.scenery.init(access, v)
}

func (k *culler) run(ctx systems.Context) error {
	k.visible, k.seconds = k.visible[:0], k.seconds+float64(ctx.Dt())
	if err := k.findView(ctx.Worker()); err != nil || !k.viewing {
		return err
	}
	if k.frustum = Frustum(k.view); k.target.Frustum != nil {
		k.frustum = *k.target.Frustum
	}
	k.scenery.update(ctx.Worker())
	total, list := k.divide(), k.target.List
	k.moving.Each(ctx.Worker(), k.visit)
	for i := range k.shares {
		s := &k.shares[i]
		s.at = len(k.visible)
		if k.visible = k.visible[:s.at+s.hi-s.lo]; list != nil {
			list.Runs = append(list.Runs, s.runs...)
		}
	}
	ctx.Worker().For(len(k.shares), k.join)
	k.visible = k.scenery.cull(k.visible, &k.frustum, list)
	if list != nil {
		list.View, list.Environment, list.Time = k.view, k.environment.Get(), float32(k.seconds)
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
		s, filled := &k.shares[c.Index()], &points
		if k.things.posed(c) {
			filled = &instances
		}
		*s = share{lo: total, hi: total, slot: *filled, runs: s.runs[:0]}
		if k.things.bounded(c) {
			total, *filled = total+c.Len(), *filled+c.Len()
		}
	}
	k.found = slices.Grow(k.found[:0], total)[:total]
	total += len(k.scenery.entities)
	if k.visible = slices.Grow(k.visible, total); k.target.List != nil {
		k.instances, k.points = slices.Grow(k.instances[:0], instances)[:instances], slices.Grow(k.points[:0], points)[:points]
	}
	return total
}

func (k *culler) cullChunk(w *jobs.Worker, c soa.Chunk) {
	if !k.things.bounded(c) {
		return
	}
	ws := k.scratch.Get(w)
	defer k.scratch.Put(w, ws)
	b, s := k.things.in(c, true), &k.shares[c.Index()]
	balls := b.spheres(&ws.spheres)
	ws.rows = k.frustum.Cull(ws.rows[:0], balls.centers, balls.radii)
	s.hi = s.lo + len(ws.rows)
	out, entities := k.found[s.lo:s.hi], c.Entities()
	for i, row := range ws.rows {
		out[i] = entities[row]
	}
	if k.target.List == nil || b.looks == nil || len(ws.rows) == 0 {
		return
	}
	ws.group(ws.rows, b.looks, b.matrices)
	if b.matrices != nil {
		instances := k.instances[s.slot:]
		for i, row := range ws.rows {
			instances[ws.slots[i]] = gfx.Instance{Matrix: b.matrices[row], Tint: b.tint(row)}
		}
		s.runs = ws.appendRuns(s.runs, instances, nil)
	} else {
		b.fillPoints(k.points[s.slot:], ws.rows, ws.slots)
		s.runs = ws.appendRuns(s.runs, nil, k.points[s.slot:])
	}
}
