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
	start node // precedes the tasks that wait for no other
	nodes []*node
	stop  atomic.Bool
}

// Task identifies a task of a [Graph].
type Task struct{ node *node }

type node struct {
	job
	pledge
	graph   *Graph
	label   string
	fn      func(w *Worker)
	next    []*node
	needs   int32
	waiting atomic.Int32 // needs not yet met in this run
	current *node        // the task that this job has got to
}

// Add adds a task that calls fn once all the tasks in after have ended.
// The name appears in a [Panic].
func (g *Graph) Add(name string, fn func(w *Worker), after ...Task) Task {
	for _, t := range after {
		if t.node == nil || t.node.graph != g {
			panic(fmt.Sprintf("jobs: task %q waits for a Task that is not in its graph; pass results of this graph's Add", name))
		}
	}
	n := &node{graph: g, label: name, fn: fn, needs: int32(max(1, len(after)))}
	n.task, n.work = n, n
	if len(after) == 0 {
		g.start.next = append(g.start.next, n)
	}
	for _, t := range after {
		t.node.next = append(t.node.next, n)
	}
	g.nodes = append(g.nodes, n)
	return Task{n}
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
		n.waiting.Store(n.needs)
	}
	g.start.graph, g.start.task, g.start.fn = g, &g.start, func(*Worker) {}
	w.perform(&g.start.job).raise()
	return !g.stop.Load()
}

// Cancel makes the run under way, or else the next, start no more tasks.
// Any goroutine may call it.
func (g *Graph) Cancel() { g.stop.Store(true) }

// run goes on to the first task that each one makes ready, and forks the others.
func (n *node) run(w *Worker) {
	g, finished := n.graph, false
	defer func() {
		if !finished {
			g.Cancel()
		}
	}()
	for n.current = n; n.current != nil && !g.stop.Load(); {
		mark := w.serial
		n.current.fn(w)
		w.settle(mark, false).raise()
		n.current = n.current.release(w)
	}
	finished = true
}

func (n *node) release(w *Worker) (first *node) {
	for _, next := range n.next {
		switch {
		case next.waiting.Add(-1) != 0:
		case first == nil:
			first = next
		default:
			w.pledge(&next.pledge)
			w.offer(&next.job)
		}
	}
	if first != nil {
		w.meter.jobs++
	}
	return first
}

func (n *node) name() string { return n.current.label }

func (n *node) finish(w *Worker, _ bool) *Panic {
	failure := w.await(&n.job)
	w.discharge(&n.pledge)
	return failure
}
