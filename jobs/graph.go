package jobs

import (
	"fmt"
	"sync/atomic"
)

// Graph is a set of tasks with dependencies, built once and run many times.
// A task can only wait for earlier ones, so there are no cycles.
//
// The zero value is an empty graph. It must not be copied, run twice at once, or
// added to while it runs.
type Graph struct {
	start node        // an empty task that precedes those that wait for no other
	nodes []*node     // in the order of Add, which is a topological order
	stop  atomic.Bool // the run was cancelled, or a task has panicked
}

// Task identifies a task of a [Graph].
type Task struct{ node *node }

// A node is one task, and the job that begins with it.
type node struct {
	job
	pending      pendingJoin     // its entry in the list of the worker that spawned it
	graph        *Graph          // what it is a part of
	label        string          // the task's name
	fn           func(w *Worker) // the task's work
	successors   []*node         // the tasks that wait for this one
	predecessors int32           // how many this one waits for, the start included

	// unfinished counts the predecessors that have not ended in this run. Each subtracts
	// one after its work, so the worker that reaches zero sees the writes of them all.
	unfinished atomic.Int32

	current *node // the task that this node's job has got to; see run
}

// Add adds a task that calls fn once all the tasks in after have ended.
// The name appears in a [Panic].
func (g *Graph) Add(name string, fn func(w *Worker), after ...Task) Task {
	for _, t := range after {
		if t.node == nil || t.node.graph != g {
			panic(fmt.Sprintf("jobs: task %q waits for a Task that is not in its graph; "+
				"pass results of this graph's Add", name))
		}
	}
	n := &node{graph: g, label: name, fn: fn, predecessors: int32(max(1, len(after)))}
	n.runner = n
	n.pending.work = n
	if len(after) == 0 {
		g.start.successors = append(g.start.successors, n)
	}
	for _, t := range after {
		t.node.successors = append(t.node.successors, n)
	}
	g.nodes = append(g.nodes, n)
	return Task{node: n}
}

// Run runs every task once, side by side where their dependencies allow. It
// reports false if it was cancelled.
func (g *Graph) Run(w *Worker) (completed bool) {
	defer g.stop.Store(false)
	if w == nil {
		for _, n := range g.nodes {
			if !g.stop.Load() {
				n.fn(nil)
			}
		}
		return !g.stop.Load()
	}
	for _, n := range g.nodes {
		n.unfinished.Store(n.predecessors)
	}
	// A Graph has no constructor that could set up its start.
	g.start.graph = g
	g.start.runner = &g.start
	g.start.fn = func(*Worker) {}
	// A job joins what it has spawned before it ends, so this waits for the whole graph.
	w.runInline(&g.start.job).raise()
	return !g.stop.Load()
}

// Cancel makes the run under way, or else the next, start no more tasks.
// Any goroutine may call it.
func (g *Graph) Cancel() { g.stop.Store(true) }

// run implements runner. After each task it goes on with the first successor that has
// become ready, so a chain of tasks is one job and stays on one core.
func (n *node) run(w *Worker) {
	g := n.graph
	returned := false
	defer func() {
		if !returned {
			g.Cancel()
		}
	}()
	n.current = n
	for n.current != nil && !g.stop.Load() {
		mark := w.joinSerial
		n.current.fn(w)
		// A task has not ended until what it spawned has.
		w.joinPending(mark, false).raise()
		n.current = n.current.releaseSuccessors(w)
	}
	returned = true
}

// releaseSuccessors tells n's successors that n has ended. Of those that this makes
// ready, it returns the first for the caller to run, and spawns the others.
func (n *node) releaseSuccessors(w *Worker) (first *node) {
	for _, successor := range n.successors {
		if left := successor.unfinished.Add(-1); left != 0 {
			continue
		}
		if first == nil {
			first = successor
			w.counters.jobs++
			continue
		}
		w.addPending(&successor.pending)
		w.spawn(&successor.job)
	}
	return first
}

// name implements runner.
func (n *node) name() string { return n.current.label }

// join implements joiner. There is nothing to abort, since a failure cancels the graph.
func (n *node) join(w *Worker, _ bool) *Panic {
	failure := w.join(&n.job)
	w.removePending(&n.pending)
	return failure
}
