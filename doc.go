// Package skein runs data-oriented simulations on every core, with the same bits on any number of cores and any CPU.
//
// If you are new to it, follow the [tutorial]. This page is an index by task, and then explains the frame loop.
//
// # Start
//
//   - Write a program with flags, reports, pictures and sweeps: [Recipe], [Define], and Main of package [cli]
//   - Run a scenario or a scene file from Go: [Scenario.Start], [FromFile], [App.Run], [App.Quit]
//   - Run inside a loop of your own: [New], [App.Start], [App.Frame] or [App.Step], [App.Present], [App.Stop]
//   - Tie a connection or a device to the App's life: [Subsystem], [App.Add]
//
// # Simulate
//
//   - Store entities and components: [App.World], package [soa]
//   - Add systems, send events and read input: [App.Schedule], package [systems]
//   - Move things, and keep them in a box: package [transform]
//   - Find neighbours: package [nearby], or [spatial] for plain slices
//   - Compile a function to vector code: package [rule]
//   - Do portable maths, and draw random numbers: package [vec]
//   - Spread any other work over the cores: [App.Pool], package [jobs]
//   - Add gameplay: packages [steer], [flow], [field], [physics], [particles], [animation], [audio], [ui] and [script]
//   - Pause, single-step or scale time: [App.Clock]
//   - Change the number of entities during a run: [Stage.OnResize], [Stage.Resize]
//
// # Save and compare
//
//   - Tell whether two runs agree: [App.Hash], [SimulationVersion]
//   - Roll back: [App.Save], [App.Restore], [App.Rerun]
//   - Save a run to a file, and resume it: [Stage.WriteSnapshot], [OpenSnapshot]
//   - Load and write state as a table: [Options], [Stage.Loaded], [Stage.WriteTable]
//
// # Measure and see
//
//   - Report a figure of your own: [Stage.AddMetric]
//   - Profile: [App.Profiler], packages [profiler] and [report]
//   - Watch from a browser: [App.ServeLive]
//   - Draw: [App.Screenshot], [App.OpenWindow], [App.ColorBy], packages [visibility] and [gfx]
//   - Load levels and models: [App.Assets], packages [scene] and [asset]
//
// # The parts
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
// [tutorial]: https://github.com/skein/skein/blob/main/docs/tutorial.md
// [cli]: https://pkg.go.dev/github.com/skein/skein/cli
// [soa]: https://pkg.go.dev/github.com/skein/skein/soa
// [systems]: https://pkg.go.dev/github.com/skein/skein/systems
// [transform]: https://pkg.go.dev/github.com/skein/skein/systems/transform
// [nearby]: https://pkg.go.dev/github.com/skein/skein/systems/nearby
// [spatial]: https://pkg.go.dev/github.com/skein/skein/spatial
// [rule]: https://pkg.go.dev/github.com/skein/skein/rule
// [vec]: https://pkg.go.dev/github.com/skein/skein/vec
// [jobs]: https://pkg.go.dev/github.com/skein/skein/jobs
// [steer]: https://pkg.go.dev/github.com/skein/skein/systems/steer
// [flow]: https://pkg.go.dev/github.com/skein/skein/systems/flow
// [field]: https://pkg.go.dev/github.com/skein/skein/systems/field
// [physics]: https://pkg.go.dev/github.com/skein/skein/systems/physics
// [particles]: https://pkg.go.dev/github.com/skein/skein/systems/particles
// [animation]: https://pkg.go.dev/github.com/skein/skein/systems/animation
// [audio]: https://pkg.go.dev/github.com/skein/skein/systems/audio
// [ui]: https://pkg.go.dev/github.com/skein/skein/systems/ui
// [script]: https://pkg.go.dev/github.com/skein/skein/systems/script
// [profiler]: https://pkg.go.dev/github.com/skein/skein/profiler
// [report]: https://pkg.go.dev/github.com/skein/skein/profiler/report
// [visibility]: https://pkg.go.dev/github.com/skein/skein/systems/visibility
// [gfx]: https://pkg.go.dev/github.com/skein/skein/gfx
// [scene]: https://pkg.go.dev/github.com/skein/skein/scene
// [asset]: https://pkg.go.dev/github.com/skein/skein/asset
package skein

// SimulationVersion changes whenever a release changes the bits of a result. Snapshots and
// replays store it; those of another version still open, but their hashes do not compare.
const SimulationVersion = 2
