// Package jobs is a work-stealing pool for work that is measured in
// microseconds: parallel loops, fork-join, reductions and task graphs.
//
// Each worker has a lock-free queue of its own, and takes from another's only
// when it runs dry. The goroutine that calls [Pool.Do] is one of the workers,
// and a worker that waits runs other jobs meanwhile, so everything nests. An
// idle worker spins briefly, to be ready for the next loop of the same frame,
// and then parks.
//
// Every job is handed the [Worker] that runs it, and starts further work through
// that. A nil *Worker is valid, and runs everything at once on the caller.
//
// # Allocation
//
// Nothing here allocates once it is warm. Go does allocate a closure that
// captures variables and is shared with other goroutines, so make a loop's body
// once and pass the same value every frame.
//
// # Panics
//
// A panic in a job stops the loop, group or graph that it belongs to. When the
// jobs already running have ended, the waiter panics with a [*Panic]. The pool
// stays usable.
//
// Jobs should compute and not block: one that sleeps or reads a file holds its
// worker, and jobs must never wait for each other except through this package.
package jobs
