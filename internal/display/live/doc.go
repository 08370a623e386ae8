// Package live serves the page that shows a running App to a browser.
//
// The world and the profiler belong to the App's goroutine, so a request that needs them becomes a task in a queue.
// The App runs tasks between frames. A task only copies, and never waits for its request:
//
//	browser ─▶ guard ─▶ handler ─── task ───▶ queue ─▶ Monitor.AfterFrame, or Monitor.Idle while paused
//	           (guard.go)  │ waits                        │ copies a bounded amount      (monitor.go)
//	                       │◀────────── done ─────────────┘
//	browser ◀── JSON ──────┘
//	      a goroutine for each request                    the App's goroutine
//
// The page polls, and sends its next request only once it has drawn the last. So nothing piles up behind a slow
// browser, and one that has gone costs nothing. The App limits the share of its time that tasks get, however many
// browsers there are. A task that goes through all entities stops at a deadline, and goes on after a later frame.
//
//	request         file          answer
//	api/frames      frames.go     the state of the clock, new frames, and the costs of systems and events
//	api/timeline    timelines.go  what each worker did in a frame
//	api/capture     frames.go     a capture file
//	api/end         frames.go     the last frames, once the run has ended
//	api/control     control.go    pauses, steps or scales time; the only request that changes anything
//	api/world       census.go     archetypes and memory
//	api/schedule    schedule.go   systems and events
//	api/names       search.go     the components to search by, and the fields to colour by
//	api/search      search.go     entities by component, name or id
//	api/entity      entity.go     one entity's fields
//	api/map         positions.go  the positions and values of a sample
//
// The page is in web, with a module for each view. Its charts are those of package charts.
package live
