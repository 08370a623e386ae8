package pack_test

import (
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/oracle"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/grid/pack"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// The tests of queries sample a large world. This one looks at every point, and packs twice, since
// points that are already in order take another path.
func TestEveryPointIsInOneGroupAndItsBox(t *testing.T) {
	for seed := range oracle.Shapes {
		world := oracle.Draw(seed, simtest.Size(40_000, 3000)+seed)
		t.Run(world.Name, func(t *testing.T) {
			oracle.Examine(t, func(notes *oracle.Transcript) {
				pool := jobs.NewPool(jobs.Config{Workers: notes.Workers})
				defer pool.Close()
				p := pack.New([3]float32{world.Period.X, world.Period.Y, world.Period.Z})
				order := packAndCheck(notes, pool, p, world)
				packAndCheck(notes, pool, p, world.Renumbered(order))
			})
		})
	}
}

func packAndCheck(notes *oracle.Transcript, pool *jobs.Pool, p *pack.Packer, world *oracle.World) (order []int) {
	t, columns := notes.T, world.Columns()
	parts := pack.Split(nil, &grid.Points{columns.X, columns.Y, columns.Z}, 0, columns.Len())
	var ok bool
	pool.Do(func(w *jobs.Worker) { _, ok = p.Pack(w, parts) })
	simtest.Equal(t, "whether the points are finite", ok, true)
	simtest.Equal(t, "points", p.Len(), columns.Len())
	order = integers(p.Refs)
	notes.Indices("the order", order, nil)
	notes.Indices("the groups", integers(p.Starts), nil)

	seen := make([]bool, p.Len())
	for group, box := range p.Boxes {
		first, end := int(p.Starts[group]), int(p.Starts[group+1])
		if end <= first || end > first+grid.Lanes {
			t.Fatalf("group %d runs from %d to %d", group, first, end)
		}
		for axis, column := range p.Points {
			if box.Lo[axis] != slices.Min(column[first:end]) || box.Hi[axis] != slices.Max(column[first:end]) {
				t.Fatalf("group %d has the box %v, and on axis %d the points %v", group, box, axis, column[first:end])
			}
		}
		for slot := first; slot < end; slot++ {
			at := vec.Vec3{X: p.Points[0][slot], Y: p.Points[1][slot], Z: p.Points[2][slot]}
			if want := world.Wrapped[order[slot]]; at != want {
				t.Fatalf("slot %d holds %v, not %v", slot, at, want)
			}
			seen[order[slot]] = true
		}
	}
	simtest.Equal(t, "the first point in no group", slices.Index(seen, false), -1)
	return order
}

func integers[T ~uint32](values []T) []int {
	converted := make([]int, len(values))
	for i, value := range values {
		converted[i] = int(value)
	}
	return converted
}
