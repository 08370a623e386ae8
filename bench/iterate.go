package bench

import (
	"fmt"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

func scalarMove(p, v vec.Vec3s) {
	// Giving the columns one length lets the compiler drop its bounds checks.
	n := p.Len()
	px, py, pz, vx, vy, vz := p.X[:n], p.Y[:n], p.Z[:n], v.X[:n], v.Y[:n], v.Z[:n]
	for i := range px {
		px[i] += float32(vx[i] * dt)
		py[i] += float32(vy[i] * dt)
		pz[i] += float32(vz[i] * dt)
	}
}

func vectorMove(p, v vec.Vec3s) { p.AddScaled(v, dt) }

// moveDuel moves n entities in 32 archetypes.
func moveDuel(n, workers int, move func(p, v vec.Vec3s)) func(r *rig) duel {
	return func(r *rig) duel {
		w, plain := soa.NewWorld(), newPlainLoop(n)
		position, velocity := soa.Split[vec.Vec3, vec.Vec3s](w, "position"), soa.Split[vec.Vec3, vec.Vec3s](w, "velocity")
		var extras [32][]soa.Value
		for bit := range 5 {
			extra := soa.Whole[float64](w, fmt.Sprint("extra", bit))
			for kind := range extras {
				if kind>>bit&1 != 0 {
					extras[kind] = append(extras[kind], extra.Zero())
				}
			}
		}
		entities := make([]soa.Entity, n)
		for i := range entities {
			entities[i] = w.Spawn(append(extras[i%32], position.Zero(), velocity.With(velocityOf(i)))...)
		}
		var q soa.Query
		pool, p, v := r.pool(workers), soa.Write(&q, position), soa.Read(&q, velocity)
		visit := func(_ *jobs.Worker, c soa.Chunk) { move(p.In(c), v.In(c)) }
		step := func() { pool.Do(func(w *jobs.Worker) { q.Each(w, visit) }) }

		return duel{items: n, ours: side{run: step}, baseline: side{run: plain.run}, check: func() (err error) {
			for i, e := range entities {
				plain.positions[i], _ = position.Get(e)
			}
			step()
			plain.run()
			for i := 0; i < n && err == nil; i++ {
				got, _ := position.Get(entities[i])
				err = agree("a position", got, plain.positions[i])
			}
			return err
		}}
	}
}
