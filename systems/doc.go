// Package systems runs a simulation's code over its world: a schedule of systems, the
// fixed clock that paces it, the events that systems send each other, and input.
//
// A system is a name, a [soa.Access] and a function. From what each access declares,
// the [Schedule] works out which systems can run side by side; those that conflict keep
// the order of their registration, unless [System.Before] or [System.After] says
// otherwise. So the result never depends on the number of workers.
//
// Only systems of the [Start], [Fixed], [Edit] and [Stop] phases, and listeners to their
// events, may change the simulation. A [Frame] system writes presentation components
// alone, so the frame rate cannot change results either.
//
// One fixed step takes its input, runs the systems, applies their commands in the order
// of the systems, and delivers the queued events.
package systems
