package spatial_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

func cube(side float32) vec.Vec3 { return vec.Vec3{X: side, Y: side, Z: side} }

func uniform(lo, hi float32) func(r *vec.Rand) vec.Vec3 {
	return func(r *vec.Rand) vec.Vec3 {
		return vec.Vec3{X: r.Range(lo, hi), Y: r.Range(lo, hi), Z: r.Range(lo, hi)}
	}
}

func lattice(lo, n int) func(r *vec.Rand) vec.Vec3 {
	return func(r *vec.Rand) vec.Vec3 {
		return vec.Vec3{X: float32(lo + r.IntN(n)), Y: float32(lo + r.IntN(n)), Z: float32(lo + r.IntN(n))}
	}
}

type scene struct {
	name   string
	n      int
	config spatial.Config
	radius float32
	place  func(r *vec.Rand) vec.Vec3
	flat   bool
}

var scenes = []scene{
	{"empty", 0, spatial.Config{}, 1, uniform(0, 1), false},
	{"one point", 1, spatial.Config{Period: cube(2)}, 1, uniform(0, 1), false},
	{"negative coordinates", 2500, spatial.Config{}, 1, uniform(-9, -1), false},
	{"cell edges", 1500, spatial.Config{CellSize: 1}, 2, lattice(-5, 10), false},
	{"periodic cell edges", 1500, spatial.Config{Period: cube(8), CellSize: 1}, 2, lattice(0, 9), false},
	{"radius of many cells", 1000, spatial.Config{}, 6, uniform(-5, 5), false},
	{"two radii wide", 300, spatial.Config{Period: cube(2)}, 1, uniform(0, 2), false},
	{"three radii wide", 300, spatial.Config{Period: cube(3), CellSize: 1}, 1, uniform(0, 3), false},
	{"width 105, radius 10", 2100, spatial.Config{Period: cube(105), CellSize: 10}, 10, uniform(0, 105), false},
	{"outside the period", 1000, spatial.Config{Period: cube(7)}, 1.5, uniform(-20, 20), false},
	{"one periodic axis", 1000, spatial.Config{Period: vec.Vec3{Y: 6}}, 1.5, uniform(0, 6), false},
	{"flat", 2000, spatial.Config{Period: vec.Vec3{X: 20, Y: 20}}, 1, uniform(0, 20), true},
	{"clump on a corner", 1500, spatial.Config{Period: cube(1e4)}, 1, uniform(-3, 3), false},
	{"one spot", 300, spatial.Config{}, 1, lattice(4, 1), false},
	{"wild outliers", 1000, spatial.Config{}, 1, func(r *vec.Rand) vec.Vec3 {
		return r.UnitVec3().Scale([]float32{3e38, 1e-30, 1e9, 2, 3, 4, 5, 1, 2, 3}[r.IntN(10)])
	}, false},
}

// world is a scene's grid, and the brute force to hold it against.
type world struct {
	scene
	points []vec.Vec3
	grid   *spatial.Grid
	random vec.Rand
}

func (s scene) build(t *testing.T, w *jobs.Worker) *world {
	t.Helper()
	made := &world{scene: s, grid: spatial.NewGrid(s.config), random: vec.NewRand(1, 0, 0, 0)}
	var columns vec.Vec3s
	for range s.n {
		p := made.next()
		made.points = append(made.points, made.wrap(p))
		if columns.X, columns.Y = append(columns.X, p.X), append(columns.Y, p.Y); !s.flat {
			columns.Z = append(columns.Z, p.Z)
		}
	}
	if err := made.grid.Build(w, columns); err != nil {
		t.Fatal(err)
	}
	return made
}

func (w *world) next() vec.Vec3 {
	p := w.place(&w.random)
	if w.flat {
		p.Z = 0
	}
	return p
}

func (w *world) wrap(p vec.Vec3) vec.Vec3 {
	one := func(x, period float32) float32 {
		if period == 0 {
			return x
		}
		return vec.Wrap(x, period)
	}
	return vec.Vec3{X: one(p.X, w.config.Period.X), Y: one(p.Y, w.config.Period.Y), Z: one(p.Z, w.config.Period.Z)}
}

// within measures to every point, in float64 with one rounding for each offset.
func (w *world) within(center vec.Vec3, radius float32) (hits []spatial.Hit) {
	one := func(from, to, period float32) float32 {
		d, p := float64(to)-float64(from), float64(period)
		if math.Abs(d) > p/2 {
			d -= math.Copysign(p, d)
		}
		return float32(d)
	}
	center, period := w.wrap(center), w.config.Period
	for i, p := range w.points {
		d := vec.Vec3{X: one(center.X, p.X, period.X), Y: one(center.Y, p.Y, period.Y), Z: one(center.Z, p.Z, period.Z)}
		if radius < 0 || d.LengthSquared() < radius*radius {
			hits = append(hits, spatial.Hit{Index: i, Offset: d, Distance2: d.LengthSquared()})
		}
	}
	return hits
}

func byIndex(hits []spatial.Hit) []spatial.Hit {
	return slices.SortedFunc(slices.Values(hits), func(a, b spatial.Hit) int { return a.Index - b.Index })
}

func onScenes(t *testing.T, test func(t *testing.T, w *world)) {
	t.Helper()
	for _, s := range scenes {
		s.n = simtest.Size(s.n, min(s.n, 400))
		t.Run(s.name, func(t *testing.T) { test(t, s.build(t, nil)) })
	}
}

func TestWithinEqualsBruteForce(t *testing.T) {
	onScenes(t, func(t *testing.T, w *world) {
		for i := range 120 {
			center, radius := w.next(), w.radius*[]float32{0, 0.5, 1, 2.5}[i%4]
			if got, want := byIndex(w.grid.Within(nil, center, radius)), w.within(center, radius); !slices.Equal(got, want) {
				t.Fatalf("within %v of %v:\n got %v\nwant %v", radius, center, got, want)
			}
		}
	})
}

func TestNearestEqualsBruteForce(t *testing.T) {
	onScenes(t, func(t *testing.T, w *world) {
		for i := range 40 {
			center, k := w.next().Add(cube(float32(i%5/4*500))), []int{0, 1, 7, 60, 5000, 3}[i%6]
			want := w.within(center, -1)
			slices.SortStableFunc(want, func(a, b spatial.Hit) int { return cmp.Compare(a.Distance2, b.Distance2) })
			if got := w.grid.Nearest(make([]spatial.Hit, 1), center, k)[1:]; !slices.Equal(got, want[:min(k, w.n)]) {
				t.Fatalf("%d nearest to %v:\n got %v\nwant %v", k, center, got, want[:min(k, w.n)])
			}
		}
	})
}

func TestInBoxEqualsBruteForce(t *testing.T) {
	inside := func(x, lo, hi, period float32) bool {
		for turn := -5.0; turn <= 5; turn++ {
			if image := float64(x) + turn*float64(period); image >= float64(lo) && image <= float64(hi) {
				return true
			}
		}
		return false
	}
	onScenes(t, func(t *testing.T, w *world) {
		for i := range 60 {
			center, half, period := w.next(), cube(w.radius*[]float32{-1, 0, 1, 3}[i%4]), w.config.Period
			lo, hi := center.Sub(half), center.Add(half)
			var want []int
			for index, p := range w.points {
				if inside(p.X, lo.X, hi.X, period.X) && inside(p.Y, lo.Y, hi.Y, period.Y) && inside(p.Z, lo.Z, hi.Z, period.Z) {
					want = append(want, index)
				}
			}
			if got := slices.Sorted(slices.Values(w.grid.InBox(nil, lo, hi))); !slices.Equal(got, want) {
				t.Fatalf("from %v to %v:\n got %v\nwant %v", lo, hi, got, want)
			}
		}
	})
}

// lists returns every point's neighbours and pairs, in the order they are given.
func (w *world) lists(worker *jobs.Worker) (neighbours, pairs [][]spatial.Hit) {
	neighbours, pairs = make([][]spatial.Hit, w.n), make([][]spatial.Hit, w.n)
	add := func(list *[]spatial.Hit, near *spatial.Neighbours) {
		for k, j := range near.Index {
			*list = append(*list, spatial.Hit{Index: int(j), Offset: near.Offset.At(k), Distance2: near.Distance2[k]})
		}
	}
	w.grid.EachBlock(worker, w.radius, func(_ *jobs.Worker, b *spatial.Block) {
		for i, near := range b.Neighbours() {
			add(&neighbours[i], near)
		}
		for i, near := range b.Pairs() {
			add(&pairs[i], near)
		}
	})
	return neighbours, pairs
}

func TestBlocksGiveEachNeighbourOnceInOneOrder(t *testing.T) {
	pool := jobs.NewPool(jobs.Config{Workers: 3})
	defer pool.Close()
	onScenes(t, func(t *testing.T, w *world) {
		neighbours, pairs := w.lists(nil)
		for i, p := range w.points {
			want := slices.DeleteFunc(w.within(p, w.radius), func(h spatial.Hit) bool { return h.Index == i })
			if !slices.Equal(byIndex(neighbours[i]), want) {
				t.Fatalf("point %d:\n got %v\nwant %v", i, neighbours[i], want)
			}
			if want = slices.DeleteFunc(want, func(h spatial.Hit) bool { return h.Index < i }); !slices.Equal(byIndex(pairs[i]), want) {
				t.Fatalf("pairs of point %d:\n got %v\nwant %v", i, pairs[i], want)
			}
		}
		kerneltest.Each(t, func(t *testing.T) {
			pool.Do(func(worker *jobs.Worker) {
				if got, _ := w.build(t, worker).lists(worker); !slices.EqualFunc(got, neighbours, slices.Equal) {
					t.Error("the lists differ from the serial ones")
				}
			})
		})
	})
}
