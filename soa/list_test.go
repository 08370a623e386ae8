package soa_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
)

func TestWorldKeepsItsOwnCopyOfAList(t *testing.T) {
	f := newFixture()
	orders := soa.List[int](f.World, "orders")
	given := []int{1, 2}
	both := f.SpawnBatch(2, orders.With(given))
	a, b := both[0], both[1]
	given[0] = 9
	soa.Append(orders, a, 3)
	clone := f.Clone(a)
	valueOf(t, orders, a)[1] = 7

	wantSame(t, "the list that was changed", valueOf(t, orders, a), []int{1, 7, 3})
	wantSame(t, "its twin", valueOf(t, orders, b), []int{1, 2})
	wantSame(t, "its clone", valueOf(t, orders, clone), []int{1, 2, 3})
}

func TestHashSeesWhereOneListEndsAndTheNextBegins(t *testing.T) {
	hashOf := func(lists ...[]int32) uint64 {
		w := soa.NewWorld()
		for _, list := range lists {
			w.Spawn(soa.List[int32](w, "numbers").With(list))
		}
		return w.Hash()
	}
	wantEqual(
		t,
		"whether they are alike",
		hashOf([]int32{1, 2}, []int32{3}) == hashOf([]int32{1}, []int32{2, 3}),
		false,
	)
	wantEqual(t, "hash of a nil list", hashOf(nil), hashOf([]int32{}))
}

func TestQueuesInParallelAllocateNothingOnceWarm(t *testing.T) {
	f := newFixture()
	queue := soa.List[int32](f.World, "queue")
	entities := f.line(severalChunks, queue.Zero())
	var q soa.Query
	queues, next := soa.Write(&q, queue), int32(0)
	visit := func(_ *jobs.Worker, c soa.Chunk) {
		lists := queues.In(c)
		for i := range lists.Len() {
			lists.Append(i, next)
			if len(lists.At(i)) > 1+(c.Offset()+i)%20 {
				lists.Set(i, lists.At(i)[1:]...)
			}
		}
	}
	refill := []int32{1, 2, 3, 4, 5}
	withWorkers(3, func(w *jobs.Worker) {
		step := func() {
			q.Each(w, visit)
			f.Despawn(f.Spawn(queue.With(refill)))
			next++
		}
		for range 40 {
			step()
		}
		wantSame(t, "a queue of three", valueOf(t, queue, entities[2]), []int32{37, 38, 39})
		if !debug.Enabled {
			wantEqual(t, "allocations", testing.AllocsPerRun(20, step), 0)
		}
	})
}

func TestListThatWasDeclaredForReadingCannotGrow(t *testing.T) {
	f := newFixture()
	queue := soa.List[int32](f.World, "queue")
	f.Spawn(queue.Zero())
	var q soa.Query
	queues := soa.Read(&q, queue)
	wantPanic(t, "declare it with Write", func() {
		for c := range q.Chunks() {
			queues.In(c).Append(0, 1)
		}
	})
}

func TestFieldsReachAListsElements(t *testing.T) {
	f := newFixture()
	path := soa.List[label](f.World, "path")
	e := f.Spawn(path.With([]label{labelOf(1), labelOf(2)}))
	root := path.Root()
	wantEqual(t, "error", root.SetLen(e, 3), nil)
	rank, found := path.Field("[2].Rank")
	wantEqual(t, "field", fmt.Sprint(found, rank.Path()), "true[2].Rank")
	wantEqual(t, "error", rank.SetInt(e, 5), nil)
	root.MoveElement(e, 2, 0)
	wantSame(t, "after a move up", valueOf(t, path, e), []label{{Rank: 5}, labelOf(1), labelOf(2)})
	root.MoveElement(e, 0, 1)
	wantSame(t, "after a move down", valueOf(t, path, e), []label{labelOf(1), {Rank: 5}, labelOf(2)})

	wantEqual(t, "error", root.SetLen(e, 1), nil)
	wantPanic(t, "no element 2 in a list of 1", func() { rank.Int(e) })
	wantEqual(t, "whether too long a list is refused", root.SetLen(e, 1<<24+1) != nil, true)
}

func TestExchangeMovesAListToAnotherComponent(t *testing.T) {
	w := soa.NewWorld()
	inventory, loot := soa.List[string](w, "inventory"), soa.List[string](w, "loot")
	e := w.Spawn(inventory.With([]string{"sword", "key"}))
	w.Exchange(e, []soa.AnyComponent{inventory}, loot.With(valueOf(t, inventory, e)))
	wantSame(t, "loot", valueOf(t, loot, e), []string{"sword", "key"})
}

// waysToAdd are the calls that give values to the entities, which must be all those of the query.
var waysToAdd = map[string]func(w *soa.World, q *soa.Query, entities []soa.Entity, values ...soa.Value){
	"Query.Add": func(_ *soa.World, q *soa.Query, _ []soa.Entity, values ...soa.Value) { q.Add(values...) },
	"Query.Add, row by row": func(w *soa.World, q *soa.Query, _ []soa.Entity, values ...soa.Value) {
		q.Without(soa.Sparse[int](w, "absent")).Add(values...)
	},
	"AddBatch": func(w *soa.World, _ *soa.Query, entities []soa.Entity, values ...soa.Value) {
		w.AddBatch(entities, values...)
	},
	"AddBatch inside a query": func(w *soa.World, q *soa.Query, entities []soa.Entity, values ...soa.Value) {
		for range q.Chunks() {
			w.AddBatch(entities, values...)
		}
	},
}

func TestOneCallSwapsTwoLists(t *testing.T) {
	w := soa.NewWorld()
	a, b := soa.List[int](w, "a"), soa.List[int](w, "b")
	e := w.Spawn(a.With([]int{1, 2}), b.With([]int{3, 4}))
	w.Add(e, a.With(valueOf(t, b, e)), b.With(valueOf(t, a, e)))
	wantEqual(t, "lists", fmt.Sprint(valueOf(t, a, e), valueOf(t, b, e)), "[3 4] [1 2]")

	clone := w.Clone(e, a.With(valueOf(t, b, e)), b.With(valueOf(t, a, e)))
	wantEqual(t, "lists of a clone", fmt.Sprint(valueOf(t, a, clone), valueOf(t, b, clone)), "[1 2] [3 4]")
}

func TestEveryEntityGetsAViewAsItWasBeforeTheCall(t *testing.T) {
	for name, add := range waysToAdd {
		w := soa.NewWorld()
		path, history := soa.List[int](w, "path"), soa.List[int](w, "history")
		leader, follower := w.Spawn(path.With([]int{1, 2, 3})), w.Spawn(path.Zero())
		both, view := []soa.Entity{leader, follower}, valueOf(t, path, leader)
		add(w, new(soa.Query).With(path), both, path.With(view[1:]), history.With(view))
		for _, e := range both {
			wantSame(t, "path after "+name, valueOf(t, path, e), []int{2, 3})
			wantSame(t, "history after "+name, valueOf(t, history, e), []int{1, 2, 3})
		}
	}
}

func TestListIsGivenAViewOfTheTableThatItsEntityLeaves(t *testing.T) {
	w := soa.NewWorld()
	squad := soa.List[soa.Entity](w, "squad")
	view := w.SpawnBatch(3)
	members := slices.Clone(view)
	squad.Add(view[0], view)
	wantSame(t, "squad", valueOf(t, squad, members[0]), members)
}

func TestDefaultOfAListIsACopy(t *testing.T) {
	w := soa.NewWorld()
	path := soa.List[int](w, "path")
	e := w.Spawn(path.With([]int{1, 2}))
	path.SetDefault(valueOf(t, path, e))
	path.Set(e, []int{8, 9})
	wantSame(t, "default", valueOf(t, path, w.Spawn(path.Default())), []int{1, 2})
}

func TestListsAreGivenWithoutAllocating(t *testing.T) {
	if debug.Enabled {
		t.Skip("audits allocate")
	}
	w := soa.NewWorld()
	path := soa.List[int](w, "path")
	e, commands := w.Spawn(path.Zero()), w.NewAccess().Commands()
	var q soa.Query
	paths := soa.Write(&q, path)
	var scratch []int
	n := 0
	step := func() {
		n++
		scratch = append(scratch[:0], n, n)
		w.Despawn(w.Spawn(path.With(scratch)))
		buffer := commands.At(0)
		buffer.Despawn(buffer.Spawn(path.With(scratch)))
		commands.Apply()
		path.Remove(e)
		path.Add(e, scratch)
		path.Set(e, scratch)
		q.Add(path.With(scratch))
		for c := range q.Chunks() {
			paths.In(c).Set(0, n, 1)
			paths.In(c).Append(0, n, 2)
		}
		soa.Append(path, e, n, 3)
	}
	step()
	wantEqual(t, "allocations", testing.AllocsPerRun(20, step), 0)
	wantSame(t, "path", valueOf(t, path, e), []int{n, 1, n, 2, n, 3})
}
