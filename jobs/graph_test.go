package jobs_test

import (
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/skein/skein/jobs"
)

func TestGraphRunsEachTaskAfterThoseItNeeds(t *testing.T) {
	const n = 700
	random := rand.New(rand.NewPCG(3, 4))
	var graph jobs.Graph
	var tasks []jobs.Task
	var runs [n]int // plain, so that the race detector checks the ordering too
	for i := range n {
		var needs []int
		var after []jobs.Task
		for range min(i, random.IntN(3)*random.IntN(3)) {
			need := random.IntN(i)
			needs, after = append(needs, need), append(after, tasks[need])
		}
		tasks = append(tasks, graph.Add("task", func(*jobs.Worker) {
			runs[i]++
			for _, need := range needs {
				if runs[need] != runs[i] {
					t.Errorf("task %d ran before task %d", i, need)
				}
			}
		}, after...))
	}
	onPools(t, func(t *testing.T, w *jobs.Worker) {
		clear(runs[:])
		for range 20 {
			graph.Run(w)
		}
		for i, count := range runs {
			if count != 20 {
				t.Fatalf("task %d ran %d times in 20 runs", i, count)
			}
		}
	})
}

func TestIndependentTasksRunSideBySide(t *testing.T) {
	var graph jobs.Graph
	var arrived atomic.Int32
	first := graph.Add("first", func(*jobs.Worker) {})
	for range 3 {
		graph.Add("meet", func(*jobs.Worker) {
			arrived.Add(1)
			eventually(t, "all three run", func() bool { return arrived.Load() == 3 })
		}, first)
	}
	newPool(t, 3).Do(func(w *jobs.Worker) { graph.Run(w) })
}

func TestCancelledGraphStopsAndRunsAgain(t *testing.T) {
	onPools(t, func(t *testing.T, w *jobs.Worker) {
		var graph jobs.Graph
		var cancel, reached bool
		first := graph.Add("first", func(*jobs.Worker) {
			if cancel {
				graph.Cancel()
			}
		})
		graph.Add("second", func(*jobs.Worker) { reached = true }, first)
		for _, cancel = range []bool{true, false} {
			if completed := graph.Run(w); completed == cancel || reached == cancel {
				t.Errorf("with cancel = %v: completed = %v, reached = %v", cancel, completed, reached)
			}
		}
		wantPanic(t, "not in its graph", func() { new(jobs.Graph).Add("stray", nil, first) })
	})
}
