// Package particles is sparks, smoke and fountains.
//
// An [Effect] is an asset, usually a .particles file, and an [Emitter] plays one where its entity
// is. Particles are entities, so they are part of the state and of snapshots, but are not saved
// in scenes. Each effect is one instanced draw.
package particles
