package compiled_test

import (
	"fmt"
	"testing"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/compiled/internal/sample"
	"github.com/skein/skein/vec"
)

const (
	seed = 5
	side = 10
)

// A world has units in two archetypes, in a cube with a crowd at one corner. V is how units are stored.
type world[V any] struct {
	*systems.Schedule
	pool           *jobs.Pool
	position, pull soa.Component[vec.Vec3, vec.Vec3s]
	unit           soa.Component[sample.Unit, V]
	rare           soa.Component[struct{}, struct{}]
	entities       []soa.Entity
}

func split(w *soa.World) soa.Component[sample.Unit, sample.Units] {
	return soa.Split[sample.Unit, sample.Units](w, "unit")
}

func whole(w *soa.World) soa.Component[sample.Unit, []sample.Unit] {
	return soa.Whole[sample.Unit](w, "unit")
}

func newWorld[V any](t *testing.T, n, workers int, register func(*soa.World) soa.Component[sample.Unit, V]) *world[V] {
	store := soa.NewWorld()
	w := &world[V]{
		Schedule: systems.NewSchedule(store, systems.Config{Seed: seed}),
		pool:     jobs.NewPool(jobs.Config{Workers: workers}),
		position: soa.Split[vec.Vec3, vec.Vec3s](store, "position"),
		pull:     soa.Split[vec.Vec3, vec.Vec3s](store, "pull"),
		unit:     register(store),
		rare:     soa.Tag(store, "rare"),
	}
	t.Cleanup(w.pool.Close)
	for i := range n {
		r := vec.NewRand(seed, 0, uint64(i), 0)
		at := vec.Vec3{X: r.Range(0, side), Y: r.Range(0, side), Z: r.Range(0, side)}
		if i%8 == 0 {
			at = at.Scale(0.1)
		}
		e := store.Spawn(w.position.With(at), w.pull.Zero(), w.unit.With(sample.Unit{
			Kind: uint8(r.IntN(3)), Label: fmt.Sprint(i), Awake: r.IntN(4) > 0, Stock: [2]int16{int16(r.IntN(99)), -7},
			Health: r.Range(0.01, 1), Wealth: float64(r.IntN(1000)),
		}))
		if i%5 == 0 {
			store.Add(e, w.rare.Zero())
		}
		w.entities = append(w.entities, e)
	}
	return w
}

func (w *world[V]) step() (err error) {
	w.pool.Do(func(worker *jobs.Worker) { err = w.Step(worker) })
	return err
}

func (w *world[V]) mustStep(t *testing.T) {
	t.Helper()
	if err := w.step(); err != nil {
		t.Fatal(err)
	}
}

func get[T, V any](c soa.Component[T, V], e soa.Entity) T {
	value, _ := c.Get(e)
	return value
}

// collect returns a handler of marks that keeps the last ones in a list.
func collect(list *[]soa.Entity) func(systems.Context, []soa.Row) error {
	return func(_ systems.Context, marked []soa.Row) error {
		*list = (*list)[:0]
		for _, row := range marked {
			*list = append(*list, row.Entity())
		}
		return nil
	}
}
