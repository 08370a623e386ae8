package asset

import (
	"slices"

	"github.com/skein/skein/internal/private"
)

// kindPart is what a [Kind] shares with package gfx, whose clips are labels.
type kindPart = private.Part[private.AssetKind]

// sharedStore is what a [Store] shares with package cli, which must not write over a run's inputs.
type sharedStore Store

type storePart = private.Part[sharedStore]

// AllSources returns the paths of the files that were read for all the loaded assets.
func (s *sharedStore) AllSources() (paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.loaded {
		paths = f.appendSources(paths)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
