package soa_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
)

// recordCommands records random commands, many of them for the same few entities and for ones not yet spawned.
func (m *model) recordCommands(n int, clones bool) {
	living := m.NewAccess().Query().AppendEntities(nil)
	m.known = append(m.known[:1], living...)
	for range n {
		buffer := m.commands.At(m.random.IntN(5))
		e, k := m.pick(), m.random.IntN(kinds)
		_, values := m.draw(2)
		switch choice := m.random.IntN(12); {
		case choice == 0 && clones:
			m.known = append(m.known, buffer.Clone(e, values...))
		case choice < 4:
			m.known = append(m.known, buffer.Spawn(values...))
		case choice < 6:
			buffer.Despawn(e)
		case choice < 8:
			buffer.Add(e, values...)
		case choice < 10:
			buffer.Remove(e, m.kind(k))
		default:
			buffer.Exchange(e, []soa.AnyComponent{m.kind(k), m.flag}, values...)
		}
	}
}

// history returns all that the observers and relations say.
func (m *model) history() (all []soa.Entity) {
	for k := range kinds {
		all = append(m.added[k].Drain(all), soa.Entity{})
		all = append(m.removed[k].Drain(all), soa.Entity{})
	}
	for _, e := range m.NewAccess().Query().AppendEntities(nil) {
		for _, relation := range m.relations[kindFriend:] {
			all = append(slices.AppendSeq(all, relation.Sources(e)), e)
		}
	}
	return m.despawned.Drain(slices.AppendSeq(all, m.relations[kindFriend].Orphans()))
}

func TestCommandsInParallelLeaveWhatTheyDoInOrder(t *testing.T) {
	inOrder, inParallel := newModel(8), newModel(8)
	both := []*model{inOrder, inParallel}
	var watchers []*soa.Query
	var lostLives []*soa.Observer[soa.Removal[life]]
	for _, m := range both {
		m.SpawnBatch(30_000, m.position.Zero(), m.life.Zero(), m.path.With(pathOf(3)))
		watchers = append(watchers, new(soa.Query).Changed(m.life, m.label))
	}
	rounds := simtest.Size(16, 8)
	for round := range rounds {
		for i, m := range both {
			// The first rounds meet new archetypes, one has clones, and the last has an observer of values.
			m.recordCommands(2100+2000*(round%3), round == 5)
			_ = slices.Collect(watchers[i].Chunks()) // which marks their changes as seen
			if round == rounds-1 {
				lostLives = append(lostLives, soa.RemovedValues(m.life))
			}
		}
		want := inOrder.commands.Apply()
		withWorkers(3+round%3, func(w *jobs.Worker) { wantEqual(t, "skipped", inParallel.commands.ApplyOn(w), want) })
		wantEqual(t, "hash", inParallel.Hash(), inOrder.Hash())
		wantEqual(t, "files are equal", bytes.Equal(save(t, inParallel.World), save(t, inOrder.World)), true)
		wantEqual(t, "histories are equal", slices.Equal(inParallel.history(), inOrder.history()), true)
	}
	wantSame(t, "removed values", lostLives[1].Drain(nil), lostLives[0].Drain(nil))
}

func TestParallelCommandsMarkOnlyTheChunksThatChange(t *testing.T) {
	var changed [2][]int
	for i, workers := range []int{1, 4} {
		f := newFixture()
		entities := f.line(40_000, f.life.Zero())
		f.Spawn(f.position.Zero(), f.life.Zero(), f.flag.Zero())
		watcher := new(soa.Query).Changed(f.life)
		_ = slices.Collect(watcher.Chunks()) // which marks their changes as seen
		commands := f.NewAccess().Commands()
		for j := range 1000 {
			commands.At(0).Despawn(entities[2100+j])
			commands.At(1).Add(entities[10_300+j], f.flag.Zero())
			commands.At(2).Add(entities[20_500+j], f.life.With(lifeOf(j)))
			commands.At(3).Add(entities[30_800+j], f.position.Zero())
		}
		withWorkers(workers, func(w *jobs.Worker) { commands.ApplyOn(w) })
		for c := range watcher.Chunks() {
			changed[i] = append(changed[i], c.Index())
		}
	}
	wantSame(t, "changed chunks in order", changed[0], []int{1, 5, 10, 19})
	wantSame(t, "changed chunks in parallel", changed[1], changed[0])
}

func TestHashSaveAndRestoreAreTheSameOnAnyWorkers(t *testing.T) {
	m := newModel(9)
	m.TrackSpawnOrder()
	m.run(t, 10_000)
	hash, file := m.Hash(), save(t, m.World)
	withWorkers(4, func(w *jobs.Worker) {
		wantEqual(t, "hash", m.HashOn(w), hash)
		var snapshot soa.Snapshot
		m.SaveOn(w, &snapshot)
		detour := *m
		detour.copyOracle(m, 10)
		detour.run(t, 5000)
		m.RestoreOn(w, &snapshot)
	})
	wantEqual(t, "files are equal", bytes.Equal(save(t, m.World), file), true)
	m.verify(t, m)
}
