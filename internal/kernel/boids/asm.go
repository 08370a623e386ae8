//go:build (amd64 || arm64) && !purego

package boids

import (
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/kernel/grid"
)

//go:noescape
func gather(set kernel.Set, group *Group, rules *Rules, shift *[3]float32, candidates *grid.Tile, lo, hi int)

//go:noescape
func steer(set kernel.Set, group *Group, rules *Rules)

//go:noescape
func gatherAhead(set kernel.Set, group *Group, rules *Rules, shift *[3]float32, candidates *grid.Tile, lo, hi int)
