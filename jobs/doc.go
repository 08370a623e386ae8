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
// # By task
//
//   - Start and stop workers: [NewPool], [Pool.Do], [Pool.Close].
//   - Loop over a range: [Worker.For], [Worker.ForContext], [Pool.For].
//   - Add up a range, with the same bits on any workers: [Reducer].
//   - Compute prefix sums, and sort stably: [Scanner], [Sorter].
//   - Recurse: [Func.Fork] and [Future.Join].
//   - Submit jobs one by one: [Group].
//   - Run tasks that depend on each other: [Graph].
//   - Give jobs working memory: [Scratch].
//   - See what the workers did: [Pool.Stats], [Observer].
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
//
// # How it works
//
// Each worker owns a Chase-Lev deque of pointers to jobs. There is no central queue.
//
//	        worker 0: busy       worker 1: a thief      worker 2: asleep
//	       ┌─────────────┐        ┌───────────┐          ┌───────────┐
//	top    │ oldest job  ├─steal─▶│  (empty)  │          │  (empty)  │
//	       │ ...         │        └───────────┘          └───────────┘
//	bottom │ newest job  │         runs the job,          has its bit set
//	       └───▲─────┬───┘         and sets job.done      in a bitmap
//	     push: │     │ pop:                                    ▲
//	     spawn │     ▼ join                                    │
//	           └────────────── a spawn wakes one sleeper ──────┘
//
// The life of a job, with the file to read for each part:
//
//  1. Spawn (job.go). The owner pushes the job at the bottom of its own deque (deque.go).
//  2. Steal (steal.go). A worker with nothing to do picks one of the busy ones at random, and
//     takes the job at the top of its deque. That is the oldest, and so as a rule the
//     largest. Most jobs are never stolen.
//  3. Join (job.go). The owner pops its deque. If the job is still there, the owner runs
//     it like a plain call. If not, the owner steals other work until the job is done.
//     Only the owner waits for a job, so one flag does the work of a shared counter.
//  4. Park (park.go). A worker that has found nothing for a while sleeps, until a job is
//     spawned or the one that it waits for ends.
//
// Each worker tends to get the same part of one loop after another (share.go).
//
// Loops, forks, groups and graphs are four kinds of record that embed a job. The
// records are reused, so none may outlive the job that spawned it: each worker lists the
// joins that are still pending, and performs those that a job leaves behind (join.go).
package jobs
