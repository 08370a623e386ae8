// Package skein is the frame loop of a data-oriented, job-parallel simulation.
//
// An [App] owns a world, a schedule of systems, a pool of workers and a profiler. It
// starts its subsystems in order, runs frames, and stops them in reverse. A frame samples
// input, runs as many fixed steps as its clock asks for, runs the frame systems, delivers
// the frame's events and closes its profile.
//
// A [Scenario] is a named way to fill an App, with typed settings. Hand scenarios to
// package cli, and a program has every command and flag of the skein tool.
//
// The same start, seed and inputs give the same [App.Hash] on any number of workers, with
// any kernel, on amd64 and arm64 and at any frame rate, within one [SimulationVersion].
package skein

// SimulationVersion changes whenever a release changes the bits of a result. Snapshots and
// replays store it; those of another version still open, but their hashes do not compare.
const SimulationVersion = 1
