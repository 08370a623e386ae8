package bench

import (
	"cmp"
	"math/rand/v2"
	"reflect"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

var frameBenchmarks = []benchmark{
	{"frame/events", "publish 4,000 queued 16-byte events one by one, and hand them to 3 listeners", "a bus of interface values, closures and a map by type", eventsDuel},
	{"frame/transforms", "move 20,000 objects and rebuild their world matrices, all workers", "shuffled heap objects behind an interface, each writing out its matrix", transformsDuel},
	{"frame/interpolate", "blend 5,000 poses into matrices, 1 worker", "mathgl with nlerp, object by object", interpolateDuel},
	{"frame/cull", "512,000 shuffled spheres against a frustum, about a quarter visible, 1 worker", "a Go loop over structs that leaves at the first failing plane", cullDuel},
	{"frame/cull-grid", "1,000,000 spheres already in a grid of 63 cells a side, 2% visible, 1 worker", "our own vector kernel over all of them", cullGridDuel},
}

func (r *rig) stepper(s *systems.Schedule, workers int) func() {
	pool := r.pool(workers)
	return func() { pool.Do(func(w *jobs.Worker) { r.must(s.Step(w)) }) }
}

type damage struct{ From, To, Amount, Kind uint32 }

// bus is the usual event bus.
type bus struct {
	queue    []any
	handlers map[reflect.Type][]func(event any)
}

func (b *bus) flush() {
	for _, event := range b.queue {
		for _, handle := range b.handlers[reflect.TypeOf(event)] {
			handle(event)
		}
	}
	b.queue = b.queue[:0]
}

func eventsDuel(r *rig) duel {
	const n = 4000
	var ours, theirs [3]uint32
	s, usual := systems.NewSchedule(soa.NewWorld(), systems.Config{}), bus{handlers: map[reflect.Type][]func(any){}}
	event, access := systems.NewEvent[damage](s, "damage"), s.World().NewAccess()
	publisher := event.Publisher(access)
	s.Run("publish", access, func(systems.Context) error {
		for i := range uint32(n) {
			publisher.Publish(damage{i, i + 1, i % 16, 1})
		}
		return nil
	})
	for l := range ours {
		event.Listen("sum", nil, func(_ systems.Context, events []damage) error {
			var sum uint32
			for i := range events {
				sum += events[i].Amount
			}
			ours[l] = sum
			return nil
		})
		key := reflect.TypeFor[damage]()
		usual.handlers[key] = append(usual.handlers[key], func(event any) { theirs[l] += event.(damage).Amount })
	}
	return duel{items: n, ours: side{run: r.stepper(s, 1)}, baseline: side{func() { theirs = [3]uint32{} }, func() {
		for i := range uint32(n) {
			usual.queue = append(usual.queue, damage{i, i + 1, i % 16, 1})
		}
		usual.flush()
	}}, check: func() error { return cmp.Or(agree("the sums", ours, theirs), agree("a sum", ours[0], n/16*120)) }}
}

func randomPose(random *vec.Rand) transform.Pose {
	return transform.Pose{
		Position: random.UnitVec3().Scale(10), Rotation: vec.AxisAngle(random.UnitVec3(), random.Range(0, 3)),
		Scale: vec.Vec3{X: random.Range(1, 2), Y: 1, Z: 2},
	}
}

type object struct {
	transform.Pose
	velocity vec.Vec3
	matrix   vec.Affine
}

func (o *object) Update() {
	o.Position = o.Position.Add(o.velocity.Scale(dt))
	q, s, m := o.Rotation, o.Scale, &o.matrix
	xx, yy, zz, xy, xz, yz, wx, wy, wz := q.X*q.X, q.Y*q.Y, q.Z*q.Z, q.X*q.Y, q.X*q.Z, q.Y*q.Z, q.W*q.X, q.W*q.Y, q.W*q.Z
	m.X = vec.Vec3{X: 1 - 2*(yy+zz), Y: 2 * (xy + wz), Z: 2 * (xz - wy)}.Scale(s.X)
	m.Y = vec.Vec3{X: 2 * (xy - wz), Y: 1 - 2*(xx+zz), Z: 2 * (yz + wx)}.Scale(s.Y)
	m.Z = vec.Vec3{X: 2 * (xz + wy), Y: 2 * (yz - wx), Z: 1 - 2*(xx+yy)}.Scale(s.Z)
	m.Origin = o.Position
}

func alike(a, b vec.Affine) error {
	probe := vec.Vec3{X: 1, Y: 2, Z: 3}
	return agree("the matrices' agreement", a.Point(probe).Sub(b.Point(probe)).Length() < 1e-3*(1+a.Origin.Length()), true)
}

func transformsDuel(r *rig) duel {
	const n = 20_000
	s, random := systems.NewSchedule(soa.NewWorld(), systems.Config{}), vec.NewRand(1, 0, 0, 0)
	transform.Moving.Use(s)
	p := transform.Placing.Use(s)
	entities, objects, shuffled := make([]soa.Entity, n), make([]*object, n), make([]interface{ Update() }, n)
	for i, at := range rand.New(rand.NewPCG(1, 1)).Perm(n) {
		objects[i] = &object{Pose: randomPose(&random), velocity: random.UnitVec3()}
		entities[i], shuffled[at] = p.Spawn(objects[i].Pose, p.Velocity.With(objects[i].velocity)), objects[i]
	}
	step := r.stepper(s, allWorkers)
	return duel{items: n, ours: side{run: step}, baseline: side{run: func() {
		for _, o := range shuffled {
			o.Update()
		}
	}}, check: func() (err error) {
		for i, e := range entities {
			objects[i].Pose = p.Local(e)
			objects[i].Update()
		}
		step()
		for i, e := range entities {
			got, _ := p.Matrix.Get(e)
			err = cmp.Or(err, alike(got, objects[i].matrix))
		}
		return err
	}}
}

type glPose struct {
	position, scale mgl32.Vec3
	rotation        mgl32.Quat
}

func toGL(p transform.Pose) glPose {
	gl := func(v vec.Vec3) mgl32.Vec3 { return mgl32.Vec3{v.X, v.Y, v.Z} }
	return glPose{gl(p.Position), gl(p.Scale), mgl32.Quat{W: p.Rotation.W, V: mgl32.Vec3{p.Rotation.X, p.Rotation.Y, p.Rotation.Z}}}
}

func interpolateDuel(r *rig) duel {
	const n, alpha = 5000, 0.3
	s, random := systems.NewSchedule(soa.NewWorld(), systems.Config{}), vec.NewRand(1, 0, 0, 0)
	p := transform.Placing.Use(s)
	entities, pairs, matrices := make([]soa.Entity, n), make([][2]glPose, n), make([]mgl32.Mat4, n)
	for i := range entities {
		entities[i] = p.Spawn(randomPose(&random), p.DrawnPose.Zero())
	}
	r.must(s.Step(nil))
	for i, e := range entities {
		next := randomPose(&random)
		pairs[i] = [2]glPose{toGL(p.Local(e)), toGL(next)}
		s.World().Add(e, p.Position.With(next.Position), p.Rotation.With(next.Rotation), p.Scale.With(next.Scale))
	}
	return duel{items: n, ours: side{run: func() { r.must(s.Frame(nil, dt, alpha)) }}, baseline: side{run: func() {
		for i := range pairs {
			from, to := &pairs[i][0], pairs[i][1]
			if from.rotation.Dot(to.rotation) < 0 {
				to.rotation = to.rotation.Scale(-1)
			}
			at, size := from.position.Add(to.position.Sub(from.position).Mul(alpha)), from.scale.Add(to.scale.Sub(from.scale).Mul(alpha))
			matrices[i] = mgl32.Translate3D(at.Elem()).Mul4(mgl32.QuatNlerp(from.rotation, to.rotation, alpha).Mat4()).Mul4(mgl32.Scale3D(size.Elem()))
		}
	}}, check: func() (err error) {
		for i, e := range entities {
			column := func(c int) vec.Vec3 {
				return vec.Vec3{X: matrices[i][4*c], Y: matrices[i][4*c+1], Z: matrices[i][4*c+2]}
			}
			got, _ := p.DrawnPose.Get(e)
			err = cmp.Or(err, alike(got.Matrix, vec.Affine{X: column(0), Y: column(1), Z: column(2), Origin: column(3)}))
		}
		return err
	}}
}
