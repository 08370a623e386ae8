// Package audio plays sounds, and never affects the simulation.
//
// A [Cue] is an event that plays a sound once. A [Source] is a component that plays one for as
// long as it says so, and follows its entity. Both fade with distance from the [Listener], and
// lean to its left or right. Steps that run again after a rollback are silent.
//
// The speaker opens along with a window, in a build with the tag audio. Without one the mix is
// still there to be read, as [Audio] is a beep.Streamer. Up to 64 sounds play at once.
package audio
