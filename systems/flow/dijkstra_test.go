package flow_test

import (
	"container/heap"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/systems/flow"
	"github.com/skein/skein/vec"
)

var infinity = float32(math.Inf(1))

type reached struct {
	distance float32
	cell     int32
}

type frontier []reached

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].distance < f[j].distance }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(x any)        { *f = append(*f, x.(reached)) } //nolint:forcetypeassert // it holds nothing else
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// open returns the cell at some coordinates, unless that is blocked or beyond the lattice.
func open(cost *field.View, c field.Coords) (index int32, ok bool) {
	n := cost.Cells
	if cost.Periodic {
		c = field.Coords{X: (c.X + n.X) % n.X, Y: (c.Y + n.Y) % n.Y, Z: (c.Z + n.Z) % n.Z}
	}
	if min(c.X, c.Y, c.Z) < 0 || c.X >= n.X || c.Y >= n.Y || c.Z >= n.Z {
		return 0, false
	}
	return cost.Index(c), cost.Values[cost.Index(c)] < flow.Blocked
}

// stepTo returns where a step ends, unless any cell of its bounding box is closed.
func stepTo(cost *field.View, from, by field.Coords) (index int32, ok bool) {
	for corner := range int32(8) {
		c := field.Coords{X: from.X + by.X*(corner&1), Y: from.Y + by.Y*(corner>>1&1), Z: from.Z + by.Z*(corner>>2)}
		if index, ok = open(cost, c); !ok {
			return 0, false
		}
	}
	return index, true
}

func stepsIn(l field.Lattice) (steps []field.Coords) {
	for i := range int32(27) {
		by := field.Coords{X: i%3 - 1, Y: i/3%3 - 1, Z: i/9 - 1}
		alongFlat := by.X != 0 && l.Cells.X == 1 || by.Y != 0 && l.Cells.Y == 1 || by.Z != 0 && l.Cells.Z == 1
		if by != (field.Coords{}) && !alongFlat {
			steps = append(steps, by)
		}
	}
	return steps
}

// dijkstra is the textbook's.
func dijkstra(cost *field.View, goals []int32) []float32 {
	distances := slices.Repeat([]float32{infinity}, cost.Len())
	var queue frontier
	for _, goal := range goals {
		distances[goal] = 0
		heap.Push(&queue, reached{cell: goal})
	}
	steps := stepsIn(cost.Lattice)
	for queue.Len() > 0 {
		here := heap.Pop(&queue).(reached) //nolint:forcetypeassert // it holds nothing else
		if here.distance > distances[here.cell] {
			continue
		}
		for _, by := range steps {
			to, ok := stepTo(cost, cost.Coords(here.cell), by)
			length := vec.Sqrt(float32(by.X*by.X+by.Y*by.Y+by.Z*by.Z)) * cost.CellSize
			distance := here.distance + float32(length/2*(cost.Values[here.cell]+cost.Values[to]))
			if ok && distance < distances[to] {
				distances[to] = distance
				heap.Push(&queue, reached{distance: distance, cell: to})
			}
		}
	}
	return distances
}

func (r rig) distances(number uint8) []float32 {
	view := r.View()
	distances := make([]float32, r.Len())
	for i := range distances {
		distances[i] = view.Distance(number, r.centerOf(i))
	}
	return distances
}

// scatter gives the cells random costs, and blocks a share of them.
func (r rig) scatter(random *vec.Rand, blocked, dearest float32) {
	costs := r.Cost.View().Values
	for i := range costs {
		costs[i] = random.Range(1, dearest)
		if random.Float32() < blocked {
			costs[i] = flow.Blocked
		}
	}
}

func TestFlowsHaveTheBitsOfAPlainDijkstra(t *testing.T) {
	for seed := range uint64(simtest.Size(120, 12)) {
		random := vec.NewRand(seed, 0, 0, 0)
		side := func(most int) int32 { return int32(1 + random.IntN(most)) }
		shapes := []field.Coords{
			{X: side(100), Z: side(100) + 1},
			{X: side(70) + 1, Y: side(70)},
			{X: side(36) + 1, Y: side(20), Z: side(20)},
		}
		lattice := field.Lattice{CellSize: random.Range(0.1, 3), Cells: shapes[seed%3], Periodic: seed%4 == 3}
		r := newRig(t, 1+random.IntN(4), flow.Settings{Lattice: lattice, Flows: 2})
		r.scatter(&random, random.Range(0, 0.35), []float32{1, 3, 300}[random.IntN(3)])
		var goals [2][]int32
		for range 1 + random.IntN(6) {
			number, cell := random.IntN(2), random.IntN(r.Len())
			r.Cost.View().Values[cell] = 1
			r.place(r.centerOf(cell), r.Goal.With(flow.Goal{Flow: uint8(number)}))
			goals[number] = append(goals[number], int32(cell))
		}
		r.Advance(1)
		for number, cells := range goals {
			if !slices.Equal(r.distances(uint8(number)), dijkstra(r.Cost.View(), cells)) {
				t.Errorf("seed %d: flow %d differs on %+v", seed, number, lattice)
			}
		}
	}
}

// BenchmarkRebuild moves the goal before each step. It reports the time for each cell, and the ratio to the test's
// Dijkstra, which is plain but not tuned.
func BenchmarkRebuild(b *testing.B) {
	terrains := map[string]func(r rig){
		"open":  func(rig) {},
		"rough": func(r rig) { r.scatter(new(vec.Rand), 0.1, 10) },
		"maze":  func(r rig) { r.carveMaze(new(vec.Rand)) },
	}
	for _, name := range []string{"open", "rough", "maze"} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/workers=%d", name, workers), func(b *testing.B) {
				r := newRig(b, workers, ground(513, 513))
				terrains[name](r)
				goal := r.place(vec.Vec3{}, r.Goal.Zero())
				r.Advance(1)
				var ours, theirs time.Duration
				for i := 0; b.Loop(); i++ {
					cell := field.Coords{X: int32(255 + i%2*2), Z: 255}
					r.steering.Position.Set(goal, r.Center(cell))
					start := time.Now()
					r.Advance(1)
					ours += time.Since(start)
					start = time.Now()
					dijkstra(r.Cost.View(), []int32{r.Index(cell)})
					theirs += time.Since(start)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(ours)/float64(b.N*r.Len()), "ns/cell")
				b.ReportMetric(float64(ours)/float64(theirs), "ratio")
			})
		}
	}
}
