// Package skein is the frame loop of a data-oriented, job-parallel simulation.
//
// An [App] owns a world, a schedule of systems, a clock, a pool of workers and a profiler. A [Scenario] is a named
// way to fill an App, with typed settings, and a [Stage] is the two together. Hand scenarios to package cli, and a
// program has every command and flag of the skein tool.
//
//	Recipe ──Define──▶ Scenario ──Start(app, Options)──▶ Stage    settings, metrics, tables, snapshot files
//	scene ──FromFile──▶                                    │ embeds
//	                                                      App
//	                    ┌─────────┬──────────┬─────────────┼──────────┬───────────┐
//	                  World    Schedule    Clock          Pool     Profiler   Subsystems
//	                 entities  systems,    time into     workers              start in order,
//	                           events      steps                              stop in reverse
//
// # One frame
//
// Frames vary in length, and the simulation moves in fixed steps. The clock accumulates each frame's time,
// and consumes it in whole steps, at most [Config.MaxSteps] a frame. What is left over, as a fraction of a step,
// is alpha: frame systems interpolate that far from the previous step to the current one.
//
//	elapsed ─▶ Clock.Advance ─▶ Tick{Steps, Alpha}
//	                                   │      └───────────────────┐
//	                                   ▼                          ▼
//	reload assets ─▶ sample input ─▶ Steps × Schedule.Step ─▶ Schedule.Frame ─▶ draw ─▶ close the profile
//	                                 the simulation           presentation only
//
// All of that is in frame.go, where App.runFrameBody runs the steps. Within a step, [systems.Schedule.Step] orders the
// systems and spreads them over the workers.
//
// The same start, seed and inputs give the same [App.Hash] on any number of workers, with any kernel, on amd64 and
// arm64 and at any frame rate, within one [SimulationVersion].
//
// # Index by task
//
//   - Make an App, and start and stop it: [New], [App.Start], [App.Stop]
//   - Add entities and systems: [App.World], [App.Schedule]
//   - Tie a connection or a device to the App's life: [Subsystem], [App.Add]
//   - Run for some steps, or until the user quits: [App.Run], [Loop], [App.Quit]
//   - Write a loop of one's own: [App.Frame], or [App.Step] and [App.Present]; for an editor, [App.EditFrame]
//   - Pause, single-step or scale time: [App.Clock]
//   - Roll back: [App.Save], [App.Restore], [App.Rerun]
//   - Save a run to a file, and resume it: [Stage.WriteSnapshot], [OpenSnapshot]
//   - Define a scenario, and start it: [Recipe], [Define], [FromFile], [Scenario.Start]
//   - Load and dump state as a table: [Options], [Stage.Loaded], [Stage.WriteTable]
//   - Change the number of entities in a run: [Stage.OnResize], [Stage.Resize]
//   - Measure: [App.Profiler], [Stage.AddMetric]
//   - See it: [App.OpenWindow], [App.Screenshot]
//   - Watch it from a browser: [App.ServeLive]
package skein

// SimulationVersion changes whenever a release changes the bits of a result. Snapshots and
// replays store it; those of another version still open, but their hashes do not compare.
const SimulationVersion = 2
