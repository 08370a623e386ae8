package soa_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
)

func TestDeathFollowsAChainOfAnyLengthAlsoFromCommands(t *testing.T) {
	w := soa.NewWorld()
	owner := soa.Whole[soa.Entity](w, "owner")
	soa.NewRelation(owner).SetPolicy(soa.DespawnSource)
	root, bystander := w.Spawn(), w.Spawn(owner.Zero())
	for last, n := root, 0; n < 50_000; n++ {
		last = w.Spawn(owner.With(last))
	}
	commands := w.NewAccess().Commands()
	commands.At(0).Despawn(root)
	commands.Apply()
	wantEqual(t, "survivors", fmt.Sprint(w.Len(), w.Alive(bystander)), "1 true")
}

func TestJobsReadARelationThatAnEarlierSystemWrote(t *testing.T) {
	f := newFixture()
	target := soa.Whole[soa.Entity](f.World, "target")
	targets := soa.NewRelation(target)
	units := f.line(severalChunks, target.Zero(), f.life.Zero())

	var aiming, counting soa.Query
	aims, lives := soa.Write(&aiming, target), soa.Write(&counting, f.life)
	attackers := soa.ReadRelation(counting.Access(), targets)
	for spread := 1; spread <= 3; spread++ {
		visitInParallel(4, &aiming, func(c soa.Chunk) {
			for i := range c.Len() {
				aims.In(c)[i] = units[(c.Offset()+i)/spread]
			}
		})
		visitInParallel(4, &counting, func(c soa.Chunk) {
			for i, e := range c.Entities() {
				lives.In(c)[i].Points = int32(len(slices.Collect(attackers.Sources(e))))
			}
		})
		wantEqual(t, "attackers of a unit", valueOf(t, f.life, units[3000]).Points, int32(spread))
		wantSame(t, "who they are", slices.Collect(targets.Sources(units[10])), units[10*spread:11*spread])
	}
	wantPanic(t, `"target" was used directly, through its Relation, while systems run; declare that with ReadRelation`,
		func() { counting.Access().Run(func() { targets.Count(units[0]) }) })
}

func TestLinkToAnEntityThatIsSpawnedInsideAQuery(t *testing.T) {
	w := soa.NewWorld()
	leader := soa.Whole[soa.Entity](w, "leader")
	led := soa.NewRelation(leader).SetPolicy(soa.DespawnSource)
	follower := w.Spawn(leader.Zero())
	var chief soa.Entity
	for range new(soa.Query).With(leader).Rows() {
		chief = w.Spawn()
		leader.Set(follower, chief)
		wantEqual(t, "followers of an entity that is not yet alive", led.Count(chief), 0)
	}
	wantSame(t, "followers", slices.Collect(led.Sources(chief)), []soa.Entity{follower})
}

func TestRelinkingAllocatesNothingOnceWarm(t *testing.T) {
	if debug.Enabled {
		t.Skip("audits allocate")
	}
	f := newFixture()
	target := soa.Whole[soa.Entity](f.World, "target")
	targets, units := soa.NewRelation(target), f.line(1000, target.Zero())
	turn, visited := 0, 0
	step := func() {
		turn++
		for i, e := range units {
			target.Set(e, units[(i+turn)%10])
		}
		visited = 0
		for range targets.Sources(units[3]) {
			visited++
		}
	}
	for range 30 {
		step()
	}
	wantEqual(t, "allocations", testing.AllocsPerRun(20, step), 0)
	wantEqual(t, "sources", visited, 100)
}

func TestObserversRecordChangesInTheirOrder(t *testing.T) {
	f := newFixture()
	added, removed, died := soa.Added(f.life), soa.RemovedValues(f.life), soa.Despawned(f.World)
	a, b, c := f.Spawn(), f.Spawn(f.life.With(lifeOf(2))), f.Spawn()
	f.life.Add(a, lifeOf(1))
	f.life.Add(a, lifeOf(3)) // which only replaces it
	f.Despawn(c)
	f.life.Remove(a)
	f.Despawn(b)

	wantSame(t, "added", added.Drain(nil), []soa.Entity{b, a})
	wantSame(t, "despawned", died.Drain(nil), []soa.Entity{c, b})
	wantSame(
		t,
		"removed",
		removed.Drain(nil),
		[]soa.Removal[life]{{Entity: a, Value: lifeOf(3)}, {Entity: b, Value: lifeOf(2)}},
	)
	wantSame(t, "added, once drained", added.Drain(nil), nil)
}

func TestLinksThatAreSetInsideALoopCountAtOnce(t *testing.T) {
	w := soa.NewWorld()
	home := soa.Whole[soa.Entity](w, "home")
	residents := soa.NewRelation(home)
	old, small, large := w.Spawn(), w.Spawn(), w.Spawn()
	people := slices.Clone(w.SpawnBatch(9, home.With(old)))
	var visited []soa.Entity
	rehouse := func() {
		visited = visited[:0]
		for _, e := range people {
			home.Set(e, old)
		}
		for e := range residents.Sources(old) {
			visited = append(visited, e)
			if residents.Count(small) < 2 {
				home.Set(e, small)
			} else {
				home.Set(e, large)
			}
		}
	}
	check := func() {
		t.Helper()
		wantSame(t, "those visited", visited, people)
		wantSame(t, "those in the small home", slices.Collect(residents.Sources(small)), people[:2])
		wantSame(t, "those in the large home", slices.Collect(residents.Sources(large)), people[2:])
	}
	rehouse()
	check()
	new(soa.Query).With(home).Each(nil, func(*jobs.Worker, soa.Chunk) { rehouse() })
	check()
	if !debug.Enabled {
		wantEqual(t, "allocations", testing.AllocsPerRun(20, rehouse), 0)
	}
}

func TestNestedLoopsEachVisitTheSourcesThatTheyBeganWith(t *testing.T) {
	w := soa.NewWorld()
	link := soa.Whole[soa.Entity](w, "link")
	relation := soa.NewRelation(link)
	targets := slices.Clone(w.SpawnBatch(3))
	sources := slices.Clone(w.SpawnBatch(8, link.With(targets[0])))
	random := rand.New(rand.NewPCG(3, 3))
	var loop func(depth int)
	loop = func(depth int) {
		target := targets[random.IntN(len(targets))]
		pointsElsewhere := func(e soa.Entity) bool { return valueOf(t, link, e) != target }
		want := slices.DeleteFunc(slices.Clone(sources), pointsElsewhere)
		wantEqual(t, "count", relation.Count(target), len(want))
		var got []soa.Entity
		for e := range relation.Sources(target) {
			got = append(got, e)
			if random.IntN(2) == 0 {
				link.Set(sources[random.IntN(len(sources))], targets[random.IntN(len(targets))])
			}
			if depth > 0 {
				loop(depth - 1)
			}
		}
		wantSame(t, "sources", got, want)
	}
	for range 100 {
		loop(3)
	}
}

func TestApplyOfNoCommandsEnforcesPolicies(t *testing.T) {
	w := soa.NewWorld()
	carrier := soa.Whole[soa.Entity](w, "carrier")
	soa.NewRelation(carrier).SetPolicy(soa.DespawnSource)
	ship := w.Spawn()
	w.Despawn(ship)
	crate := w.Spawn(carrier.With(ship))
	commands := w.NewAccess().Commands()

	w.Shrink()
	for range new(soa.Query).With(carrier).Chunks() {
		commands.Apply() // which may move no row here
	}
	wantEqual(t, "whether the crate outlives a Shrink and a query", w.Alive(crate), true)
	commands.Apply()
	wantEqual(t, "whether the crate outlives an Apply", w.Alive(crate), false)
}

func TestStandInThatIsSetDirectlyAsALinkIsNamed(t *testing.T) {
	for _, policy := range []soa.LinkPolicy{soa.RemoveLink, soa.DespawnSource} {
		w := soa.NewWorld()
		carrier := soa.Whole[soa.Entity](w, "carrier")
		soa.NewRelation(carrier).SetPolicy(policy)
		crate := w.Spawn(carrier.Zero())
		var q soa.Query
		carriers, commands := soa.Write(&q, carrier), q.Access().Commands()
		for c := range q.Chunks() {
			carriers.In(c)[0] = commands.For(c).Spawn()
		}
		wantPanic(t, `"carrier" of entity 1 was set to a stand-in`, func() { commands.Apply() })

		buffer := commands.At(0)
		buffer.Add(crate, carrier.With(buffer.Spawn()))
		commands.Apply()
		wantEqual(t, "whether the remedy gives a living carrier", w.Alive(valueOf(t, carrier, crate)), true)
	}
}
