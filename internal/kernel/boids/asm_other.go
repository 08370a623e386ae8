//go:build !(amd64 || arm64) || purego

package boids

import (
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/kernel/grid"
)

func gather(kernel.Set, *Group, *Rules, []int32, *grid.Batch) { panic(kernel.ErrNoAssembly) }

func gatherAcross(kernel.Set, *Group, *Rules, []int32, *grid.Batch) { panic(kernel.ErrNoAssembly) }

func gatherAhead(kernel.Set, *Group, *Rules, []int32, *grid.Batch) { panic(kernel.ErrNoAssembly) }

func steer(kernel.Set, *Group, *Rules) { panic(kernel.ErrNoAssembly) }
