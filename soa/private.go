package soa

import "github.com/skein/skein/internal/private"

// sharedWorld is what a [World] shares with its schedule and with tools.
type sharedWorld struct{ private.Hooks[Entity] }

type worldPart = private.Part[sharedWorld]

// Fuse returns the function that runs two queries as one loop, or false if they cannot be. See newFusion.
func (*sharedWorld) Fuse(first, second *Query) (each fusedEach, ok bool) {
	f, ok := newFusion(first, second)
	if !ok {
		return nil, false
	}
	return f.each, true
}

// GatherBits reads a number of many entities at once. See Field.gatherBits.
func (*sharedWorld) GatherBits(f Field, entities []Entity, bits []uint64, missing []bool) {
	f.gatherBits(entities, bits, missing)
}
