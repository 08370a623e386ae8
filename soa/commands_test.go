package soa_test

import (
	"testing"

	"github.com/skein/skein/internal/platform/debug"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

func TestCommandsOnADeadEntityAreSkippedAndCounted(t *testing.T) {
	f := newFixture()
	e, commands := f.Spawn(), f.NewAccess().Commands()
	b := commands.At(0)
	b.Despawn(e)
	b.Despawn(e)
	b.Add(e, f.life.Zero())
	wantEqual(t, "skips", [2]int{commands.Apply(), f.Stats().SkippedCommands}, [2]int{2, 2})
	first, second := f.Spawn(), f.Spawn()
	wantEqual(t, "handles", first.String()+", "+second.String(), "entity 1v1, entity 2")
}

func TestLaterCommandsReferToADeferredSpawn(t *testing.T) {
	f := newFixture()
	parent, commands := f.Spawn(), f.NewAccess().Commands()
	type big [1000]int64 // larger than a page of commands
	heavy := soa.Whole[big](f.World, "big")
	child := commands.At(5).Spawn(f.flag.Zero(), f.stun.With(labelOf(1)))
	commands.At(5).Add(child, f.life.With(life{Friend: parent}), heavy.With(big{999: 4}))
	commands.At(6).Remove(child, f.flag)
	commands.At(2).Add(parent, f.life.With(life{Friend: child}))
	wantEqual(t, "skips", commands.Apply(), 0)

	child = valueOf(t, f.life, parent).Friend
	wantEqual(t, "the child's friend", valueOf(t, f.life, child).Friend, parent)
	wantEqual(t, "stun", valueOf(t, f.stun, child), labelOf(1))
	wantEqual(t, "big", valueOf(t, heavy, child)[999], 4)
	wantEqual(t, "flag", f.flag.Has(child), false)
}

// churn returns a step that replaces a tenth of the entities from a parallel query.
func churn(f *fixture) func(w *jobs.Worker) {
	f.line(20_000)
	var q soa.Query
	var step uint64
	position, commands := soa.Read(&q, f.position), q.Access().Commands()
	visit := func(_ *jobs.Worker, c soa.Chunk) {
		b := commands.For(c)
		for i, e := range c.Entities() {
			if r := vec.NewRand(1, step, e.ID(), 0); r.IntN(10) == 0 {
				b.Despawn(e)
				b.Spawn(f.position.With(position.In(c).At(i).Add(r.UnitVec3())))
			}
		}
	}
	return func(w *jobs.Worker) {
		q.Each(w, visit)
		commands.Apply()
		step++
	}
}

func TestCommandsGiveOneResultOnAnyNumberOfWorkers(t *testing.T) {
	for _, workers := range []int{1, 2, 3, 16} {
		f := newFixture()
		step := churn(f)
		withWorkers(workers, func(w *jobs.Worker) {
			for range 20 {
				step(w)
			}
		})
		wantEqual(t, "hash", f.Hash(), 8116192955805283368)
	}
}

func TestSteadyStepAllocatesNothing(t *testing.T) {
	if debug.Enabled {
		t.Skip("audits allocate")
	}
	f := newFixture()
	step := churn(f)
	f.Spawn(f.label.With(labelOf(1)), f.stun.Zero())
	var q soa.Query
	var snapshot soa.Snapshot
	position := soa.Write(&q, f.position)
	withWorkers(2, func(w *jobs.Worker) {
		wantEqual(t, "allocations", testing.AllocsPerRun(30, func() {
			step(w)
			for c := range q.Chunks() {
				position.In(c).Scale(0.5)
			}
			for row := range q.Rows() {
				position.Set(row, position.Get(row))
			}
			f.Save(&snapshot)
			f.Restore(&snapshot)
			f.Hash()
		}), 0)
	})
}
