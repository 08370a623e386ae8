package bench

import (
	"cmp"
	"reflect"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

const heapObjectsName = "shuffled heap objects behind an interface, each writing out its matrix"

var frameBenchmarks = []benchmark{
	{
		id:       "frame/events",
		work:     "publish 4,000 queued 16-byte events one by one, and hand them to 3 listeners",
		baseline: "a bus of interface values, closures and a map by type",
		prepare:  eventsDuel,
	},
	{
		id:       "frame/transforms",
		work:     "move 20,000 objects and rebuild their world matrices, all workers",
		baseline: heapObjectsName,
		prepare:  compareWays(movedObjects, movingEntities(allWorkers), movingObjects),
	},
	{
		id:       "frame/transforms-layout",
		work:     "the same with the Go kernels, 1 worker",
		baseline: heapObjectsName,
		prepare:  compareWays(movedObjects, withoutVectors(movingEntities(1)), movingObjects),
	},
	{
		id:       "frame/transforms-vectors",
		work:     "the same with vector kernels, 1 worker",
		baseline: "our own Go kernels",
		prepare:  compareWays(movedObjects, movingEntities(1), withoutVectors(movingEntities(1))),
	},
	{
		id:       "frame/transforms-workers",
		work:     "the same on all workers",
		baseline: "our own vector kernels on 1 worker",
		prepare:  compareWays(movedObjects, movingEntities(allWorkers), movingEntities(1)),
	},
	{
		id:       "frame/interpolate",
		work:     "blend 5,000 poses into matrices, 1 worker",
		baseline: "mathgl with nlerp, object by object",
		prepare:  compareWays(blendedObjects, blendingEntities, blendingMathGL),
	},
	{
		id:       "frame/interpolate-maths",
		work:     "the same with package vec over an array of structs, which multiplies no 4x4 matrices",
		baseline: "mathgl with nlerp, object by object",
		prepare:  compareWays(blendedObjects, blendingStructs, blendingMathGL),
	},
	{
		id:       "frame/interpolate-layout",
		work:     "the same over entities, with the Go kernels",
		baseline: "package vec over an array of structs",
		prepare:  compareWays(blendedObjects, withoutVectors(blendingEntities), blendingStructs),
	},
	{
		id:       "frame/interpolate-vectors",
		work:     "the same with vector kernels",
		baseline: "our own Go kernels",
		prepare:  compareWays(blendedObjects, blendingEntities, withoutVectors(blendingEntities)),
	},
	{
		id:       "frame/cull",
		work:     "512,000 shuffled spheres against a frustum, about a quarter visible, 1 worker",
		baseline: "a Go loop over structs that leaves at the first failing plane",
		prepare:  cullDuel,
	},
	{
		id:       "frame/cull-grid",
		work:     "1,000,000 spheres already in an index, 2% visible, 1 worker",
		baseline: "our own vector kernel over all of them",
		prepare:  cullGridDuel,
	},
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
	publishUsual := func() {
		for i := range uint32(n) {
			usual.queue = append(usual.queue, damage{i, i + 1, i % 16, 1})
		}
		usual.flush()
	}
	return duel{
		items:    n,
		ours:     side{run: r.stepper(s, 1)},
		baseline: side{before: func() { theirs = [3]uint32{} }, run: publishUsual},
		check:    func() error { return cmp.Or(agree("the sums", ours, theirs), agree("a sum", ours[0], n/16*120)) },
	}
}
