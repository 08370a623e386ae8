//go:build (amd64 || arm64) && !purego

package boids

import (
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/kernel/grid"
)

//go:noescape
func gather(set kernel.Set, group *Group, rules *Rules, slots []int32, batch *grid.Batch)

//go:noescape
func gatherAcross(set kernel.Set, group *Group, rules *Rules, slots []int32, batch *grid.Batch)

//go:noescape
func gatherAhead(set kernel.Set, group *Group, rules *Rules, slots []int32, batch *grid.Batch)

//go:noescape
func steer(set kernel.Set, group *Group, rules *Rules)
