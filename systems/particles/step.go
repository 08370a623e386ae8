package particles

import (
	"slices"
	"sort"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// A pool is the particles of one archetype. The newborn take over the rows of the dead, so
// a steady effect spawns and despawns next to nothing.
type pool struct {
	*Particles
	query              *soa.Query
	position, velocity soa.Column[vec.Vec3, vec.Vec3s]
	state              soa.Column[particle, particleColumns]
	slowing            soa.Column[float32, []float32]
	values             []soa.Value

	bursts []burst
	chunks []vacancies
	dead   []uint16 // each chunk's rows, from its offset
	doomed []soa.Entity
	ctx    systems.Context
	age    func(w *jobs.Worker, c soa.Chunk)
	refill func(w *jobs.Worker, c soa.Chunk)
}

// A burst is what one emitter gives birth to in one step.
type burst struct {
	*Effect
	ref       asset.Ref[Effect]
	emitter   soa.Entity
	position  vec.Vec3
	aim       vec.Quat
	cosSpread float32
	end       int // of its births, among all those of the pool
}

// vacancies are the rows of a chunk that births can take.
type vacancies struct{ count, firstBirth int }

func (p *Particles) addStep() {
	access := p.schedule.World().NewAccess()
	access.Exclusive()
	for i := range p.pools {
		q, o := access.Query(), &p.pools[i]
		*o = pool{Particles: p, query: q, position: soa.Write(q, p.Position), velocity: soa.Write(q, p.Velocity), state: soa.Write(q, p.particle), slowing: soa.WriteOptional(q, p.drag)}
		o.age, o.refill, o.values = o.ageChunk, o.refillChunk, []soa.Value{p.Position.Zero(), p.Velocity.Zero(), p.particle.Zero(), p.transient}
	}
	p.pools[0].query.Without(p.drag)
	p.pools[1].query.With(p.drag)
	p.pools[1].values = append(p.pools[1].values, p.drag.Zero())

	emitters, poses := access.Query(), transform.PosesOf(p.schedule.World())
	emitter, position, matrix := soa.Write(emitters, p.Emitter), soa.Read(emitters, p.Position), soa.ReadOptional(emitters, poses.Matrix)
	var spent []soa.Entity
	p.schedule.Run("particles.step", access, func(ctx systems.Context) error {
		room := p.limit
		for i := range p.pools {
			room -= p.pools[i].ageAll(ctx)
		}
		spent = spent[:0]
		for row := range emitters.Rows() {
			e, at, turn := emitter.Get(row), position.Get(row), vec.IdentityQuat()
			if matrix.Has(row) {
				at, turn, _, _ = matrix.Get(row).Decompose()
			}
			room -= p.emit(&e, row.Entity(), at, turn, ctx.Dt(), max(room, 0))
			if emitter.Set(row, e); e.Once && e.Started {
				spent = append(spent, row.Entity())
			}
		}
		p.schedule.World().DespawnBatch(spent)
		for i := range p.pools {
			p.pools[i].replace()
		}
		return nil
	}).Before(transform.Move)
}

func (p *Particles) emit(e *Emitter, owner soa.Entity, at vec.Vec3, turn vec.Quat, dt float32, room int) (births int) {
	if e.Off {
		return 0
	}
	effect := Effects.Get(p.schedule.Assets(), e.Effect)
	e.Owed += float32(effect.Rate * dt)
	births, e.Owed = int(max(0, vec.ToInt32(e.Owed))), e.Owed-vec.Floor(e.Owed)
	if !e.Started {
		births, e.Started = births+int(effect.Burst), true
	}
	if births = min(births, room); births > 0 {
		o := &p.pools[0]
		if effect.Drag > 0 {
			o = &p.pools[1]
		}
		o.bursts = append(o.bursts, burst{effect, e.Effect, owner, at, turn.Mul(vec.LookAlong(effect.Direction, vec.Vec3{Y: 1})), vec.Cos(effect.Spread), o.births() + births})
	}
	return births
}

func (o *pool) births() int {
	if len(o.bursts) == 0 {
		return 0
	}
	return o.bursts[len(o.bursts)-1].end
}

// ageAll returns how many are still alive.
func (o *pool) ageAll(ctx systems.Context) (alive int) {
	o.ctx, o.bursts, o.chunks = ctx, o.bursts[:0], o.chunks[:0]
	alive = o.fit()
	ctx.Count(alive)
	o.query.Each(ctx.Worker(), o.age)
	for _, c := range o.chunks {
		alive -= c.count
	}
	return alive
}

// fit makes room for the lists of all rows, and returns how many those are.
func (o *pool) fit() (rows int) {
	for c := range o.query.Chunks() {
		if rows += c.Len(); c.Index() == len(o.chunks) {
			o.chunks = append(o.chunks, vacancies{})
		}
	}
	if rows > cap(o.dead) {
		o.dead = slices.Grow(o.dead, 2*rows-len(o.dead))
	}
	o.dead = o.dead[:rows]
	return rows
}

func (o *pool) ageChunk(_ *jobs.Worker, c soa.Chunk) {
	s, v, dt := o.state.In(c), o.velocity.In(c), o.ctx.Dt()
	ageSlices(&dt, s.Life, s.Ageing, v.Y, s.Fall)
	if drag := o.slowing.In(c); drag != nil {
		slowSlices(&dt, v, drag)
	}
	dead := o.dead[c.Offset():c.Offset()]
	for i := vec.FirstOutside(s.Life, 0, 1); i < len(s.Life); i += 1 + vec.FirstOutside(s.Life[i+1:], 0, 1) {
		dead = append(dead, uint16(i))
	}
	o.chunks[c.Index()].count = len(dead)
}

func (o *pool) replace() {
	vacant, before, world := 0, len(o.dead), o.schedule.World()
	for _, c := range o.chunks {
		vacant += c.count
	}
	if lacking := o.births() - vacant; lacking > 0 {
		world.SpawnBatch(lacking, o.values...)
		o.fit()
	}
	vacant, o.doomed = 0, o.doomed[:0]
	for c := range o.query.Chunks() {
		v, dead := &o.chunks[c.Index()], o.dead[c.Offset():]
		for row := max(0, before-c.Offset()); row < c.Len(); row++ { // those just spawned
			dead[v.count], v.count = uint16(row), v.count+1
		}
		used := min(v.count, o.births()-vacant)
		for _, row := range dead[used:v.count] {
			o.doomed = append(o.doomed, c.Entities()[row])
		}
		v.count, v.firstBirth, vacant = used, vacant, vacant+used
	}
	if vacant > 0 {
		o.query.Each(o.ctx.Worker(), o.refill)
	}
	world.DespawnBatch(o.doomed)
}

func (o *pool) refillChunk(_ *jobs.Worker, c soa.Chunk) {
	const stream = 0x9a271c1e << 32
	vacant := o.chunks[c.Index()]
	s, p, v, drag := o.state.In(c), o.position.In(c), o.velocity.In(c), o.slowing.In(c)
	which := sort.Search(len(o.bursts), func(i int) bool { return o.bursts[i].end > vacant.firstBirth })
	for n, row := range o.dead[c.Offset():][:vacant.count] {
		if vacant.firstBirth+n == o.bursts[which].end {
			which++
		}
		b := &o.bursts[which]
		r, at := o.ctx.Rand(b.emitter, stream+uint64(vacant.firstBirth+n)), b.position
		velocity := b.aim.Rotate(b.heading(&r, b.cosSpread)).Scale(r.Range(b.Speed[0], b.Speed[1]))
		if b.Radius > 0 {
			at = at.Add(r.UnitVec3().Scale(b.Radius * vec.Sqrt(r.Float32())))
		}
		p.Set(int(row), at.Sub(velocity.Scale(r.Float32()*o.ctx.Dt()))) // or they would leave in shells
		v.Set(int(row), velocity)
		if s.Life[row], s.Ageing[row], s.Fall[row], s.Effect[row] = 1, -1/r.Range(b.Life[0], b.Life[1]), -b.Gravity, b.ref; drag != nil {
			drag[row] = b.Drag
		}
	}
}
