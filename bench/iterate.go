package bench

import (
	"fmt"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

func scalarMove(positions, velocities []vec.Vec3) { (&plainLoop{positions, velocities}).run() }

func vectorMove(p, v vec.Vec3s) { p.AddScaled(v, dt) }

// A registrar is soa.Whole or soa.Split, for a Vec3.
type registrar[V any] func(w *soa.World, name string, options ...soa.Option) soa.Component[vec.Vec3, V]

// moveDuel moves n entities in 32 archetypes.
func moveDuel[V any](n, workers int, register registrar[V], move func(p, v V)) func(r *rig) duel {
	return func(r *rig) duel {
		w, plain := soa.NewWorld(), newPlainLoop(n)
		position, velocity := register(w, "position"), register(w, "velocity")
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

		return duel{items: n, finer: 3, ours: side{run: step}, baseline: side{run: plain.run}, check: func() (err error) {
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
