package bench

import (
	"cmp"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// A way is one side of a comparison, with the means to check it. The rows that take a gain
// apart compare one way with the next: layout, then vectors, then workers.
type way struct {
	side
	matrix func(i int) vec.Affine // what the last run gave for object i
	want   func(i int) vec.Affine // what it should have given
}

// compareWays returns the duel of two ways to make n matrices.
func compareWays(n int, ours, baseline func(r *rig) way) func(r *rig) duel {
	return func(r *rig) duel {
		a, b := ours(r), baseline(r)
		check := func() (err error) {
			for i := 0; i < n && err == nil; i++ {
				err = cmp.Or(alike(a.matrix(i), a.want(i)), alike(b.matrix(i), b.want(i)))
			}
			return err
		}
		return duel{items: n, ours: a.side, baseline: b.side, check: check}
	}
}

func alike(a, b vec.Affine) error {
	probe := vec.Vec3{X: 1, Y: 2, Z: 3}
	near := a.Point(probe).Sub(b.Point(probe)).Length() < 1e-3*(1+a.Origin.Length())
	return agree("the matrices' agreement", near, true)
}

// withoutVectors makes a way run the plain Go kernels, as --kernel go does.
func withoutVectors(makeWay func(r *rig) way) func(r *rig) way {
	return func(r *rig) way {
		w := makeWay(r)
		run, widest := w.run, kernel.Active()
		w.run = func() {
			r.must(kernel.Use(kernel.Go))
			run()
			r.must(kernel.Use(widest))
		}
		return w
	}
}

func randomPose(random *vec.Rand) transform.Pose {
	return transform.Pose{
		Position: random.UnitVec3().Scale(10), Rotation: vec.AxisAngle(random.UnitVec3(), random.Range(0, 3)),
		Scale: vec.Vec3{X: random.Range(1, 2), Y: 1, Z: 2},
	}
}

const movedObjects = 20_000

type object struct {
	transform.Pose
	velocity vec.Vec3
	matrix   vec.Affine
}

func (o *object) Update() {
	o.Position = o.Position.Add(o.velocity.Scale(dt))
	q, s, m := o.Rotation, o.Scale, &o.matrix
	xx, yy, zz := q.X*q.X, q.Y*q.Y, q.Z*q.Z
	xy, xz, yz := q.X*q.Y, q.X*q.Z, q.Y*q.Z
	wx, wy, wz := q.W*q.X, q.W*q.Y, q.W*q.Z
	m.X = vec.Vec3{X: 1 - 2*(yy+zz), Y: 2 * (xy + wz), Z: 2 * (xz - wy)}.Scale(s.X)
	m.Y = vec.Vec3{X: 2 * (xy - wz), Y: 1 - 2*(xx+zz), Z: 2 * (yz + wx)}.Scale(s.Y)
	m.Z = vec.Vec3{X: 2 * (xz + wy), Y: 2 * (yz - wx), Z: 1 - 2*(xx+yy)}.Scale(s.Z)
	m.Origin = o.Position
}

func randomObjects() []*object {
	random := vec.NewRand(1, 0, 0, 0)
	objects := make([]*object, movedObjects)
	for i := range objects {
		objects[i] = &object{Pose: randomPose(&random), velocity: random.UnitVec3()}
	}
	return objects
}

// moving returns a way whose runs each move the random objects by a step.
func moving(step func(), matrix func(i int) vec.Affine) way {
	start, steps := randomObjects(), 0
	run := func() {
		step()
		steps++
	}
	want := func(i int) vec.Affine {
		pose := start[i].Pose
		pose.Position = pose.Position.Add(start[i].velocity.Scale(dt * float32(steps)))
		return pose.Matrix()
	}
	return way{side: side{run: run}, matrix: matrix, want: want}
}

func movingObjects(*rig) way {
	objects, shuffled := randomObjects(), make([]interface{ Update() }, movedObjects)
	for i, at := range rand.New(rand.NewPCG(1, 1)).Perm(movedObjects) {
		shuffled[at] = objects[i]
	}
	step := func() {
		for _, o := range shuffled {
			o.Update()
		}
	}
	return moving(step, func(i int) vec.Affine { return objects[i].matrix })
}

func movingEntities(workers int) func(r *rig) way {
	return func(r *rig) way {
		s := systems.NewSchedule(soa.NewWorld(), systems.Config{})
		transform.Moving.Use(s)
		p := transform.Placing.Use(s)
		var entities []soa.Entity
		for _, o := range randomObjects() {
			entities = append(entities, p.Spawn(o.Pose, p.Velocity.With(o.velocity)))
		}
		return moving(r.stepper(s, workers), func(i int) vec.Affine {
			matrix, _ := p.Matrix.Get(entities[i])
			return matrix
		})
	}
}

const (
	blendedObjects = 5000
	blendAlpha     = 0.3
)

// posePair is an object's poses after the last two steps.
type posePair struct{ from, to transform.Pose }

func randomPairs() []posePair {
	random := vec.NewRand(1, 0, 0, 0)
	pairs := make([]posePair, blendedObjects)
	for i := range pairs {
		pairs[i] = posePair{from: randomPose(&random), to: randomPose(&random)}
	}
	return pairs
}

func (p *posePair) blend() vec.Affine {
	return vec.Compose(
		p.from.Position.Lerp(p.to.Position, blendAlpha),
		p.from.Rotation.Nlerp(p.to.Rotation, blendAlpha),
		p.from.Scale.Lerp(p.to.Scale, blendAlpha),
	)
}

// blendingStructs has Skein's arithmetic, over an array of structs. It is checked against mathgl.
func blendingStructs(r *rig) way {
	pairs, matrices := randomPairs(), make([]vec.Affine, blendedObjects)
	run := func() {
		for i := range pairs {
			matrices[i] = pairs[i].blend()
		}
	}
	oracle := blendingMathGL(r)
	oracle.run()
	return way{side: side{run: run}, matrix: func(i int) vec.Affine { return matrices[i] }, want: oracle.matrix}
}

func blendingEntities(r *rig) way {
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	p := transform.Placing.Use(s)
	pairs, entities := randomPairs(), make([]soa.Entity, blendedObjects)
	for i := range entities {
		entities[i] = p.Spawn(pairs[i].from, p.DrawnPose.Zero())
	}
	r.must(s.Step(nil))
	for i, e := range entities {
		to := pairs[i].to
		s.World().Add(e, p.Position.With(to.Position), p.Rotation.With(to.Rotation), p.Scale.With(to.Scale))
	}
	return way{
		side: side{run: func() { r.must(s.Frame(nil, dt, blendAlpha)) }},
		matrix: func(i int) vec.Affine {
			drawn, _ := p.DrawnPose.Get(entities[i])
			return drawn.Matrix
		},
		want: func(i int) vec.Affine { return pairs[i].blend() },
	}
}

type glPose struct {
	position, scale mgl32.Vec3
	rotation        mgl32.Quat
}

func toGL(p transform.Pose) glPose {
	gl := func(v vec.Vec3) mgl32.Vec3 { return mgl32.Vec3{v.X, v.Y, v.Z} }
	rotation := mgl32.Quat{W: p.Rotation.W, V: mgl32.Vec3{p.Rotation.X, p.Rotation.Y, p.Rotation.Z}}
	return glPose{position: gl(p.Position), scale: gl(p.Scale), rotation: rotation}
}

func blendingMathGL(*rig) way {
	pairs := randomPairs()
	poses, matrices := make([][2]glPose, len(pairs)), make([]mgl32.Mat4, len(pairs))
	for i, pair := range pairs {
		poses[i] = [2]glPose{toGL(pair.from), toGL(pair.to)}
	}
	run := func() {
		for i := range poses {
			from, to := &poses[i][0], poses[i][1]
			if from.rotation.Dot(to.rotation) < 0 { // QuatNlerp would take the long way round
				to.rotation = to.rotation.Scale(-1)
			}
			at := from.position.Add(to.position.Sub(from.position).Mul(blendAlpha))
			size := from.scale.Add(to.scale.Sub(from.scale).Mul(blendAlpha))
			turn := mgl32.QuatNlerp(from.rotation, to.rotation, blendAlpha)
			matrices[i] = mgl32.Translate3D(at.Elem()).Mul4(turn.Mat4()).Mul4(mgl32.Scale3D(size.Elem()))
		}
	}
	matrix := func(i int) vec.Affine {
		column := func(c int) vec.Vec3 {
			return vec.Vec3{X: matrices[i][4*c], Y: matrices[i][4*c+1], Z: matrices[i][4*c+2]}
		}
		return vec.Affine{X: column(0), Y: column(1), Z: column(2), Origin: column(3)}
	}
	return way{side: side{run: run}, matrix: matrix, want: func(i int) vec.Affine { return pairs[i].blend() }}
}
