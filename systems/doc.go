// Package systems runs a simulation's code over its world: a schedule of systems, the
// fixed clock that paces it, the events that systems send each other, and input.
//
// A system is a name, a [soa.Access] and a function. From what each access declares,
// the [Schedule] works out which systems can run side by side; those that conflict keep
// the order of their registration, unless [System.Early], [System.Late], [System.Before],
// [System.After] or [System.Then] says otherwise. So the result never depends on the number of workers.
//
// Only systems of the [Start], [Fixed], [Edit] and [Stop] phases, and listeners to their
// events, may change the simulation. A [Frame] system writes presentation components
// alone, so the frame rate cannot change results either.
//
// # By task
//
//   - Add a system: [Schedule.Each] for a loop over a query, [Schedule.Run] for anything else.
//   - Say when it runs: [System.In], [System.Before], [System.After], [System.Early],
//     [System.Late], [System.Then], [System.If], [System.SetEnabled].
//   - Apply commands in the middle of a phase: [Schedule.Sync].
//   - Run two passes over the same columns as one: [System.Fusible].
//   - Run the systems: [Schedule.Step] and [Schedule.Frame], paced by a [Clock].
//   - Send events from a system: [NewEvent], [Event.Publisher], and in parallel jobs an [Outbox].
//   - Receive them: [Event.Listen] at the end of the step, or an [Inbox] within it.
//   - Hear of components that come and go, and of deaths: [Observe].
//   - Use an event by name, without its Go type: [Schedule.Tap].
//   - Call listeners at once, from outside the phases: [Signal].
//   - Read keys and the mouse: [Context.Input], which a [Device] feeds.
//   - Take input of one's own, such as that of other players: [Orders].
//   - Save, compare and roll back: [Schedule.Save], [Schedule.Hash], [Schedule.Restore], [Schedule.Rerun].
//   - Time a part of a system: [Context.Zone].
//   - Bundle components and systems: [Module].
//   - Find out why a system waits, or where two runs part: [Schedule.Describe], [Schedule.Trace].
//
// # From systems to a graph
//
// Each phase is planned before it first runs, and again when its systems have changed.
// They are first put in one total order (runorder.go). Each then waits for the earlier ones
// that it conflicts with or was told to follow, and those waits become a [jobs.Graph] (plan.go).
//
//	in order   reads      writes                        the graph
//	steer      position   velocity
//	age                   life                   steer ──▶ move ──┐
//	move       velocity   position                                ├──▶ hunt
//	hunt       position   life                   age ─────────────┘
//
// Two systems that conflict always run in that order, so any run of the graph gives the
// same result as running the list from top to bottom.
//
// # One step
//
// [Schedule.Step] (step.go) does this, in order:
//
//  1. It fixes the step's input: the keys and mouse, the players' [Orders] (playerorders.go),
//     and the systems that frames have asked to turn on or off (enable.go).
//  2. It runs the graph. Each system runs under the guard of its access (task.go).
//  3. It moves any rows that are to be reordered, and applies the systems' commands, one
//     system after another in the total order.
//  4. It delivers the queued events, type by type and listener by listener in the order of
//     their registration (dispatch.go). A listener's commands are applied as it returns.
//  5. It counts the step.
//
// The other phases are 2 to 4 alone.
//
// # How parallel output merges
//
// The jobs of a system write events and commands to buffers under keys that follow from
// the data, such as the index of a chunk. Buffers are read in the order of their keys, so
// it does not matter which worker filled one, or when.
//
//	system A   chunk 0 ─▶ outbox 0 ─┐ as A ends
//	           chunk 1 ─▶ outbox 1 ─┴───────────▶ ┌────┬────┬────┐ 4. the flush
//	                                        queue │ A0 │ A1 │ B0 ├─────────────▶ listeners
//	system B   chunk 0 ─▶ outbox 0 ─────────────▶ └────┴────┴────┘
//	                                  as B ends    the Inbox of a later system reads it here
//
// Publishing declares a write of the queue and an inbox a read, so B waits for A like any
// two systems that conflict (publisher.go). Commands stay in their buffers until 3, or a [Schedule.Sync].
// An inbox groups its events by target with a parallel sort (grouping.go).
package systems
