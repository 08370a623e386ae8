package nearby_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/oracle"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/internal/tool/cloud"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// A herd is the points of a drawn world as entities, with an index of their own.
type herd struct {
	*nearby.Index
	drawn    *oracle.World
	numbered *oracle.World // the same by the numbers of the last build
	point    *nearby.Copy[int, []int]
}

// newHerd spreads the entities over three archetypes, so that some chunks are not full.
func newHerd(w *soa.World, access *soa.Access, name string, drawn *oracle.World, reorder bool) *herd {
	position, point := transform.MotionOf(w).Position, soa.Whole[int](w, name)
	kinds := []soa.Value{soa.Tag(w, name+" a").Zero(), soa.Tag(w, name+" b").Zero(), soa.Tag(w, name+" c").Zero()}
	for i, p := range drawn.Points {
		w.Spawn(position.With(p), point.With(i), kinds[i%7%3])
	}
	q := access.Query()
	h := &herd{Index: nearby.New(q, position, nearby.Config{Period: drawn.Period, Reorder: reorder}), drawn: drawn}
	h.point = nearby.Gather(h.Index, soa.Read(q, point))
	return h
}

func (h *herd) build(ctx systems.Context, notes *oracle.Transcript) {
	simtest.Must(notes.T, h.Build(ctx))
	notes.Indices("the numbering of "+h.drawn.Name, h.point.Values(), func() (all []int) {
		for i := range h.drawn.Points {
			all = append(all, i)
		}
		return all
	})
	h.numbered = h.drawn.Renumbered(h.point.Values())
	for i, want := range h.numbered.Wrapped {
		if got := h.Position(i); got != want {
			notes.T.Fatalf("number %d is at %v, not %v", i, got, want)
		}
	}
	h.SetRadii(ctx, func(i int) float32 { return h.numbered.Radii[i] })
	h.SetLayers(ctx, func(i int) uint8 { return h.numbered.Layers[i] })
}

func TestDrawnWorldsAgreeWithBruteForce(t *testing.T) {
	// Package spatial draws the seeds below these.
	for seed := 1000; seed < 1000+simtest.Size(oracle.Shapes, 6); seed++ {
		r := vec.NewRand(uint64(seed), 0, 0, 0)
		n := oracle.Pick(&r, r.IntN(40), 40+r.IntN(300), simtest.Size(1100, 300)+r.IntN(200))
		if seed%simtest.Effort(9, 18) == 0 && !testing.Short() {
			n = 34_000
		}
		world := oracle.Draw(seed, n)
		others := world.Others(&r)
		t.Run(world.Name, func(t *testing.T) {
			oracle.Examine(t, func(notes *oracle.Transcript) { examine(notes, r, world, others, seed%2 == 0) })
		})
	}
}

func examine(notes *oracle.Transcript, r vec.Rand, world *oracle.World, others []*oracle.World, reorder bool) {
	sim := simtest.New(notes.T, notes.Workers)
	access := sim.World().NewAccess()
	own := newHerd(sim.World(), access, "own", world, reorder)
	var strangers []*herd
	for i, other := range others {
		strangers = append(strangers, newHerd(sim.World(), access, fmt.Sprint("other ", i), other, false))
	}
	sim.Run("examine", access, func(ctx systems.Context) error {
		own.build(ctx, notes)
		own.singleQueries(notes, &r)
		own.segments(notes, &r)
		for kind := range oracle.Searches {
			own.search(ctx, notes, &r, kind, own)
		}
		for _, stranger := range strangers {
			stranger.build(ctx, notes)
			own.search(ctx, notes, &r, r.IntN(oracle.Searches), stranger)
		}
		return nil
	})
	sim.Advance(1)
}

func (h *herd) singleQueries(notes *oracle.Transcript, r *vec.Rand) {
	for range 30 {
		center, f := h.drawn.Place(r), h.drawn.Filter(r)
		want := func() []spatial.Hit { return h.numbered.Find(center, f) }
		question := fmt.Sprintf("%+v around %v with the period %v", f, center, h.drawn.Period)
		var got []spatial.Hit
		for i, offset := range h.Find(center, f) {
			got = append(got, spatial.Hit{Index: i, Offset: offset, Distance2: offset.LengthSquared()})
		}
		notes.Hits("Find "+question, f, got, want)
		for i := range h.Find(center, f) {
			simtest.Equal(notes.T, "the first hit of a loop that ends early", i, got[0].Index)
			break
		}
		if f.Touching {
			continue
		}
		got = got[:0]
		if hit, ok := h.Closest(center, f); ok {
			got = append(got, hit)
		}
		f.Nearest = 1
		notes.Hits("Closest "+question, f, got, want)
	}
}

// segments expects every sphere that is touched, once, and none that is plainly out of reach.
func (h *herd) segments(notes *oracle.Transcript, r *vec.Rand) {
	for range 10 {
		from := h.drawn.Wrap(h.drawn.Place(r))
		to := oracle.Pick(r, from, from.Add(vec.Vec3{Y: 5 * h.drawn.Spacing}), h.drawn.Wrap(h.drawn.Place(r)))
		radius := h.drawn.Spacing * oracle.Pick[float32](r, 0, 0.1, 1)
		got := slices.Collect(h.Along(from, to, radius))
		question := fmt.Sprintf("Along from %v to %v with the radius %v", from, to, radius)
		notes.Indices(question, got, func() (want []int) {
			yielded := slices.Sorted(slices.Values(got))
			for i, p := range h.numbered.Wrapped {
				distance, length := distanceToSegment(p, from, to)
				reach := float64(radius) + float64(h.numbered.Radii[i])
				_, found := slices.BinarySearch(yielded, i)
				if distance <= reach || found && distance <= 2*reach+1e-5*length+1e-18 {
					want = append(want, i)
				}
			}
			return want
		})
	}
}

func distanceToSegment(p, from, to vec.Vec3) (distance, length float64) {
	minus := func(a, b vec.Vec3) [3]float64 {
		return [3]float64{float64(a.X) - float64(b.X), float64(a.Y) - float64(b.Y), float64(a.Z) - float64(b.Z)}
	}
	dot := func(a, b [3]float64) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
	offset, path := minus(p, from), minus(to, from)
	if from != to {
		share := min(max(dot(offset, path)/dot(path, path), 0), 1)
		for axis := range offset {
			offset[axis] -= share * path[axis]
		}
	}
	return math.Sqrt(dot(offset, offset)), math.Sqrt(dot(path, path))
}

func (h *herd) search(ctx systems.Context, notes *oracle.Transcript, r *vec.Rand, kind int, target *herd) {
	s := h.numbered.Search(r, kind, target.numbered)
	search := nearby.Search{Filter: s.Filter, RadiusOf: s.RadiusOf(), IgnoreOf: s.IgnoreOf()}
	if target != h || kind%3 == 0 { // naming the index itself is the same as naming none
		search.Among = target.Index
	}
	notes.Search(h.numbered, target.numbered, s, h.Blocks(), func(visit func(oracle.Block)) {
		h.Search(ctx, search, func(_ systems.Context, b *nearby.Block) { visit(b) })
	})
}

// A crowd is entities with a position and a value, and an index over them.
type crowd struct {
	*simtest.Sim
	index  *nearby.Index
	query  soa.Query
	values *nearby.Copy[int, []int]
}

func newCrowd(t *testing.T, workers int, points vec.Vec3s, config nearby.Config) *crowd {
	c := &crowd{Sim: simtest.New(t, workers)}
	position, value := transform.MotionOf(c.World()).Position, soa.Whole[int](c.World(), "value")
	for i := range points.Len() {
		c.World().Spawn(position.With(points.At(i)), value.Zero())
	}
	c.index = nearby.New(&c.query, position, config)
	c.values = nearby.Gather(c.index, soa.Write(&c.query, value))
	return c
}

// afterBuild adds a system that builds the index and then calls run.
func (c *crowd) afterBuild(run func(ctx systems.Context)) {
	c.Run("rule", c.query.Access(), func(ctx systems.Context) error {
		if err := c.index.Build(ctx); err != nil {
			return err
		}
		run(ctx)
		return nil
	})
}

func TestSumAddsBlockByBlockOnAnyWorkers(t *testing.T) {
	const n = 5000
	var totals []float32
	for _, workers := range []int{1, 2, 5} {
		c := newCrowd(t, workers, cloud.Halo.Points(n), nearby.Config{})
		energy, count := nearby.NewSum[float32](c.index), nearby.NewSum[int](c.index)
		var byBlock []float32
		add := func(_ systems.Context, b *nearby.Block) {
			for _, near := range b.Neighbours() {
				count.Add(b, 1)
				for _, distance2 := range near.Distance2 {
					energy.Add(b, 1/distance2)
					byBlock[b.Index()] += 1 / distance2
				}
			}
		}
		c.afterBuild(func(ctx systems.Context) {
			byBlock = make([]float32, c.index.Blocks())
			c.index.Each(ctx, 1, add)
			c.index.Each(ctx, 0.5, add)
		})
		c.Advance(2)
		var want float32
		for _, part := range byBlock {
			want += part
		}
		simtest.Equal(t, "the entities of the last build's two passes", count.Value(), 2*n)
		simtest.Equal(t, "the energy", energy.Value(), want)
		totals = append(totals, want)
	}
	simtest.Equal(t, "different totals", len(slices.Compact(totals)), 1)
}

func TestLaterPassSeesWhatAnEarlierOneWrote(t *testing.T) {
	points := cloud.Clusters.Points(2000)
	c := newCrowd(t, 3, points, nearby.Config{})
	total := nearby.NewSum[int](c.index)
	c.afterBuild(func(ctx systems.Context) {
		c.index.Each(ctx, 1, func(_ systems.Context, b *nearby.Block) {
			for i, near := range b.Neighbours() {
				c.values.Set(i, len(near.Index))
			}
		})
		c.index.Each(ctx, 1, func(_ systems.Context, b *nearby.Block) {
			for _, near := range b.Neighbours() {
				for _, j := range near.Index {
					total.Add(b, c.values.Values()[j])
				}
			}
		})
	})
	c.Advance(1)

	// A point with k neighbours is read k times.
	want := 0
	for i := range points.Len() {
		k := -1
		for j := range points.Len() {
			if points.At(j).Sub(points.At(i)).LengthSquared() < 1 {
				k++
			}
		}
		want += k * k
	}
	simtest.Equal(t, "the neighbours' neighbours", total.Value(), want)
}

// swirlingSearches returns a function that searches a moving crowd in every way, and one that reports whether that
// has found anything.
func swirlingSearches(t *testing.T) (run func(), foundAny func() bool) {
	c := newCrowd(t, 1, cloud.Halo.Points(simtest.Size(5000, 1000)), nearby.Config{Reorder: true})
	var moved soa.Query
	position := soa.Write(&moved, transform.MotionOf(c.World()).Position)
	c.Each("swirl", &moved, func(_ systems.Context, chunk soa.Chunk) {
		p := position.In(chunk)
		vec.AddScaled(p.X, p.Y, 0.02)
		vec.AddScaled(p.Y, p.X, -0.02)
	})
	found := nearby.NewSum[int](c.index)
	visit := func(_ systems.Context, b *nearby.Block) {
		for _, near := range b.Neighbours() {
			found.Add(b, len(near.Index))
		}
	}
	radiusOf := func(i int) float32 { return float32(i%7) / 10 }
	layerOf := func(i int) uint8 { return uint8(i % 3) }
	ownLayer := func(i int) spatial.Layers { return spatial.Layer(layerOf(i)) }
	single := 0
	c.afterBuild(func(ctx systems.Context) {
		x := c.index
		x.SetRadii(ctx, radiusOf)
		x.SetLayers(ctx, layerOf)
		x.Search(ctx, nearby.Search{Filter: spatial.Filter{Touching: true}, RadiusOf: radiusOf}, visit)
		x.Search(ctx, nearby.Search{Filter: spatial.Filter{Nearest: 3}, IgnoreOf: ownLayer}, visit)
		for range x.Near(vec.Vec3{}, 2) {
			single++
		}
		for range x.Along(vec.Vec3{}, vec.Vec3{X: 9}, 1) {
			single++
		}
		x.Closest(vec.Vec3{}, spatial.Filter{Ignore: spatial.Layer(1)})
	})
	run = func() { c.Advance(17) } // which covers a reordering of rows
	return run, func() bool { return found.Value() > 0 && single > 0 }
}

func TestSteadyStepAllocatesNothing(t *testing.T) {
	if debug.Enabled {
		t.Skip("a debug build allocates to audit each access")
	}
	var foundAny func() bool
	allocations := simtest.Allocations(func() (run func()) {
		run, foundAny = swirlingSearches(t)
		return run
	})
	simtest.Equal(t, "allocations", allocations, 0)
	simtest.Equal(t, "whether anything was found", foundAny(), true)
}

func TestMisuseIsNamed(t *testing.T) {
	ignore := func(systems.Context, *nearby.Block) {}
	for want, misuse := range map[string]func(ctx systems.Context, x, foreign *nearby.Index){
		"nearby: radius 6 with period": func(ctx systems.Context, x, _ *nearby.Index) { x.Each(ctx, 6, ignore) },
		"is in layer 40; use the layers 0 to 31": func(ctx systems.Context, x, _ *nearby.Index) {
			x.SetLayers(ctx, func(int) uint8 { return 40 })
		},
		"nearby: this search needs the points' radii": func(_ systems.Context, x, _ *nearby.Index) {
			for i := range x.Along(vec.Vec3{}, vec.Vec3{X: 1}, 1) {
				t.Errorf("found %d, which has no radius", i)
			}
		},
		"nearby: this search ignores layers": func(_ systems.Context, x, _ *nearby.Index) {
			x.Closest(vec.Vec3{}, spatial.Filter{Ignore: 1})
		},
		"make both queries with one Access.Query": func(ctx systems.Context, x, foreign *nearby.Index) {
			x.Search(ctx, nearby.Search{Filter: spatial.Filter{Radius: 1}, Among: foreign}, ignore)
		},
	} {
		config := nearby.Config{Period: vec.Vec3{X: 10}}
		c := newCrowd(t, 1, cloud.Uniform.Points(100), config)
		foreign := nearby.New(new(soa.Query), transform.MotionOf(c.World()).Position, config)
		c.afterBuild(func(ctx systems.Context) { misuse(ctx, c.index, foreign) })
		simtest.Fails(t, c.Try(), want)
	}
}

// candidatesEach returns how many pairs a search tests for each point.
func candidatesEach(t *testing.T, points vec.Vec3s, filter spatial.Filter) float64 {
	c := newCrowd(t, 2, points, nearby.Config{})
	c.afterBuild(func(ctx systems.Context) {
		c.index.Search(ctx, nearby.Search{Filter: filter}, func(_ systems.Context, b *nearby.Block) {
			for range b.Neighbours() { //nolint:revive // listing them is what counts the candidates
			}
		})
	})
	c.Advance(1)
	return float64(c.index.Candidates()) / float64(points.Len())
}

func TestEveryShapeTestsAboutAsManyPairs(t *testing.T) {
	n := simtest.Size(200_000, 20_000)
	within := spatial.Filter{Radius: cloud.Radius}
	even := candidatesEach(t, cloud.Uniform.Points(n), within)
	for _, shape := range append([]cloud.Shape{cloud.Uniform}, cloud.Uneven...) {
		many, few := candidatesEach(t, shape.Points(n), within), candidatesEach(t, shape.Points(n/10), within)
		if many < cloud.Neighbours || many > 1.5*even || many > 12*cloud.Neighbours {
			t.Errorf("in %s a point tests %.0f others, and in a uniform cloud %.0f", shape.About, many, even)
		}
		// The smaller clouds of a short run are mostly surface, where points have fewer neighbours.
		if !testing.Short() && 10*many > 13*few {
			t.Errorf("in %s ten times the points test %.1f times the pairs", shape.About, 10*many/few)
		}
	}
}

func TestNearestOfAllTestsFewPairsInAnyShape(t *testing.T) {
	n := simtest.Size(40_000, 4000)
	seven := spatial.Filter{Nearest: 7}
	check := func(about string, points vec.Vec3s) {
		each := candidatesEach(t, points, seven)
		if each < 7 || each > 1000 {
			t.Errorf("in %s a point tests %.0f others", about, each)
		}
	}
	check(cloud.Uniform.About, cloud.Uniform.Points(n))
	for _, shape := range cloud.Uneven {
		check(shape.About, shape.Points(n))
	}
	zeros := make([]float32, n)
	check("one spot", vec.Vec3s{X: zeros, Y: zeros, Z: zeros})
}
