package systems_test

import (
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// pipeline has two systems whose queries overlap, and whose order matters.
type pipeline struct {
	*simtest.Sim
	number      soa.Component[int, []int]
	first, next *systems.System
	firstQuery  *soa.Query
	second      *soa.Query
	events      *[]int
	broken      bool // the second system panics
}

func newPipeline(t *testing.T, workers int) *pipeline {
	p := &pipeline{Sim: simtest.New(t, workers)}
	w := p.World()
	p.number = soa.Whole[int](w, "number")
	left, right := soa.Tag(w, "left"), soa.Tag(w, "right")
	w.SpawnBatch(3000, p.number.With(1), left.Zero())
	w.SpawnBatch(5000, p.number.With(2), left.Zero(), right.Zero())
	w.SpawnBatch(2500, p.number.With(3), right.Zero())

	first := new(soa.Query).With(left)
	p.firstQuery = first
	added := soa.Write(first, p.number)
	p.first = p.Each("add", first, func(_ systems.Context, c soa.Chunk) {
		for i := range c.Len() {
			added.In(c)[i] += c.Index()
		}
	})
	p.second = new(soa.Query).With(right)
	event := systems.NewEvent[int](p.Schedule, "tripled")
	tripled, out, commands := soa.Write(
		p.second,
		p.number,
	), event.Publisher(
		p.second.Access(),
	), p.second.Access().Commands()
	p.next = p.Each("triple", p.second, func(_ systems.Context, c soa.Chunk) {
		if p.broken {
			panic("broken")
		}
		for i := range c.Len() {
			tripled.In(c)[i] *= 3
		}
		out.For(c).Publish(tripled.In(c)[0])
		commands.For(c).Despawn(c.Entities()[0])
	})
	p.events = collect(event)
	return p
}

func (p *pipeline) fuse() *pipeline {
	p.first.Fusible()
	p.next.Fusible()
	return p
}

func (p *pipeline) isFused(t *testing.T) bool {
	d, err := p.Describe()
	simtest.Must(t, err)
	return slices.Contains(d.Systems[1].Waits, systems.Wait{For: "add", Reason: "fused"})
}

func TestFusedSystemsGiveWhatSeparateOnesDo(t *testing.T) {
	separate, fused := newPipeline(t, 1), newPipeline(t, 4).fuse()
	simtest.Equal(t, "which are fused", []bool{separate.isFused(t), fused.isFused(t)}, []bool{false, !debug.Enabled})
	for step := range 8 {
		for _, p := range []*pipeline{separate, fused} {
			p.first.SetEnabled(step%4 != 1)
			p.next.SetEnabled(step%4 != 2)
			p.Advance(1)
		}
		simtest.Equal(t, "hash", fused.Hash(), separate.Hash())
	}
	simtest.Equal(t, "events", *fused.events, *separate.events)

	fused.broken = true
	simtest.Fails(t, fused.Try(), `system "triple" panicked in step 8: broken`)
}

func TestSystemsThatNeedMoreThanTheirChunkAreNotFused(t *testing.T) {
	for name, change := range map[string]func(p *pipeline){
		"lookup":                    func(p *pipeline) { soa.ReadLookup(p.second.Access(), p.number) },
		"inner query of the second": func(p *pipeline) { soa.Read(p.second.Access().Query(), p.number) },
		"inner query of the first":  func(p *pipeline) { soa.Read(p.firstQuery.Access().Query(), p.number) },
		"watch":                     func(p *pipeline) { p.second.Changed(p.number) },
		"condition":                 func(p *pipeline) { p.next.If(func(systems.Context) bool { return true }) },
		"exclusive":                 func(p *pipeline) { p.second.Access().Exclusive() },
	} {
		p := newPipeline(t, 1).fuse()
		change(p)
		simtest.Equal(t, "whether it is fused with a "+name, p.isFused(t), false)
	}
}

func TestInnerQueryThatConflictsWithNothingLeavesSystemsFused(t *testing.T) {
	p := newPipeline(t, 1).fuse()
	soa.Read(p.second, p.number) // a second column of the same query
	soa.Read(p.second.Access().Query(), soa.Whole[int](p.World(), "other"))
	simtest.Equal(t, "whether it is fused", p.isFused(t), !debug.Enabled)
}

func TestInnerQuerySeesAllThatAFusibleSystemBeforeItWrote(t *testing.T) {
	sim := simtest.New(t, 3)
	w := sim.World()
	place, aim, player := soa.Whole[int](w, "place"), soa.Whole[int](w, "aim"), soa.Tag(w, "player")
	hunters := slices.Clone(w.SpawnBatch(10_000, place.Zero(), aim.Zero()))
	w.Spawn(place.Zero(), player.Zero())

	var moving, aiming soa.Query
	places, aims := soa.Write(&moving, place), soa.Write(&aiming, aim)
	players := aiming.Access().Query().With(player)
	playerPlaces := soa.Read(players, place)
	sim.Each("move", &moving, func(_ systems.Context, c soa.Chunk) { places.In(c)[0]++ }).Fusible()
	sim.Each("aim", &aiming, func(_ systems.Context, c soa.Chunk) {
		for target := range players.Chunks() {
			for i := range c.Len() {
				aims.In(c)[i] = playerPlaces.In(target)[0]
			}
		}
	}).Fusible()
	sim.Advance(3)
	for _, e := range hunters {
		simtest.Equal(t, "aim", simtest.Get(t, aim, e), 3)
	}
}

func TestFusedSystemThatLoopsOverItsOwnQueryIsCaught(t *testing.T) {
	if debug.Enabled {
		t.Skip("a debug build fuses nothing")
	}
	sim := simtest.New(t, 1)
	place := soa.Whole[int](sim.World(), "place")
	sim.World().SpawnBatch(5000, place.Zero())
	var moving, looking soa.Query
	moved, seen := soa.Write(&moving, place), soa.Read(&looking, place)
	sim.Each("move", &moving, func(_ systems.Context, c soa.Chunk) { moved.In(c)[0]++ }).Fusible()
	sim.Each("look", &looking, func(systems.Context, soa.Chunk) {
		for other := range looking.Chunks() {
			seen.In(other)
		}
	}).Fusible()
	simtest.Fails(t, sim.Try(), `"place" is read for other chunks while a fused system writes it`)
}

func TestHandleOfAFusibleNeighbourIsCaughtWhereTheyRunApart(t *testing.T) {
	for _, fusible := range []bool{false, true} {
		if fusible && !debug.Enabled {
			continue // both accesses run at once, so the handle passes for the second's own
		}
		sim := simtest.New(t, 1)
		w := sim.World()
		body, mass := soa.Tag(w, "body"), soa.Whole[int](w, "mass")
		e := w.Spawn(body.Zero(), mass.Zero())
		owning, borrowing := new(soa.Query).With(body), new(soa.Query).With(body)
		masses := soa.ReadLookup(owning.Access(), mass)
		owner := sim.Each("own", owning, func(systems.Context, soa.Chunk) {})
		borrower := sim.Each("borrow", borrowing, func(systems.Context, soa.Chunk) { masses.Get(e) }).After("own")
		if fusible {
			owner.Fusible()
			borrower.Fusible()
		}
		simtest.Fails(t, sim.Try(), `"mass" was used through another system's access`)
	}
}
