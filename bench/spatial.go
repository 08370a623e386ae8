package bench

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/tool/cloud"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

var spatialBenchmarks = []benchmark{
	{
		id:       "spatial/shapes",
		work:     "build and list all neighbours of 200,000 points, about 15 each, all workers",
		baseline: "a uniform cloud with as many neighbours",
		worstOf:  shapeSubcases(),
	},
	{
		id:       "spatial/sizes",
		work:     "contacts among 100,000 pebbles and 1,000 spheres of up to 40 times their radius that touch nothing",
		baseline: "the pebbles alone",
		prepare:  sizesDuel,
	},
	{
		id:       "spatial/within",
		work:     "single radius queries among 100,000 points, about 15 hits each, 1 worker",
		baseline: kdTreeName,
		worstOf: []subcase{
			{name: "uniform", about: cloud.Uniform.About, prepare: withinDuel(cloud.Uniform)},
			{name: "clustered", about: cloud.Clusters.About, prepare: withinDuel(cloud.Clusters)},
		},
	},
	{
		id:       "spatial/nearest",
		work:     "single queries for the 10 nearest of 100,000 points, 1 worker",
		baseline: kdTreeName,
		worstOf: []subcase{
			{name: "uniform", about: cloud.Uniform.About, prepare: nearestDuel(cloud.Uniform, 0)},
			{name: "clustered", about: cloud.Clusters.About, prepare: nearestDuel(cloud.Clusters, 0)},
			{name: "outside", about: "from ten widths outside a cloud", prepare: nearestDuel(cloud.Uniform, 300)},
		},
	},
	{
		id:       "spatial/nearest-all",
		work:     "the 7 nearest of each of 100,000 points through package nearby, build included, 1 worker",
		baseline: kdTreeName + "; build included, and queried in leaf order",
		prepare:  nearestAllDuel,
	},
}

func shapeSubcases() (subcases []subcase) {
	const n = 200_000
	for _, shape := range cloud.Uneven {
		subcases = append(subcases, subcase{name: shape.Name, about: shape.About, prepare: func(r *rig) duel {
			pool := r.pool(allWorkers)
			return duel{
				items:    n,
				ours:     listingSide(r, pool, shape.Points(n)),
				baseline: listingSide(r, pool, cloud.Uniform.Points(n)),
			}
		}})
	}
	return subcases
}

// listingSide builds a grid, and counts the neighbours of each point.
func listingSide(r *rig, pool *jobs.Pool, points vec.Vec3s) side {
	grid := spatial.NewGrid(spatial.Config{})
	counts := make([]int32, points.Len())
	visit := func(_ *jobs.Worker, b *spatial.Block) {
		for i, near := range b.Neighbours() {
			counts[i] = int32(len(near.Index))
		}
	}
	list := func(w *jobs.Worker) {
		r.must(grid.Build(w, points))
		grid.EachBlock(w, cloud.Radius, visit)
	}
	check := func() error {
		var tree kdTree
		tree.build(points)
		var hits []spatial.Hit
		total := 0
		for _, p := range tree.points {
			hits = tree.within(hits[:0], points.At(int(p.index)), cloud.Radius)
			if got, want := int(counts[p.index]), len(hits)-1; got != want {
				return fmt.Errorf("point %d has %d neighbours, not %d", p.index, got, want)
			}
			total += len(hits) - 1
		}
		if mean := float32(total) / float32(len(counts)); vec.Abs(mean-cloud.Neighbours) > 1 {
			return fmt.Errorf("a point has %v neighbours on average, not about %d", mean, cloud.Neighbours)
		}
		return nil
	}
	return side{run: func() { pool.Do(list) }, check: check}
}

func sizesDuel(r *rig) duel {
	pebbles, boulders := cloud.Rocks(population, 1000)
	centers := vec.Vec3s{X: make([]float32, population), Y: make([]float32, population), Z: make([]float32, population)}
	for i, pebble := range pebbles {
		centers.Set(i, pebble.Center)
	}
	var tree kdTree
	tree.build(centers)
	var hits []spatial.Hit
	want := 0
	for _, pebble := range pebbles {
		hits = tree.within(hits[:0], pebble.Center, 2*cloud.PebbleRadius)
		want += len(hits) - 1
	}
	return duel{
		items:    population,
		inStep:   true,
		finer:    2,
		ours:     rocksSide(r, slices.Concat(pebbles, boulders), want),
		baseline: rocksSide(r, pebbles, want),
		check: func() error {
			return agree("whether a pebble touches about two", want > population*3/2 && want < population*5/2, true)
		},
	}
}

// rocksSide steps spheres that stand still and report their contacts.
func rocksSide(r *rig, rocks []cloud.Rock, wantContacts int) side {
	app := r.app()
	p, err := physics.Module.Install(app.Schedule(), physics.Settings{Reorder: true})
	r.must(err)
	for _, rock := range rocks {
		sphere := physics.Sphere{Radius: rock.Radius, Reports: true}
		app.World().Spawn(p.Position.With(rock.Center), p.Sphere.With(sphere))
	}
	var count int
	p.Contact.Listen("count", nil, func(_ systems.Context, contacts []physics.Contact) error {
		count = len(contacts)
		return nil
	})
	return side{
		run:   func() { r.must(app.Step()) },
		check: func() error { return agree("the count of contacts", count, wantContacts) },
	}
}

// probeCount is the single queries of one run. They are too many for the branch predictor to learn.
const probeCount = 10_000

// A singleQuery answers for one place, in the memory of hits.
type singleQuery func(hits []spatial.Hit, center vec.Vec3) []spatial.Hit

// queryDuel asks both sides about each probe. same compares two answers.
func queryDuel(probes []vec.Vec3, ours, theirs singleQuery, same func(center vec.Vec3, a, b []spatial.Hit) bool) duel {
	askAll := func(query singleQuery) side {
		var hits []spatial.Hit
		return side{run: func() {
			for _, center := range probes {
				hits = query(hits[:0], center)
			}
		}}
	}
	return duel{items: len(probes), ours: askAll(ours), baseline: askAll(theirs), check: func() error {
		for _, center := range probes {
			if a, b := ours(nil, center), theirs(nil, center); !same(center, a, b) {
				return fmt.Errorf("the hits around %v are %v, and the k-d tree's %v", center, a, b)
			}
		}
		return nil
	}}
}

func indexBothWays(r *rig, points vec.Vec3s) (*spatial.Grid, *kdTree) {
	grid, tree := spatial.NewGrid(spatial.Config{}), new(kdTree)
	r.must(grid.Build(nil, points))
	tree.build(points)
	return grid, tree
}

func withinDuel(shape cloud.Shape) func(r *rig) duel {
	return func(r *rig) duel {
		grid, tree := indexBothWays(r, shape.Points(population))
		ours := func(hits []spatial.Hit, at vec.Vec3) []spatial.Hit { return grid.Within(hits, at, cloud.Radius) }
		theirs := func(hits []spatial.Hit, at vec.Vec3) []spatial.Hit { return tree.within(hits, at, cloud.Radius) }
		same := func(_ vec.Vec3, a, b []spatial.Hit) bool {
			byIndex := func(a, b spatial.Hit) int { return cmp.Compare(a.Index, b.Index) }
			slices.SortFunc(a, byIndex)
			slices.SortFunc(b, byIndex)
			return slices.Equal(a, b)
		}
		return queryDuel(shape.Probes(probeCount, population), ours, theirs, same)
	}
}

// nearestDuel asks from among the points, or from a distance away in every direction.
func nearestDuel(shape cloud.Shape, away float32) func(r *rig) duel {
	const k = 10
	return func(r *rig) duel {
		points := shape.Points(population)
		grid, tree := indexBothWays(r, points)
		probes := shape.Probes(probeCount, population)
		if away > 0 {
			random := vec.NewRand(1, 0, 0, 0)
			for i := range probes {
				probes[i] = random.UnitVec3().Scale(away)
			}
		}
		ours := func(hits []spatial.Hit, at vec.Vec3) []spatial.Hit { return grid.Nearest(hits, at, k) }
		theirs := func(hits []spatial.Hit, at vec.Vec3) []spatial.Hit {
			hits = slices.Grow(hits, k)[:k]
			tree.nearest(hits, at, -1)
			return hits
		}
		// The k-d tree breaks ties as it meets them, so the two may name different points at one distance.
		same := func(center vec.Vec3, ours, theirs []spatial.Hit) bool {
			sound := func(h spatial.Hit) bool { return h.Offset == points.At(h.Index).Sub(center) }
			return slices.EqualFunc(ours, theirs, func(a, b spatial.Hit) bool {
				return a.Distance2 == b.Distance2 && sound(a) && sound(b)
			})
		}
		return queryDuel(probes, ours, theirs, same)
	}
}

// nearestAllDuel has both sides add up each point's squared distances to its nearest. Both build from
// the same shuffled points every time.
func nearestAllDuel(r *rig) duel {
	const k = 7
	points := cloud.Uniform.Points(population)
	app := r.appWith(skein.Config{Workers: 1})
	position := transform.MotionOf(app.World()).Position
	pointOf := make(map[soa.Entity]int, population)
	for i := range population {
		pointOf[app.World().Spawn(position.With(points.At(i)))] = i
	}
	var q soa.Query
	index := nearby.New(&q, position, nearby.Config{})
	ours := make([]float32, population) // by entity number
	visit := func(_ systems.Context, b *nearby.Block) {
		for i, near := range b.Neighbours() {
			var sum float32
			for _, d2 := range near.Distance2 {
				sum += d2
			}
			ours[i] = sum
		}
	}
	app.Schedule().Run("nearest", q.Access(), func(ctx systems.Context) error {
		err := index.Build(ctx)
		index.Search(ctx, nearby.Search{Filter: spatial.Filter{Nearest: k}}, visit)
		return err
	})

	var tree kdTree
	theirs := make([]float32, population) // in leaf order
	hits := make([]spatial.Hit, k)
	baseline := func() {
		tree.build(points)
		for i, p := range tree.points {
			tree.nearest(hits, vec.Vec3{X: p.at[0], Y: p.at[1], Z: p.at[2]}, p.index)
			var sum float32
			for j := range hits {
				sum += hits[j].Distance2
			}
			theirs[i] = sum
		}
	}
	check := func() error {
		a, b := make([]float32, population), make([]float32, population)
		for i := range population {
			a[pointOf[index.Entity(i)]] = ours[i]
			b[tree.points[i].index] = theirs[i]
		}
		return agree("the distances' agreement", slices.Equal(a, b), true)
	}
	return duel{
		items:    population,
		ours:     side{run: func() { r.must(app.Step()) }},
		baseline: side{run: baseline},
		check:    check,
	}
}
