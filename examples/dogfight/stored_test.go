package main

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest/stored"
)

// A player leaves the menu and plays, so the replay has input.
func TestVersion1RunOpensAndPlays(t *testing.T) {
	stored.Check(t, dogfight, "testdata/v1")
}
